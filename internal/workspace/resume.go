package workspace

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/gh-wake/internal/workspace/history"
	"example.com/gh-wake/wake/list"
)

const maxSaves = 10 // that one Prepare reads

// takenOver returns the saved heads from which another machine has gone on. It has then
// deleted their refs, and its own result stands for them, however it has changed them.
func (op *operation) takenOver() (heads []string) {
	refs := op.inMirror().Refs(op.savePrefix())
	gone := func(old save) bool { return refs[strings.TrimPrefix(old.Ref, op.savePrefix())] == "" }
	remaining := list.Without(op.state.Saves, gone)
	for _, old := range op.state.Saves {
		if gone(old) && !old.NotInHead && (op.tips.Branch != op.state.Seen || len(refs) > len(remaining)) {
			if heads = append(heads, old.Head); old.Partial {
				op.state.ToKeep = remember(op.state.ToKeep, old.Head)
			}
		}
	}
	op.state.Saves = remaining
	return heads
}

// takeSaves goes on from what other machines have saved.
func (op *operation) takeSaves() {
	refs, read := op.inMirror().Refs(op.savePrefix()), 0
	for _, name := range slices.Sorted(maps.Keys(refs)) {
		ref := op.savePrefix() + name
		if read == maxSaves || slices.ContainsFunc(op.state.Saves, func(old save) bool { return old.Ref == ref }) {
			continue
		}
		read++
		err := op.takeSave(refs[name])
		if err != nil {
			op.warn("The work that is saved at %s could not be taken in, as %s. "+
				"To read it, run: git fetch origin %s", ref, err, ref)
		}
		op.state.Saves = append(op.state.Saves, save{Ref: ref, Head: op.state.Head, NotInHead: err != nil})
	}
}

func (op *operation) takeSave(id string) error {
	saved, err := history.ReadSave(op.Script, id)
	if err != nil || op.Contains(op.state.Head, saved.Head) {
		return err
	}
	theirs, err := saved.Restore(op.Script, id, op.tips, op.user.person(""))
	if err != nil {
		return err
	}
	ours := op.position()
	theirs.Known = slices.Concat(theirs.Known, ours.Known)
	aligned := op.align(theirs)
	if aligned.Conflict != nil {
		return fmt.Errorf("the branch has changed since, and %w", aligned.Conflict)
	}
	head := aligned.Head
	if op.Any(ours.Own(op.tips)) && !op.Contains(head, ours.Head) {
		head, err = history.Replay(op.Script, op.tips.Beyond(head, ours.Head), ours.Head, op.tips)
		if err != nil {
			return fmt.Errorf("this machine has other work, and %w", err)
		}
	}
	op.state.advance(head)
	op.note("Unfinished work that another machine had saved is on the branch; go on from it.")
	if saved.Patch != nil && len(saved.Patch.LeftOut) > 0 {
		op.note("It lacks the changes that the guard refused: %.2000s.", strings.Join(saved.Patch.LeftOut, "; "))
	}
	return nil
}
