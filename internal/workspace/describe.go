package workspace

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/proof"
	"example.com/gh-wake/internal/workspace/history"
	"example.com/gh-wake/internal/workspace/mirror"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/suite"
)

func (op *operation) describe(head string, refusals []proof.Refusal) Work {
	work := Work{
		Head: head, Base: op.Base(), Pushed: head == op.tips.Branch, Notes: op.prepared.Notes, Refusals: refusals,
	}
	if !op.hasOwn(head) {
		return work
	}
	work.On = list.Only(op.spec.Footing.On, func(tip model.Tip) bool { return op.Contains(head, tip.Head) })
	if len(work.On) > 1 && op.Contains(head, op.state.Footing) {
		work.From = op.state.Footing
	}
	// Catching up with GitHub is no commit of the agent's, but an unconfined agent's commits may be there already.
	made := git.Since(head, append(op.tips.Others(), op.state.TurnStart)...)
	if op.side == confined && !op.state.Sent {
		made.Not = append(made.Not, op.tips.Branch)
	}
	work.Ahead, work.Committed = true, op.spec.Branch != "" && op.Any(made)
	own := op.ownOf(head)
	// Each subject follows a line with its commit.
	log := op.List(own.Range(), "--reverse", "--no-merges", "-"+strconv.Itoa(proof.MaxCommits),
		"--format=%<(200,trunc)%s")
	for i := 1; i < len(log); i += 2 {
		work.Subjects = append(work.Subjects, strings.TrimSpace(log[i]))
	}
	work.Size = SizeOf(op.merger(), own)
	if op.side != confined && !work.Pushed && work.Committed {
		work.OwnBranch = op.inMirror().
			Run("for-each-ref", "--count=1", "--format=%(refname:lstrip=2)", "--points-at", head, mirror.Heads)
	}
	return work
}

// hasOwn reports whether a head has a commit that neither the base nor its footing has.
func (op *operation) hasOwn(head string) bool {
	if len(op.tips.Foreign) == 0 {
		return op.Any(git.Since(head, op.tips.Base))
	}
	return len(op.List(op.ownOf(head).Range(), "--no-merges", "-1")) > 0
}

// SizeOf measures some work.
func SizeOf(m history.Merger, own history.Own) model.Size {
	size := model.Size{Commits: len(m.List(own.Range(), "--no-merges"))}
	start := m.Start(own)
	changes := m.Changes(start, own.Head)
	size.OnlyDocs = len(changes) > 0 &&
		!slices.ContainsFunc(changes, func(c git.Change) bool { return !suite.IsDoc(c.Path) })
	for line := range strings.Lines(m.Run("diff-tree", "-r", "--numstat", "-M", start, own.Head)) {
		var added, removed int
		_, _ = fmt.Sscan(line, &added, &removed) // a binary file has no lines
		size.Files++
		size.Added += added
		size.Removed += removed
	}
	return size
}
