package dispatch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/git"
	"github.com/gofrs/flock"
)

// Footprint is what gh-wake keeps in its folders on this machine, for every
// repository, also those that no agent serves any more.
type Footprint struct {
	Dirs config.Dirs
}

// Kept is a path that a removal leaves alone.
type Kept struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// each finds a name in the folders of all repositories.
func (f Footprint) each(name string) (paths []string) {
	matches, _ := fs.Glob(os.DirFS(f.Dirs.State), "*/*/*/"+name) // only a bad pattern fails
	for _, match := range matches {
		paths = append(paths, filepath.Join(f.Dirs.State, filepath.FromSlash(match)))
	}
	return paths
}

// Activity returns the repositories whose bridge is running, and the running turns.
func (f Footprint) Activity() (bridges []string, turns []Record) {
	for _, dir := range f.each("turns") {
		journal := Journal{dir}
		served := journal.Served()
		if repo := filepath.Dir(dir); served {
			bridges = append(bridges, filepath.Base(filepath.Dir(repo))+"/"+filepath.Base(repo))
		}
		records, _ := journal.Records() // a corrupt one tells of no turn
		for _, record := range records {
			if record.Receipt == nil && (served || record.Process.Survives(journal.Files(record.Pulse).Lock)) {
				turns = append(turns, record)
			}
		}
	}
	return bridges, turns
}

// Served reports whether a bridge is running for the journal's repository.
func (j Journal) Served() bool {
	lock := flock.New(j.LockPath(), flock.SetFlag(os.O_RDONLY))
	free, err := lock.TryRLock()
	_ = lock.Unlock() // the process's end releases it too
	return !free && err == nil
}

// Unpushed returns the worktrees and clones that hold the only copy of some
// work, and those of which that cannot be told.
func (f Footprint) Unpushed(ctx context.Context) (kept []Kept) {
	// A squash merge deletes the branch that showed these commits to be pushed.
	var pushed []string
	for _, dir := range f.each("turns") {
		records, _ := Journal{dir}.Records() // without one, more is kept
		for _, record := range records {
			if tree := record.Worktree; tree != nil && tree.Safe != "" {
				pushed = append(pushed, tree.Safe)
			}
		}
	}
	pushed = slices.Compact(slices.Sorted(slices.Values(pushed)))
	var folders []string
	for _, path := range append(f.each("repo.git/HEAD"), f.each("worktrees/*")...) {
		folders = append(folders, filepath.Dir(filepath.Dir(path)))
	}
	for _, folder := range slices.Compact(slices.Sorted(slices.Values(folders))) {
		c := clone{folder: folder, git: git.Repo{Dir: filepath.Join(folder, "repo.git")}}
		kept = append(kept, c.unpushed(ctx, pushed)...)
	}
	return kept
}

func (c clone) unpushed(ctx context.Context, pushed []string) (kept []Kept) {
	for _, dir := range c.worktrees(ctx) {
		if reason := c.whyKeep(ctx, dir, pushed); reason != "" {
			kept = append(kept, Kept{dir, reason})
		}
	}
	listing, err := c.run(ctx, "--git-dir=.", "for-each-ref", "--format=%(refname)", "refs/heads", "refs/stash")
	var branches []string
	for ref := range strings.FieldsSeq(listing) {
		ahead, failure := c.ahead(ctx, c.git.Dir, ref, pushed)
		if err = cmp.Or(err, failure); ahead {
			branches = append(branches, strings.TrimPrefix(ref, "refs/heads/"))
		}
	}
	switch {
	case !present(c.git.Dir):
	case err != nil:
		kept = append(kept, Kept{c.git.Dir, "it could not be checked: " + err.Error()})
	case len(branches) > 0:
		kept = append(kept, Kept{c.git.Dir, "it has unpushed commits on " + strings.Join(branches, ", ")})
	case len(kept) > 0:
		kept = append(kept, Kept{c.git.Dir, "a worktree that is kept needs it"})
	}
	return kept
}

// worktrees returns what is in the folder for them, and those that an agent made elsewhere.
func (c clone) worktrees(ctx context.Context) (dirs []string) {
	entries, _ := os.ReadDir(filepath.Join(c.folder, "worktrees")) // there may be none
	for _, entry := range entries {
		if entry.IsDir() {
			dirs = append(dirs, filepath.Join(c.folder, "worktrees", entry.Name()))
		}
	}
	listing, _ := c.run(ctx, "--git-dir=.", "worktree", "list", "--porcelain") // a broken clone is kept anyway
	for line := range strings.SplitSeq(listing, "\n") {
		path, ok := strings.CutPrefix(line, "worktree ")
		if path = filepath.FromSlash(path); ok && present(filepath.Join(path, ".git")) && !slices.ContainsFunc(dirs, func(dir string) bool { return sameFile(dir, path) }) {
			dirs = append(dirs, path)
		}
	}
	return dirs
}

func (c clone) whyKeep(ctx context.Context, dir string, pushed []string) string {
	// Without --git-dir, a damaged worktree would get the answers of a repository above it.
	changes, err := c.in(ctx, dir, "--git-dir=.git", "--no-optional-locks", "status", "--porcelain", "--untracked-files=normal")
	ahead, failure := c.ahead(ctx, dir, "HEAD", pushed)
	switch err = cmp.Or(err, failure); {
	case err != nil:
		return "it could not be checked: " + err.Error()
	case changes != "":
		return "it has edits that are not committed"
	case ahead:
		return "it has unpushed commits"
	}
	return ""
}

// ahead reports whether a revision has commits that were never seen on GitHub.
func (c clone) ahead(ctx context.Context, dir, revision string, pushed []string) (bool, error) {
	commit, err := c.in(ctx, dir, slices.Concat([]string{"rev-list", "-1", "--ignore-missing", revision, "--not", "--remotes"}, pushed, []string{"--"})...)
	return commit != "", err
}

// Folders returns those of gh-wake's folders that exist: the ones to remove, and
// the ones that a person has made their own.
func (f Footprint) Folders() (ours []string, theirs []Kept) {
	for _, dir := range slices.Compact(slices.Sorted(slices.Values([]string{f.Dirs.Config, f.Dirs.Cache, f.Dirs.State}))) {
		switch info, err := os.Lstat(dir); {
		case err != nil:
		case !info.IsDir():
			theirs = append(theirs, Kept{dir, "it is a link or a file, which gh-wake did not make"})
		case present(filepath.Join(dir, ".git")):
			theirs = append(theirs, Kept{dir, "it is a git checkout, which gh-wake did not make"})
		default:
			ours = append(ours, dir)
		}
	}
	return ours, theirs
}

// Remove deletes gh-wake's folders, but for what is kept.
func (f Footprint) Remove(kept []Kept) (err error) {
	ours, _ := f.Folders()
	for _, dir := range ours {
		if failure := removeAround(dir, kept); failure != nil {
			err = errors.Join(err, fmt.Errorf("not all of %s is removed: %w; delete it by hand", dir, failure))
		}
	}
	return err
}

// removeAround compares files and not their names, since git resolves links in the paths that it gives.
func removeAround(path string, kept []Kept) error {
	above := false
	for _, keep := range kept {
		if sameFile(keep.Path, path) {
			return nil
		}
		for dir := filepath.Dir(keep.Path); !above && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			above = sameFile(dir, path)
		}
	}
	if !above {
		return os.RemoveAll(path)
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		err = errors.Join(err, removeAround(filepath.Join(path, entry.Name()), kept))
	}
	return err
}

func present(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
