package workspace

import (
	"context"
	"errors"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/gh-wake/internal/filelock"
	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/workspace/lfs"
	"example.com/gh-wake/internal/workspace/mirror"
	"example.com/gh-wake/internal/workspace/ondisk"
)

func (st Store) markImported(ctx context.Context, branch string, done imported) error {
	file := filepath.Join(st.Folder, importedName)
	return filelock.With(ctx, file, func() error {
		all := map[string]imported{}
		_ = readJSON(file, &all) // a damaged list is begun anew
		all[branch] = done
		return writeJSON(file, all)
	})
}

// legacyVerdict says why each part of the old clone must stay. No reason means that it may go.
type legacyVerdict struct {
	worktrees map[oldWorktree]string
	clone     string
}

func (sv survey) legacy(old legacy) legacyVerdict {
	verdict := legacyVerdict{worktrees: map[oldWorktree]string{}}
	borrows, safe := []string{filepath.Join(sv.Name(), oldClone, "objects"), sv.mirror}, slices.Clone(sv.published)
	for ref, id := range old.refs {
		if strings.HasPrefix(ref, oldRemotes) {
			safe = append(safe, id)
		}
	}
	for _, done := range old.imported {
		if safe = append(safe, done.Tip); exists(done.Record) {
			borrows = append(borrows, filepath.Join(done.Record, "objects"))
		}
	}
	var ahead []string
	err := sv.scratch(borrows, func(s git.Script) {
		for _, tree := range old.worktrees {
			verdict.worktrees[tree] = sv.oldWorktree(s.Try(), old, tree, safe)
		}
		for _, ref := range slices.Sorted(maps.Keys(old.refs)) {
			known := slices.Concat(safe, old.pushed(sv.Folder, strings.TrimPrefix(ref, mirror.Heads)))
			if ondisk.Holds(ref) && s.Any(git.Since(old.refs[ref], known...)) {
				ahead = append(ahead, strings.TrimPrefix(ref, mirror.Heads))
			}
		}
	})
	switch err = errors.Join(old.damage, err); {
	case err != nil:
		verdict.clone = unchecked(err)
	case len(ahead) > 0:
		verdict.clone = "it has unpushed commits on " + strings.Join(ahead, ", ")
	case len(old.elsewhere) > 0,
		slices.ContainsFunc(old.worktrees, func(t oldWorktree) bool { return verdict.worktrees[t] != "" }):
		verdict.clone = "a worktree that is kept needs it"
	}
	return verdict
}

func (sv survey) oldWorktree(s git.Script, old legacy, tree oldWorktree, safe []string) string {
	if tree.head == "" {
		return unchecked(errors.New("its repository is damaged"))
	}
	branch := strings.TrimPrefix(tree.ref, mirror.Heads)
	files := ondisk.Tree{
		Dir: tree.dir, Commit: tree.head, Exclude: sv.Text(oldClone + "/info/exclude"), SameLFS: lfs.Same,
	}
	if done := old.imported[branch]; done.Tip == tree.head && s.Resolve(done.Edits) != "" {
		files.Commit = done.Edits
	}
	edited := sv.Edited(s, files)
	ahead := s.Any(git.Since(tree.head, slices.Concat(safe, old.pushed(sv.Folder, branch))...))
	return reason(s.Err(), edited, ahead)
}

// tidyLegacy removes the old worktrees whose work is on GitHub or in a workspace, and at last the clone.
func (sv survey) tidyLegacy(keep func(Spec) bool) (err error) {
	old := readLegacy(sv.Folder)
	if old.refs == nil {
		return nil
	}
	verdict, left := sv.legacy(old), len(old.worktrees)
	for tree, reason := range verdict.worktrees {
		branch := strings.TrimPrefix(tree.ref, mirror.Heads)
		spec := Spec{Name: branch, Branch: branch}
		if branch == "" {
			spec.Name = path.Base(tree.dir)
		}
		if _, taken := old.imported[branch]; reason == "" && (taken || !keep(spec)) {
			err, left = errors.Join(err, sv.Remove(tree.dir), sv.Remove(tree.entry)), left-1
		}
	}
	if err != nil || left > 0 || verdict.clone != "" {
		return err
	}
	_ = sv.Root.Remove(oldWorktrees) // a file that somebody put there stays
	return errors.Join(sv.Remove(oldClone), sv.Remove(oldClone+".lock"),
		sv.Remove(importedName), sv.Remove(importedName+".lock"))
}

func (sv survey) keptLegacy() (kept []Kept) {
	old := readLegacy(sv.Folder)
	if old.refs == nil && old.worktrees == nil {
		return nil
	}
	verdict := sv.legacy(old)
	for _, tree := range old.worktrees {
		if reason := verdict.worktrees[tree]; reason != "" {
			kept = append(kept, Kept{filepath.Join(sv.Name(), tree.dir), reason})
		}
	}
	for _, dir := range old.elsewhere {
		kept = append(kept, Kept{dir, "it is a worktree that an agent made elsewhere"})
	}
	if verdict.clone != "" && old.refs != nil {
		kept = append(kept, Kept{filepath.Join(sv.Name(), oldClone), verdict.clone})
	}
	return kept
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
