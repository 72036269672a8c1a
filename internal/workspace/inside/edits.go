package inside

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/proof"
	"example.com/gh-wake/internal/workspace/lfs"
)

// EditsSubject is that of the commit which holds what a turn left uncommitted.
const EditsSubject = "Commit the edits that were left in the workspace"

const maxListed = 20

// commitEdits returns a commit on top of head that has the working files, or head if that has them. It moves no ref.
func (r *repo) commitEdits(head string) string {
	var add, remove []string
	var total int64
	for _, name := range r.edited() {
		switch info, err := os.Lstat(filepath.Join(r.Repo.Dir, name)); {
		case strings.HasSuffix(name, "/"):
			r.note("%q is a repository of its own, and is not committed.", name)
		case err != nil || belowLink(r.Repo.Dir, name) || !info.Mode().IsRegular() && info.Mode()&fs.ModeSymlink == 0:
			remove = append(remove, name)
		case r.SetupRuns.Wrote(info):
		case info.Size() <= proof.MaxFile && total+info.Size() <= proof.MaxTotal:
			add, total = append(add, name), total+info.Size()
		case lfs.Installed() && strings.HasSuffix(r.Run("check-attr", "filter", "--", name), ": lfs"):
			add = append(add, name)
		default:
			r.refuse(proof.Oversized("", name, info.Size()))
		}
	}
	if len(remove) > 0 {
		r.Feed(git.Join(remove, "\x00"), "update-index", "--force-remove", "-z", "--stdin")
	}
	if len(add) > 0 {
		r.Feed(git.Join(add, "\x00"), "update-index", "--add", "--remove", "--replace", "-z", "--stdin")
	}
	commit := git.Commit{Tree: r.Run("write-tree"), Parents: []string{head}, Message: EditsSubject + "\n"}
	for _, merged := range strings.Fields(r.read("MERGE_HEAD")) {
		if git.IsID(merged) && r.Resolve(merged) != "" {
			commit.Parents = append(commit.Parents, merged)
		}
	}
	if len(commit.Parents) == 1 && commit.Tree == r.Run("rev-parse", head+"^{tree}") {
		return head
	}
	return r.WriteCommit(commit)
}

// belowLink reports whether a link has taken the place of a file's folder, so that what is found there is another file.
func belowLink(root, name string) bool {
	for dir := filepath.Dir(name); dir != "."; dir = filepath.Dir(dir) {
		if info, err := os.Lstat(filepath.Join(root, dir)); err != nil || !info.IsDir() {
			return true
		}
	}
	return false
}

// edited returns the paths whose files differ from the index. A submodule is left as it
// was staged, since one that merely lags behind a merge would undo that merge's change.
func (r *repo) edited() (names []string) {
	status := r.Records("status", "--porcelain=v2", "-z", "--no-renames",
		"--untracked-files=all", "--ignore-submodules=all")
	for _, record := range status {
		switch record[0] {
		case '?':
			names = append(names, record[2:])
		case '1':
			if fields := strings.SplitN(record, " ", 9); fields[1][1] != '.' {
				names = append(names, fields[8])
			}
		case 'u':
			names = append(names, strings.SplitN(record, " ", 11)[10])
		}
	}
	return names
}

func (r *repo) refuse(refusal proof.Refusal) {
	if len(r.report.Refusals) < maxListed {
		r.report.Refusals = append(r.report.Refusals, refusal)
	}
}
