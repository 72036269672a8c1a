package workspace

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/workspace/inside"
	"example.com/gh-wake/internal/workspace/lfs"
	"example.com/gh-wake/internal/workspace/mirror"
	"example.com/gh-wake/internal/workspace/ondisk"
)

// surveyLimit ends a look at objects that an agent could write, where git may wait on a named pipe.
const surveyLimit = 2 * time.Minute

// survey finds out which folders of a store hold the only copy of some work. It runs no git in any of them.
type survey struct {
	ondisk.Folder
	ctx       context.Context
	mirror    string   // its objects
	published []string // commits that GitHub's branches have, or had
}

func newSurvey(ctx context.Context, folder string, pushed []string) (survey, error) {
	root, err := ondisk.Open(folder)
	if err != nil {
		return survey{}, err
	}
	sv := survey{Folder: root, ctx: ctx, mirror: filepath.Join(folder, mirrorName, "objects")}
	refs, _ := root.Refs(mirrorName) // without them, more is kept
	maps.DeleteFunc(refs, func(ref, _ string) bool { return !strings.HasPrefix(ref, mirror.Heads) })
	pushed = slices.DeleteFunc(slices.Clone(pushed), func(id string) bool { return !git.IsID(id) })
	sv.published = slices.AppendSeq(pushed, maps.Values(refs))
	return sv, nil
}

func (sv survey) scratch(borrows []string, step func(git.Script)) error {
	ctx, cancel := context.WithTimeout(sv.ctx, surveyLimit)
	defer cancel()
	s := git.Repo{}.Script(ctx)
	s.Scratch(slices.DeleteFunc(borrows, func(folder string) bool { return !exists(folder) }), step)
	return s.Err()
}

func unchecked(err error) string { return "it could not be checked: " + err.Error() }

func reason(err error, edited, ahead bool) string {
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

// workspace says why a workspace must stay, or nothing if no work would go with it.
func (sv survey) workspace(dir string, st state) string {
	if st.Spec.Branch == "" && st.Head != "" || st.Trees[checkout] != nil {
		return ""
	}
	var edited, ahead bool
	err := sv.scratch([]string{filepath.Join(sv.Name(), dir, recordName, "objects"), sv.mirror}, func(s git.Script) {
		safe := slices.Concat(sv.published, st.Known, []string{st.Seen, st.Start})
		unpushed := func(commit string) bool { return s.Resolve(commit) == "" || s.Any(git.Since(commit, safe...)) }
		ahead = st.Head != "" && unpushed(st.Head) || slices.ContainsFunc(st.Aside, unpushed)
		var record copies
		s.Fail(readJSON(filepath.Join(sv.Name(), dir, copiesName), &record))
		// An earlier head was replaced by the present one, unless it was kept aside.
		holdsWork := func(ref, commit string) bool {
			replaced := slices.Contains(st.Former, commit) && !strings.HasPrefix(ref, mirror.Heads+inside.KeptPrefix)
			return !replaced && unpushed(commit)
		}
		for _, files := range sv.trees(dir, st, record) {
			if !ahead && !edited {
				files.Commit, ahead = sv.branches(s, files.Dir+"/.git", holdsWork)
				edited = !ahead && sv.Edited(s, files)
			}
		}
	})
	return reason(err, edited, ahead)
}

// trees returns those of a workspace's repositories that were ever checked out.
func (sv survey) trees(dir string, st state, record copies) (trees []ondisk.Tree) {
	for _, side := range []side{confined, unconfined} {
		known := cmp.Or(st.Trees[side], &tree{})
		for _, entry := range sv.List(path.Join(dir, string(side))) {
			name := path.Join(dir, string(side), entry.Name())
			if len(sv.List(name)) > 0 && (known.At != "" || !known.Moving) {
				trees = append(trees, ondisk.Tree{
					Dir: name, Exclude: inside.ExcludeText(record.Patterns), Others: known.SetupRuns, SameLFS: lfs.Same,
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
	refs, err := sv.Refs(gitDir)
	s.Fail(err)
	if _, head = sv.Head(gitDir, refs); head == "" {
		s.Fail(errors.New("its repository is damaged"))
	}
	for _, entry := range sv.List(gitDir) {
		if strings.HasPrefix(entry.Name(), inside.DamagedPrefix) {
			s.Fail(errors.New("it holds an earlier, damaged repository"))
		}
	}
	for ref, commit := range refs {
		ahead = ahead || ondisk.Holds(ref) && unpushed(ref, commit)
	}
	return head, ahead || unpushed("HEAD", head)
}
