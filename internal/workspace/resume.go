package workspace

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/workspace/history"
)

const maxSaves = 10 // that one Prepare reads

// takenOver returns the saved heads from which another machine has gone on. It has then
// deleted their refs, and its own result stands for them, however it has changed them.
func (w *Workspace) takenOver(s git.Script, tips history.Tips) (heads []string) {
	refs := w.inMirror(s).Refs(w.savePrefix())
	gone := func(old save) bool { return refs[strings.TrimPrefix(old.Ref, w.savePrefix())] == "" }
	remaining := slices.DeleteFunc(slices.Clone(w.state.Saves), gone)
	for _, old := range w.state.Saves {
		if gone(old) && !old.Apart && (tips.Branch != w.state.Seen || len(refs) > len(remaining)) {
			if heads = append(heads, old.Head); old.Partial {
				w.state.Aside = remember(w.state.Aside, old.Head)
			}
		}
	}
	w.state.Saves = remaining
	return heads
}

// takeSaves goes on from what other machines have saved.
func (w *Workspace) takeSaves(s git.Script, tips history.Tips, prepared *Prepared) {
	refs, read := w.inMirror(s).Refs(w.savePrefix()), 0
	for _, name := range slices.Sorted(maps.Keys(refs)) {
		ref := w.savePrefix() + name
		if read == maxSaves || slices.ContainsFunc(w.state.Saves, func(old save) bool { return old.Ref == ref }) {
			continue
		}
		read++
		err := w.takeSave(s, refs[name], tips, prepared)
		if err != nil {
			prepared.warn(fmt.Sprintf("The work that is saved at %s could not be taken in, as %s. "+
				"To read it, run: git fetch origin %s", ref, err, ref))
		}
		w.state.Saves = append(w.state.Saves, save{Ref: ref, Head: w.state.Head, Apart: err != nil})
	}
}

func (w *Workspace) takeSave(s git.Script, id string, tips history.Tips, prepared *Prepared) error {
	saved, err := history.ReadSave(s, id)
	if err != nil || s.Contains(w.state.Head, saved.Head) {
		return err
	}
	theirs, err := saved.Restore(s, id, tips, w.user.person(""))
	if err != nil {
		return err
	}
	ours := w.position()
	theirs.Known = slices.Concat(theirs.Known, ours.Known)
	aligned := w.align(s, theirs, tips)
	if aligned.Conflict != nil {
		return errors.New("the branch has changed since, and " + aligned.Conflict.Error())
	}
	head := aligned.Head
	if s.Any(ours.Own(tips)) && !s.Contains(head, ours.Head) {
		head, err = history.Replay(s, git.Since(head, append(tips.All(), ours.Head)...), ours.Head, tips)
		if err != nil {
			return errors.New("this machine has other work, and " + err.Error())
		}
	}
	w.state.advance(head)
	prepared.note("Unfinished work that another machine had saved is on the branch; go on from it.")
	if saved.Patch != nil && len(saved.Patch.LeftOut) > 0 {
		leftOut := strings.Join(saved.Patch.LeftOut, "; ")
		prepared.note(fmt.Sprintf("It lacks the changes that the guard refused: %.2000s.", leftOut))
	}
	return nil
}
