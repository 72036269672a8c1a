package limits_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/statebranch"
)

func readState(tb testing.TB, path string) string {
	branch := statebranch.Branch{Name: "wake-state", Remote: path, Git: git.Repo{Dir: path + ".cache"}}
	version, err := branch.Read(tb.Context())
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(version.State.Damaged, len(version.Recent()), " events")
}

// repository is a bare one, whose objects a test makes one by one.
type repository struct {
	tb  testing.TB
	dir string
}

func (r repository) git(stdin string, args ...string) string {
	out, err := git.Repo{Dir: r.dir}.Run(r.tb.Context(), []byte(stdin), args...)
	check(r.tb, err)
	return strings.TrimSpace(string(out))
}

// blob and tree return a tree's entry, up to its name.
func (r repository) blob(pieces ...piece) string {
	return "100644 blob " + r.git(join(pieces), "hash-object", "-w", "--stdin") + "\t"
}

func (r repository) tree(entries string) string {
	return "040000 tree " + r.git(entries, "mktree") + "\t"
}

// branch writes a state branch that has these entries beside its format.
func branch(entries func(repository) string) func(testing.TB, string) {
	return func(tb testing.TB, path string) {
		r := repository{tb, path}
		check(tb, os.Mkdir(path, 0o700))
		r.git("", "init", "--quiet", "--bare", "--template=", "--object-format=sha1")
		root := r.git(r.blob(once("1\n"))+"format\n"+entries(r), "mktree")
		commit := r.git("", "-c", "user.name=Owner", "-c", "user.email=owner@example.com", "commit-tree", "-m", "By hand", root)
		r.git("", "update-ref", "refs/heads/wake-state", commit)
		// A server has packs, and sends them without unpacking any.
		r.git("", "repack", "-a", "-d", "-q")
	}
}

// folder writes a branch with one text under several names.
func folder(name string, files int, pieces ...piece) func(testing.TB, string) {
	return branch(func(r repository) string {
		return r.tree(numbered(files, r.blob(pieces...)+"a%d.json\n")()) + name + "\n"
	})
}

// folderBomb writes a billion paths, with a few objects.
func folderBomb(leaf func(repository) string) func(testing.TB, string) {
	return branch(func(r repository) string {
		entry := leaf(r)
		for range 9 {
			entry = r.tree(numbered(10, entry+"%d\n")())
		}
		return entry + "bomb\n"
	})
}

func stateInputs() []input {
	list := func(entries int) piece {
		return func() string { return "[" + strings.Repeat("{},", entries-1) + "{}]" }
	}
	return []input{
		{"state file of 15 MiB", folder("agents", 1, times(15<<20, " ")), readState, "more than 1 MiB"},
		{"state file of 17 MiB", folder("agents", 1, times(17<<20, " ")), readState, "more than 16 MiB"},
		{"state file of brackets", folder("agents", 1, times(1<<20, "[")), readState, "more than 32 levels"},
		{"state file of list entries", folder("handoffs", 1, list(300_000)), readState, "more than 20000 list entries"},
		{"state of 1000 large files", folder("agents", 1000, times(1<<20, " ")), readState, "more than 16 MiB of state"},
		{"state of list entries", folder("handoffs", 250, list(20_000)), readState, "more than 100000 list entries"},
		{"state of a billion files", folderBomb(func(r repository) string { return r.blob() }), readState, "limit of 2 MiB"},
		{"state of a billion folders", folderBomb(func(r repository) string { return r.tree("") }), readState, "limit of 2 MiB"},
		{"state with a log file of short lines", branch(func(r repository) string {
			return r.tree(r.tree(r.blob(times(100_000, `{"seq":1}`+"\n"))+"000000001.jsonl\n")+"0000\n") + "log\n"
		}), readState, "[] 400 events"},
	}
}
