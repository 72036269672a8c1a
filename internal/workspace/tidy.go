package workspace

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"example.com/gh-wake/internal/filelock"
	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/workspace/history"
)

// Tidy removes the workspaces that are not in use and not to be kept, and the saves
// on GitHub, unless work would be lost. It does the same for an earlier version's worktrees.
func (st Store) Tidy(ctx context.Context, keep func(Spec) bool) error {
	sv, err := newSurvey(ctx, st.Folder, st.Pushed)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer func() { _ = sv.Close() }()
	// The old worktrees come first, as they are compared with what the workspaces took from them.
	err = sv.tidyLegacy(keep)
	for _, entry := range sv.List(workspacesName) {
		dir := workspacesName + "/" + entry.Name()
		if state, unread := readState(filepath.Join(st.Folder, dir)); entry.IsDir() && unread == nil &&
			!keep(state.Spec) {
			err = errors.Join(err, st.remove(sv, dir))
		}
	}
	st.dropPublishedSaves(sv)
	return err
}

func (st Store) remove(sv survey, dir string) error {
	folder := filepath.Join(st.Folder, dir)
	lock, err := st.tryLock(sv.ctx, folder)
	if lock == nil {
		return err
	}
	defer func() { _ = lock.Unlock() }()
	if state, err := readState(folder); err != nil || sv.workspace(dir, state) != "" {
		return err
	}
	// Moved out first, a half-removed tree cannot be taken for an agent's edits.
	trash := "removing/" + filepath.Base(dir)
	err = filelock.With(sv.ctx, filepath.Join(st.Folder, workspacesName), func() error {
		if err := errors.Join(sv.Remove(trash), sv.MkdirAll("removing", 0o700), lock.Unlock()); err != nil {
			return err
		}
		return sv.Rename(dir, trash)
	})
	return errors.Join(err, sv.Remove("removing"))
}

// dropPublishedSaves deletes the saves whose commits are on a branch. One that stays is tried again.
func (st Store) dropPublishedSaves(sv survey) {
	if !sv.IsDir(mirrorName) {
		return
	}
	s := st.Mirror().Script(sv.ctx)
	var done []string
	for name, id := range s.Refs(savedRefs) {
		saved, err := history.ReadSave(s, id)
		if try := s.Try(); err == nil && !try.Any(git.Since(saved.Head, sv.published...)) && try.Err() == nil {
			done = append(done, ":"+savedRefs+name)
		}
	}
	if len(done) > 0 && s.Works(slices.Concat(pushCommand, []string{st.Remote}, done)...) {
		_ = st.Fetch(sv.ctx) // the next one does as well
	}
}

// Unpushed returns the folders of a store that hold the only copy of some work, those of which
// that cannot be told, and what they borrow from. Pushed is as in [Store].
func Unpushed(ctx context.Context, folder string, pushed ...string) (kept []Kept) {
	sv, err := newSurvey(ctx, folder, pushed)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return []Kept{{folder, unchecked(err)}}
	}
	defer func() { _ = sv.Close() }()
	for _, entry := range sv.List(workspacesName) {
		dir := workspacesName + "/" + entry.Name()
		if state, err := readState(filepath.Join(folder, dir)); err != nil && entry.IsDir() {
			kept = append(kept, Kept{filepath.Join(folder, dir), unchecked(err)})
		} else if reason := sv.workspace(dir, state); reason != "" && entry.IsDir() {
			kept = append(kept, Kept{filepath.Join(folder, dir), reason})
		}
	}
	for _, lender := range []string{mirrorName, modulesName} {
		if len(kept) > 0 && len(sv.List(lender)) > 0 {
			kept = append(kept, Kept{filepath.Join(folder, lender), "a workspace that is kept needs it"})
		}
	}
	return append(kept, sv.keptLegacy()...)
}
