package workspace

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/hostile"
	"example.com/gh-wake/internal/workspace/inside"
	"example.com/gh-wake/internal/workspace/mirror"
	"example.com/gh-wake/internal/workspace/ondisk"
	"example.com/gh-wake/wake/list"
)

// surveyLimit stops git, which would wait for ever if an agent had put a named pipe among its objects.
const surveyLimit = 2 * time.Minute

// survey finds out which folders of a store hold the only copy of some work. It runs no git in any of them.
type survey struct {
	hostile.Folder
	store     Store
	ctx       context.Context
	published []string // commits that GitHub's branches have, or had
}

// survey runs a step on the store's folder, if there is one.
func (st Store) survey(ctx context.Context, step func(survey) error) error {
	root, err := hostile.Open(st.Folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer root.Close()
	refs, _ := ondisk.Refs(root, mirrorName) // without them, more is kept
	return step(survey{root, st, ctx, append(list.Only(st.Pushed, git.IsID), under(mirror.Heads, refs)...)})
}

// under returns the commits of the refs that have a prefix.
func under(prefix string, refs map[string]string) (commits []string) {
	for ref, commit := range refs {
		if strings.HasPrefix(ref, prefix) {
			commits = append(commits, commit)
		}
	}
	return commits
}

// path is the whole path of a name in the store's folder.
func (sv survey) path(names ...string) string { return filepath.Join(sv.Name(), path.Join(names...)) }

// scratch runs a step in a repository that borrows the objects of the mirror and of some others.
func (sv survey) scratch(repositories []string, step func(git.Script)) error {
	ctx, cancel := context.WithTimeout(sv.ctx, surveyLimit)
	defer cancel()
	var borrows []string
	for _, gitDir := range append(repositories, sv.path(mirrorName)) {
		if objects := filepath.Join(gitDir, "objects"); gitDir != "" && ondisk.Exists(objects) {
			borrows = append(borrows, objects)
		}
	}
	s := git.Repo{}.Script(ctx)
	s.Scratch(borrows, step)
	return s.Err()
}

// workspaces lists the workspaces' folders, relative to the store's.
func (sv survey) workspaces() (dirs []string) {
	for _, entry := range sv.List(workspacesName) {
		if entry.IsDir() {
			dirs = append(dirs, workspacesName+"/"+entry.Name())
		}
	}
	return dirs
}

func unchecked(err error) string { return "it could not be checked: " + err.Error() }

func whyKept(err error, edited, ahead bool) string {
	switch {
	case err != nil:
		return unchecked(err)
	case edited:
		return "it has edits that are not committed"
	case ahead:
		return "it has unpushed commits"
	}
	return ""
}

// whyWorkspaceStays says why a workspace must stay, or nothing if no work would go with it.
func (sv survey) whyWorkspaceStays(dir string, st state) string {
	if st.Spec.Branch == "" && st.Head != "" || st.Trees[checkout] != nil {
		return ""
	}
	var edited, ahead bool
	err := sv.scratch([]string{sv.path(dir, recordName)}, func(s git.Script) {
		safe := slices.Concat(sv.published, st.Known, []string{st.Seen, st.Start})
		unpushed := func(commit string) bool { return s.Resolve(commit) == "" || s.Any(git.Since(commit, safe...)) }
		ahead = st.Head != "" && unpushed(st.Head) || slices.ContainsFunc(st.ToKeep, unpushed)
		var record copies
		s.Fail(readJSON(sv.path(dir, copiesName), &record))
		// An earlier head was replaced by the present one, unless it was kept aside.
		holdsWork := func(ref, commit string) bool {
			replaced := slices.Contains(st.Former, commit) && !strings.HasPrefix(ref, mirror.Heads+inside.KeptPrefix)
			return !replaced && unpushed(commit)
		}
		for _, files := range sv.trees(dir, st, record) {
			if !ahead && !edited {
				files.Commit, ahead = sv.branches(s, files.Dir+"/.git", holdsWork)
				edited = !ahead && ondisk.Edited(s, sv.Folder, files)
			}
		}
	})
	return whyKept(err, edited, ahead)
}

// trees returns those of a workspace's repositories that were ever checked out.
func (sv survey) trees(dir string, st state, record copies) (trees []ondisk.Tree) {
	for _, side := range []side{confined, unconfined} {
		known := cmp.Or(st.Trees[side], &tree{})
		for _, entry := range sv.List(path.Join(dir, string(side))) {
			name := path.Join(dir, string(side), entry.Name())
			if len(sv.List(name)) > 0 && (known.At != "" || !known.CheckingOut) {
				trees = append(trees, ondisk.Tree{
					Dir: name, Exclude: inside.ExcludeText(record.Patterns), Others: known.SetupRuns,
				})
			}
		}
	}
	return trees
}

// branches returns a repository's HEAD, and whether that, a branch or the stash has unpushed commits.
func (sv survey) branches(
	s git.Script, gitDir string, unpushed func(ref, commit string) bool,
) (head string, ahead bool) {
	refs, err := ondisk.Refs(sv.Folder, gitDir)
	s.Fail(err)
	if _, head = ondisk.Head(sv.Folder, gitDir, refs); head == "" {
		s.Fail(ondisk.ErrDamaged)
	}
	for _, entry := range sv.List(gitDir) {
		if strings.HasPrefix(entry.Name(), inside.DamagedPrefix) {
			s.Fail(errors.New("it holds an earlier, damaged repository"))
		}
	}
	for ref, commit := range refs {
		ahead = ahead || ondisk.MayHoldWork(ref) && unpushed(ref, commit)
	}
	return head, ahead || unpushed("HEAD", head)
}
