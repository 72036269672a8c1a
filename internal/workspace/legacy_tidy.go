package workspace

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/workspace/mirror"
	"example.com/gh-wake/internal/workspace/ondisk"
)

// judgeLegacy reads the old clone, and says why it and each of its worktrees must stay. With no reason, one may go.
func (sv survey) judgeLegacy() (old legacy, stays string) {
	if old = readLegacy(sv.Folder); old.refs == nil && old.worktrees == nil {
		return old, ""
	}
	repositories, safe := []string{sv.path(oldClone)}, append(under(oldRemotes, old.refs), sv.published...)
	for _, done := range old.imported {
		repositories, safe = append(repositories, done.Record), append(safe, done.Tip)
	}
	unpushed := func(s git.Script, branch, commit string) bool {
		return s.Any(git.Since(commit, slices.Concat(safe, old.pushed(branch))...))
	}
	var ahead []string
	needed := len(old.elsewhere) > 0
	err := sv.scratch(repositories, func(s git.Script) {
		for i, tree := range old.worktrees {
			try := s.Try()
			if tree.head == "" {
				try.Fail(ondisk.ErrDamaged)
			}
			edited, isAhead := old.edited(try, tree), unpushed(try, tree.branch, tree.head)
			old.worktrees[i].stays = whyKept(try.Err(), edited, isAhead)
			needed = needed || old.worktrees[i].stays != ""
		}
		for _, ref := range slices.Sorted(maps.Keys(old.refs)) {
			name := strings.TrimPrefix(ref, mirror.Heads)
			if ondisk.MayHoldWork(ref) && unpushed(s, name, old.refs[ref]) {
				ahead = append(ahead, name)
			}
		}
	})
	switch err = errors.Join(old.damage, err); {
	case err != nil:
		return old, unchecked(err)
	case len(ahead) > 0:
		return old, "it has unpushed commits on " + strings.Join(ahead, ", ")
	case needed:
		return old, "a worktree that is kept needs it"
	}
	return old, ""
}

// edited reports whether a worktree has edits that no workspace has taken in.
func (old legacy) edited(s git.Script, tree oldWorktree) bool {
	files := ondisk.Tree{Dir: tree.dir, Commit: tree.head, Exclude: old.folder.Text(oldClone + "/info/exclude")}
	if done := old.imported[tree.branch]; done.Tip == tree.head && s.Resolve(done.Edits) != "" {
		files.Commit = done.Edits
	}
	return ondisk.Edited(s, old.folder, files)
}

// tidyLegacy removes the old worktrees whose work is on GitHub or in a workspace, and at last the clone.
func (sv survey) tidyLegacy(keep func(Spec) bool) (err error) {
	old, stays := sv.judgeLegacy()
	if old.refs == nil {
		return nil
	}
	left := len(old.worktrees)
	for _, tree := range old.worktrees {
		spec := Spec{Name: cmp.Or(tree.branch, path.Base(tree.dir)), Branch: tree.branch}
		if _, taken := old.imported[tree.branch]; tree.stays == "" && (taken || !keep(spec)) {
			err, left = errors.Join(err, sv.Remove(tree.dir), sv.Remove(tree.entry)), left-1
		}
	}
	if err != nil || left > 0 || stays != "" {
		return err
	}
	_ = sv.Root.Remove(oldWorktrees) // a file that somebody put there stays
	return errors.Join(sv.Remove(oldClone), sv.Remove(oldClone+".lock"),
		sv.Remove(importedName), sv.Remove(importedName+".lock"))
}

func (sv survey) keptLegacy() (kept []Kept) {
	old, stays := sv.judgeLegacy()
	for _, tree := range old.worktrees {
		if tree.stays != "" {
			kept = append(kept, Kept{sv.path(tree.dir), tree.stays})
		}
	}
	for _, dir := range old.elsewhere {
		kept = append(kept, Kept{dir, "it is a worktree that an agent made elsewhere"})
	}
	if stays != "" && old.refs != nil {
		kept = append(kept, Kept{sv.path(oldClone), stays})
	}
	return kept
}
