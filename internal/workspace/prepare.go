package workspace

import (
	"context"
	"errors"
	"fmt"

	"example.com/gh-wake/internal/git"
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
	var prepared Prepared
	s := w.script(ctx)
	tips := w.tips(s)
	if w.spec.Branch == "" {
		w.state.Position = history.Position{Head: tips.From}
	} else {
		prepared.add(w.collect(s, launch, tips))
		w.importLegacy(s, launch, tips, &prepared)
		if err := w.commit(s); err != nil {
			return Prepared{}, err
		}
		w.reconcile(s, tips, &prepared)
	}
	w.state.TurnStart, w.state.Sent = w.state.Head, false
	prepared.Begun = s.Any(git.Since(w.state.Head, tips.Base))
	for _, refusal := range w.tree().Refusals {
		prepared.note(fmt.Sprintf("Mend this first: %s.", refusal))
	}
	request := w.request(inside.CheckOut, tips)
	request.Modules, request.LFS = w.fetchModules(s, &prepared), w.fetchLFS(s, tips, &prepared)
	request.Refspecs = w.spec.refspecs()
	prepared.add(w.checkOut(s, launch, request))
	return prepared, w.commit(s)
}

func (p *Prepared) add(report inside.Report) {
	p.Notes, p.Warnings = remember(p.Notes, report.Notes...), remember(p.Warnings, report.Warnings...)
}

func (p *Prepared) note(text string) { p.Notes = remember(p.Notes, text) }

// warn tells both the agent and the person.
func (p *Prepared) warn(text string) {
	p.add(inside.Report{Notes: []string{text}, Warnings: []string{text}})
}

// reconcile takes in what people and other machines have done.
func (w *Workspace) reconcile(s git.Script, tips history.Tips, prepared *Prepared) {
	before, position := w.state.Position, w.position()
	position.Known = append(position.Known, w.takenOver(s, tips)...)
	aligned := w.align(s, position, tips)
	switch {
	case aligned.Conflict != nil:
		w.state.setAside(before.Head)
		cause := fmt.Sprintf("%s has changed on GitHub, and %s", w.state.Branch, aligned.Conflict)
		prepared.warn(keptNote(cause, before.Head))
	case before.Seen != "" && tips.Branch == "":
		prepared.note(fmt.Sprintf("%s was deleted on GitHub, so its pushed commits are gone here too.", w.state.Branch))
	case aligned.Removed && before.Seen != "" && !s.Contains(tips.Branch, before.Seen):
		prepared.note(fmt.Sprintf("Somebody has removed or rewritten commits of %s on GitHub. "+
			"The workspace follows that; do not bring them back.", w.state.Branch))
	case tips.Branch != "" && before.Seen != tips.Branch && !s.Contains(before.Head, tips.Branch):
		prepared.note(fmt.Sprintf("%s has new commits on GitHub, which are here now.", w.state.Branch))
	}
	w.state.advance(aligned.Head)
	w.state.saw(tips.Branch)
	if s.Contains(aligned.Head, tips.From) {
		w.state.Start = tips.From
	}
	w.takeSaves(s, tips, prepared)
}

// align leaves unpushed work on the branch where it began, although this turn names another, while GitHub has that.
func (w *Workspace) align(s git.Script, p history.Position, tips history.Tips) history.Aligned {
	if tips.Branch == "" && p.Start != "" && !s.Contains(tips.From, p.Start) && s.Any(p.Own(tips)) &&
		w.inMirror(s).Try().Run("for-each-ref", "--count=1", "--contains", p.Start, "refs/heads") != "" {
		tips.From = p.Start
	}
	return history.Align(s, p, tips)
}

func (w *Workspace) fetchLFS(s git.Script, tips history.Tips, prepared *Prepared) (used bool) {
	if !lfs.Used(s, w.state.Head) {
		return false
	}
	if !lfs.Installed() {
		prepared.warn(inside.NoLFS)
		return true
	}
	try := s.Try()
	w.lfs().Fetch(try, tips.Target())
	if w.state.Head != tips.Target() {
		w.lfs().Fetch(s.Try(), w.state.Head) // GitHub lacks the files that were never pushed
	}
	if try.Err() != nil {
		prepared.warn(fmt.Sprintf("Some files in Git LFS could not be fetched, and are only pointers (%.300s).",
			try.Err()))
	}
	return true
}

// checkOut puts the agent's repository at the head. One that holds what could not be taken
// out is left as it is, for the agent to mend, unless the head has moved on.
func (w *Workspace) checkOut(s git.Script, launch Launcher, request inside.Request) inside.Report {
	tree, head := w.tree(), w.state.Head
	holdsMore := len(tree.Refusals) > 0
	if request.Keep = w.state.Aside; holdsMore && (tree.At != head || tree.Branch != w.state.Branch) {
		request.Keep, holdsMore = append([]string{"HEAD"}, request.Keep...), false
	}
	if !holdsMore {
		request.To, request.Force = head, tree.Moving || w.spec.Branch == ""
		tree.Moving = tree.Moving || tree.At == "" || len(s.Changes(tree.At, head)) > 0
	}
	if w.commit(s) != nil {
		return inside.Report{}
	}
	report := w.run(s, launch, request)
	if w.state.Aside = nil; !holdsMore {
		tree.At, tree.Branch, tree.Moving, tree.Refusals = head, w.state.Branch, false, nil
	}
	return report
}
