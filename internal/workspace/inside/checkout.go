package inside

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/gh-wake/internal/proof"
	"example.com/gh-wake/internal/workspace/lfs"
	"example.com/gh-wake/internal/workspace/ondisk"
)

// NoLFS is said wherever git-lfs is missed.
const NoLFS = "This repository uses Git LFS, but git-lfs is not installed, so its large files are only pointers; " +
	"install git-lfs to get them."

func (r *repo) checkOut() {
	// Every object is borrowed already, so this copies refs alone.
	fetch := []string{"fetch", "--quiet", "--prune", "--no-write-fetch-head", "--no-recurse-submodules",
		r.Mirror, "+refs/heads/*:refs/remotes/origin/*"}
	r.On(r.Repo.With("protocol.file.allow", "always")).Run(append(fetch, r.Refspecs...)...)
	r.write("refs/remotes/origin/HEAD", "ref: refs/remotes/origin/"+r.Default+"\n")
	for _, revision := range r.Keep {
		if commit := r.Resolve(revision); commit != "" {
			r.keep(commit)
		}
	}
	if r.To != "" {
		if r.has("info/sparse-checkout") {
			r.remove("info/sparse-checkout", "index")
		}
		if r.moveTo(r.To); r.Pick != "" {
			r.Works("cherry-pick", r.Pick)
		}
	}
	r.checkOutSubmodules()
	if r.LFS && !lfs.Installed() {
		r.warn(NoLFS)
	} else if r.LFS {
		r.Works("lfs", "checkout") // for files that were pointers in an earlier turn
	}
	r.noteOtherWork()
}

// KeptBranch is the name under which a commit is kept aside.
func KeptBranch(commit string) string { return fmt.Sprintf("%s%.10s", KeptPrefix, commit) }

func (r *repo) keep(commit string) string {
	r.Run("update-ref", "refs/heads/"+KeptBranch(commit), commit)
	return KeptBranch(commit)
}

// moveTo puts the branch, the index and the files at a commit. Edits must have been committed before.
func (r *repo) moveTo(commit string) {
	// A file that cannot be downloaded stays a pointer.
	files := r.On(r.Repo.With("checkout.workers", "0").
		With("lfs.url", fileURL(r.Mirror)).With("lfs.skipDownloadErrors", "true"))
	// Where it can, git keeps what setup has changed, and what was too large to be committed.
	hasIndex := r.has("index")
	if r.Force || !hasIndex || !files.Works("read-tree", "-m", "-u", r.Try().Run("write-tree"), commit) {
		if hasIndex {
			r.spareLargeEdits()
		}
		files.Run("read-tree", "--reset", "-u", commit)
	}
	r.point(commit)
}

// point puts HEAD on the branch and the branch at a commit.
func (r *repo) point(commit string) {
	if r.Branch == "" {
		r.Run("update-ref", "--no-deref", "HEAD", commit)
		return
	}
	r.Run("update-ref", r.ref(), commit)
	r.write("HEAD", "ref: "+r.ref()+"\n")
}

// spareLargeEdits renames the edited files that were too large to be committed.
func (r *repo) spareLargeEdits() {
	for _, name := range r.Records("diff-files", "--name-only", "-z", "--ignore-submodules") {
		path := filepath.Join(r.Dir, name)
		if info, err := os.Lstat(path); err == nil && info.Size() > proof.MaxFile && !ondisk.Exists(path+".kept") &&
			!r.Works("diff", "--quiet", "--no-ext-diff", "--no-textconv", "--", ":(literal)"+name) {
			r.Fail(os.Rename(path, path+".kept"))
			r.note("%q was too large to be committed, and is now %q.", name, name+".kept")
		}
	}
}

// noteOtherWork names the commits that are in the workspace but not on its branch.
func (r *repo) noteOtherWork() {
	var names []string
	for name, tip := range r.Refs("refs/heads/") {
		if name != r.Branch && (strings.HasPrefix(name, KeptPrefix) || r.Any(r.own(tip, "HEAD"))) {
			names = append(names, name)
		}
	}
	if slices.Sort(names); len(names) > 0 {
		r.note("These local branches hold commits that are not on %s, and are not published: %s. "+
			"Take what you need from them, and then delete them.",
			r.Branch, strings.Join(names[:min(len(names), 20)], ", "))
	}
	if r.has("refs/stash") {
		r.note("The stash holds edits, which are not published; see git stash list.")
	}
}
