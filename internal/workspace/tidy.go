package workspace

import (
	"context"
	"errors"
	"path/filepath"

	"example.com/gh-wake/internal/filelock"
	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/workspace/history"
)

// Tidy removes the workspaces that are not in use and not to be kept, and the saves
// on GitHub, unless work would be lost. It does the same for an earlier version's worktrees.
func (st Store) Tidy(ctx context.Context, keep func(Spec) bool) error {
	return st.survey(ctx, func(sv survey) error {
		// The old worktrees come first, as they are compared with what the workspaces took from them.
		err := sv.tidyLegacy(keep)
		for _, dir := range sv.workspaces() {
			if state, unread := readState(sv.path(dir)); unread == nil && !keep(state.Spec) {
				err = errors.Join(err, sv.removeWorkspace(dir))
			}
		}
		sv.dropPublishedSaves()
		return err
	})
}

func (sv survey) removeWorkspace(dir string) error {
	lock, err := sv.store.tryLock(sv.ctx, sv.path(dir))
	if lock == nil {
		return err
	}
	defer func() { _ = lock.Unlock() }()
	if state, err := readState(sv.path(dir)); err != nil || sv.whyWorkspaceStays(dir, state) != "" {
		return err
	}
	// Moved out first, a half-removed tree cannot be taken for an agent's edits.
	trash := "removing/" + filepath.Base(dir)
	err = filelock.With(sv.ctx, sv.path(workspacesName), func() error {
		if err := errors.Join(sv.Remove(trash), sv.MkdirAll("removing", 0o700), lock.Unlock()); err != nil {
			return err
		}
		return sv.Rename(dir, trash)
	})
	return errors.Join(err, sv.Remove("removing"))
}

// dropPublishedSaves deletes the saves whose commits are on a branch. One that stays is tried again.
func (sv survey) dropPublishedSaves() {
	if !sv.IsDir(mirrorName) {
		return
	}
	s := sv.store.inMirror(sv.ctx)
	var done []string
	for name, id := range s.Refs(savedRefs) {
		saved, err := history.ReadSave(s, id)
		if try := s.Try(); err == nil && !try.Any(git.Since(saved.Head, sv.published...)) && try.Err() == nil {
			done = append(done, ":"+savedRefs+name)
		}
	}
	if len(done) > 0 && s.Works(sv.store.pushArgs(done...)...) {
		_ = sv.store.Fetch(sv.ctx) // the next one does as well
	}
}

// Unpushed returns the folders of a store that hold the only copy of some work, those of which
// that cannot be told, and what they borrow from. Pushed is as in [Store].
func Unpushed(ctx context.Context, folder string, pushed ...string) (kept []Kept) {
	err := Store{Folder: folder, Pushed: pushed}.survey(ctx, func(sv survey) error {
		for _, dir := range sv.workspaces() {
			if state, err := readState(sv.path(dir)); err != nil {
				kept = append(kept, Kept{sv.path(dir), unchecked(err)})
			} else if reason := sv.whyWorkspaceStays(dir, state); reason != "" {
				kept = append(kept, Kept{sv.path(dir), reason})
			}
		}
		for _, lender := range []string{mirrorName, modulesName} {
			if len(kept) > 0 && len(sv.List(lender)) > 0 {
				kept = append(kept, Kept{sv.path(lender), "a workspace that is kept needs it"})
			}
		}
		kept = append(kept, sv.keptLegacy()...)
		return nil
	})
	if err != nil {
		return []Kept{{folder, unchecked(err)}}
	}
	return kept
}
