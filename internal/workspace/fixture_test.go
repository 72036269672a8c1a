//go:build unix

package workspace

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"example.com/gh-wake/internal/confine"
	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/proof"
	"example.com/gh-wake/internal/testenv"
	"example.com/gh-wake/internal/workspace/ondisk"
	"example.com/gh-wake/wake/markdown"
)

func TestMain(m *testing.M) {
	confine.Main()
	Main()
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "GIT_") || name == "EMAIL" {
			_ = os.Unsetenv(name)
		}
	}
	_, _ = os.Setenv("GIT_CONFIG_GLOBAL", os.DevNull), os.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	testenv.Suite{M: m}.Run()
}

var exists = ondisk.Exists

const branch = "wake/issue-2"

var (
	item    = Spec{Branch: branch, Confined: true, Identity: Identity{"Ada", "ada@example.com"}}
	options = PushOptions{Disarm: markdown.DisarmCommit}
	// The key is split so that no scanner takes this file for a leak.
	awsKey = "AKIA" + "QYLPMN5HHHFPZAM2"
)

// helpers are for the tests' scripts. "commit NAME [TEXT]" writes a file and commits it with its name as the subject.
const helpers = `set -e
commit() { mkdir -p "$(dirname "$1")"; printf '%s\n' "${2-$1}" > "$1"; git add -f -- "$1"; git commit -qm "$1"; }
`

// hub is a repository on a server, and a person's clone of it.
type hub struct {
	t              testing.TB
	remote, person string
	git            git.Repo
}

func newHub(t testing.TB) *hub {
	t.Helper()
	if test, ok := t.(*testing.T); ok {
		test.Parallel()
	}
	return newSerialHub(t)
}

// first is the hub that git made, of which every test gets a copy.
var first struct {
	sync.Once
	remote, person fstest.MapFS
}

func snapshot(t testing.TB, dir string) fstest.MapFS {
	files, folder := fstest.MapFS{}, os.DirFS(dir)
	must(t, fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if files[name] = (&fstest.MapFile{Mode: entry.Type()}); !entry.IsDir() {
			files[name].Data, err = fs.ReadFile(folder, name)
		}
		return err
	}))
	return files
}

func newSerialHub(t testing.TB) *hub {
	t.Helper()
	h := &hub{t: t, remote: filepath.Join(tempDir(t), "acme", "app.git"), person: tempDir(t)}
	first.Do(func() {
		h.run(`git init -q --bare --template= -b main "$0"; git init -q --template= -b main; mkdir "$0/hooks"
			commit README; git push -q "$0" main main:wake-state; git update-ref refs/remotes/origin/main HEAD`, h.remote)
		first.remote, first.person = snapshot(t, h.remote), snapshot(t, h.person)
		must(t, errors.Join(os.RemoveAll(h.remote), os.RemoveAll(h.person)))
	})
	person := maps.Clone(first.person)
	person[".git/config"] = &fstest.MapFile{Data: fmt.Appendf(nil, "%s[remote \"origin\"]\nurl = %q\n"+
		"fetch = +refs/heads/*:refs/remotes/origin/*\n[branch \"main\"]\nremote = origin\nmerge = refs/heads/main\n",
		person[".git/config"].Data, h.remote)}
	must(t, errors.Join(os.CopyFS(h.remote, first.remote), os.CopyFS(h.person, person)))
	return h
}

func tempDir(t testing.TB) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	return dir
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func output(t testing.TB, cmd *exec.Cmd) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", strings.TrimPrefix(cmd.Args[min(2, len(cmd.Args)-1)], helpers), err, out, &stderr)
	}
	return strings.TrimSpace(string(out))
}

func shell(t testing.TB, dir, script string, args ...string) string {
	t.Helper()
	cmd := exec.Command("sh", append([]string{"-c", helpers + script}, args...)...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GIT_AUTHOR_NAME=Pat", "GIT_AUTHOR_EMAIL=pat@example.com",
		"GIT_COMMITTER_NAME=Pat", "GIT_COMMITTER_EMAIL=pat@example.com")
	return output(t, cmd)
}

// run is the person at work in their clone.
func (h *hub) run(script string, args ...string) string {
	h.t.Helper()
	return shell(h.t, h.person, script, args...)
}

// onBranch is the person changing the item's branch.
func (h *hub) onBranch(script string) {
	h.t.Helper()
	h.run(`git fetch -q; git checkout -qB work origin/$0; `+script+`; git push -qf origin HEAD:$0; git checkout -q main`, branch)
}

// subjects lists the commits of a branch on the server that main lacks, oldest first.
func (h *hub) subjects(name string) string {
	h.t.Helper()
	return h.run(`git fetch -qp; git log --reverse --topo-order --format=%s origin/main..origin/$0 | paste -sd, -`, name)
}

func (h *hub) saves() []string {
	return strings.Fields(h.run(`git ls-remote origin 'refs/wake/*' | cut -f2`))
}

func (h *hub) machine() Store {
	return Store{Folder: tempDir(h.t), Remote: h.remote, Repo: "acme/app", Git: h.git, StateBranch: "wake-state"}
}

// turn is an open workspace with an agent in it.
type turn struct {
	*Workspace
	t        testing.TB
	launch   Launcher
	boxed    bool
	prepared Prepared
}

// launcher confines where this machine can. Elsewhere it still starts a process with an empty home.
func launcher(t testing.TB, read, write []string) (launch Launcher, boxed bool) {
	t.Helper()
	home := tempDir(t)
	box, err := confine.Open(context.Background(), confine.Policy{Home: home, Read: read, Write: write})
	if _, unavailable := errors.AsType[*confine.Unavailable](err); !unavailable {
		must(t, err)
		t.Cleanup(func() { _ = box.Close() })
		return box.Command, true
	}
	return func(dir string, argv []string, env ...string) (*exec.Cmd, error) {
		cmd := exec.Command(argv[0], argv[1:]...)
		cmd.Dir, cmd.Env = dir, append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + home}, env...)
		return cmd, nil
	}, false
}

func open(t testing.TB, store Store, spec Spec) *turn {
	t.Helper()
	w, err := store.Open(t.Context(), spec)
	must(t, err)
	t.Cleanup(func() { _ = w.Close() })
	u := &turn{Workspace: w, t: t}
	if spec.Confined {
		read, write := w.Grants()
		u.launch, u.boxed = launcher(t, read, write)
	}
	return u
}

func begin(t testing.TB, store Store, spec Spec) *turn {
	t.Helper()
	u := open(t, store, spec)
	launch := u.launch
	if grants, _ := u.Grants(); spec.Confined {
		if read, write := u.PrepareGrants(); len(read) > len(grants) {
			launch, _ = launcher(t, read, write)
		}
	}
	var err error
	u.prepared, err = u.Prepare(t.Context(), launch)
	must(t, err)
	return u
}

// next ends a turn as a crash would, and begins another.
func (u *turn) next() *turn {
	u.t.Helper()
	must(u.t, u.Close())
	return begin(u.t, u.store, u.spec)
}

// run is the agent at work.
func (u *turn) run(script string, args ...string) string {
	u.t.Helper()
	argv := append([]string{"sh", "-c", helpers + script}, args...)
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = u.Dir()
	if u.launch != nil {
		var err error
		cmd, err = u.launch(u.Dir(), argv)
		must(u.t, err)
	}
	return output(u.t, cmd)
}

func (u *turn) subjects() string {
	u.t.Helper()
	return u.run(`git log --reverse --topo-order --format=%s origin/main..HEAD | paste -sd, -`)
}

func (u *turn) take() Work {
	u.t.Helper()
	work, err := u.Collect(u.t.Context(), u.launch)
	must(u.t, err)
	return work
}

func (u *turn) verdict() proof.Verdict {
	u.t.Helper()
	verdict, err := u.Guard(u.t.Context(), u.take(), proof.Rules{})
	must(u.t, err)
	return verdict
}

func (u *turn) tryPush() error {
	u.t.Helper()
	_, err := u.Push(u.t.Context(), u.launch, u.take(), options)
	return err
}

func (u *turn) publish() *turn {
	u.t.Helper()
	must(u.t, u.tryPush())
	return u
}

func (u *turn) saveWork() string {
	u.t.Helper()
	verdict := u.verdict()
	ref, err := u.Save(u.t.Context(), u.take(), verdict, options)
	must(u.t, err)
	return ref
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func says(t testing.TB, texts []string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(strings.Join(texts, "\n"), part) {
			t.Errorf("%q is not in %q", part, texts)
		}
	}
}

func refusals(verdict proof.Verdict) (texts []string) {
	for _, refusal := range verdict.Refusals {
		texts = append(texts, refusal.String())
	}
	return texts
}

func tidy(t testing.TB, store Store) {
	t.Helper()
	must(t, store.Tidy(t.Context(), func(Spec) bool { return false }))
}

func need(t testing.TB, there bool, what string) {
	t.Helper()
	if !there {
		testenv.Lacking(t, "this test needs "+what)
	}
}
