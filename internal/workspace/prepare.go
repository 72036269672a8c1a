package workspace

import (
	"context"
	"errors"

	"example.com/gh-wake/internal/workspace/history"
	"example.com/gh-wake/internal/workspace/inside"
	"example.com/gh-wake/internal/workspace/lfs"
)

// Prepare brings the workspace into line with GitHub, keeping all that earlier turns left.
// Its launcher needs [Workspace.PrepareGrants].
func (w *Workspace) Prepare(ctx context.Context, launch Launcher) (Prepared, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.side == checkout {
		return Prepared{}, errors.New("the user's own checkout is never prepared")
	}
	op := w.begin(ctx, launch)
	if w.spec.Branch == "" {
		w.state.Position = history.Position{Head: op.withBaseInstructions(op.tips.From)}
	} else {
		op.collect()
		op.importLegacy()
		if err := op.persist(); err != nil {
			return Prepared{}, err
		}
		op.findFooting()
		op.reconcile()
		op.moveOntoFooting()
	}
	w.state.TurnStart, w.state.Sent = w.state.Head, false
	op.prepared.Conflicts = w.state.Pick != nil
	op.prepared.Begun = op.prepared.Conflicts || op.hasOwn(w.state.Head)
	for _, refusal := range w.tree().Refusals {
		op.note("Mend this first: %s.", refusal)
	}
	request := op.request(inside.CheckOut)
	request.Modules, request.LFS = op.fetchModules(), op.fetchLFS()
	if request.Refspecs = w.spec.refspecs(); op.prepared.Conflicts {
		request.Pick = w.state.Pick.Commit
	}
	op.tell(op.checkOut(request))
	return op.prepared, op.persist()
}

// reconcile takes in what people and other machines have done.
func (op *operation) reconcile() {
	before, position := op.state.Position, op.position()
	position.Known = append(position.Known, op.takenOver()...)
	aligned := op.align(position)
	switch {
	case aligned.Conflict != nil:
		op.state.setAside(before.Head)
		op.warn("%s has changed on GitHub, and %s. "+keptOn,
			op.state.Branch, aligned.Conflict, inside.KeptBranch(before.Head))
	case before.Seen != "" && op.tips.Branch == "":
		op.note("%s was deleted on GitHub, so its pushed commits are gone here too.", op.state.Branch)
	case aligned.Removed && before.Seen != "" && !op.Contains(op.tips.Branch, before.Seen):
		op.note("Somebody has removed or rewritten commits of %s on GitHub. "+
			"The workspace follows that; do not bring them back.", op.state.Branch)
	case op.tips.Branch != "" && before.Seen != op.tips.Branch && !op.Contains(before.Head, op.tips.Branch):
		op.note("%s has new commits on GitHub, which are here now.", op.state.Branch)
	}
	op.state.advance(aligned.Head)
	op.state.saw(op.tips.Branch)
	if op.Contains(aligned.Head, op.tips.From) {
		op.state.Start = op.tips.From
	}
	op.takeSaves()
}

// align leaves unpushed work on the branch where it began, although this turn names another, while GitHub has that.
func (op *operation) align(p history.Position) history.Aligned {
	tips := op.tips
	if tips.Branch == "" && len(tips.Foreign) > 0 && p.Start != "" && op.Any(p.Own(tips)) {
		tips.From = p.Start // moving it onto its footing is a step of its own
	} else if tips.Branch == "" && p.Start != "" && !op.Contains(tips.From, p.Start) && op.Any(p.Own(tips)) &&
		op.inMirror().AnyRefContains(p.Start, "refs/heads") {
		tips.From = p.Start
	}
	return history.Align(op.Script, p, tips)
}

func (op *operation) fetchLFS() (used bool) {
	if !lfs.Used(op.Script, op.state.Head) {
		return false
	}
	if !lfs.Installed() {
		op.warn(inside.NoLFS)
		return true
	}
	try := op.Try()
	op.lfs().Fetch(try, op.tips.Target())
	if op.state.Head != op.tips.Target() {
		op.lfs().Fetch(op.Try(), op.state.Head) // GitHub lacks the files that were never pushed
	}
	if try.Err() != nil {
		op.warn("Some files in Git LFS could not be fetched, and are only pointers (%.300s).", try.Err())
	}
	return true
}

// checkOut puts the agent's repository at the head. One that holds what could not be taken
// out is left as it is, for the agent to mend, unless the head has moved on.
func (op *operation) checkOut(request inside.Request) inside.Report {
	tree, head := op.tree(), op.state.Head
	holdsMore := len(tree.Refusals) > 0
	if request.Keep = op.state.ToKeep; holdsMore && (tree.At != head || tree.Branch != op.state.Branch) {
		request.Keep, holdsMore = append([]string{"HEAD"}, request.Keep...), false
	}
	if !holdsMore {
		request.To, request.Force = head, tree.CheckingOut || op.spec.Branch == ""
		tree.CheckingOut = tree.CheckingOut || tree.At == "" || len(op.Changes(tree.At, head)) > 0
	}
	if op.persist() != nil {
		return inside.Report{}
	}
	report := op.run(request)
	if op.state.ToKeep = nil; !holdsMore {
		tree.At, tree.Branch, tree.CheckingOut, tree.Refusals = head, op.state.Branch, false, nil
	}
	return report
}
