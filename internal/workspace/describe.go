package workspace

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/proof"
	"example.com/gh-wake/internal/workspace/mirror"
	"example.com/gh-wake/wake/model"
)

func (op *operation) describe(head string, refusals []proof.Refusal) Work {
	work := Work{
		Head: head, Base: op.Base(), Pushed: head == op.tips.Branch, Notes: op.prepared.Notes, Refusals: refusals,
	}
	ahead := git.Since(head, op.tips.Base)
	if !op.Any(ahead) {
		return work
	}
	// Catching up with GitHub is no commit of the agent's, but an unconfined agent's commits may be there already.
	made := git.Since(head, op.state.TurnStart, op.tips.Base, op.tips.From)
	if op.side == confined && !op.state.Sent {
		made.Not = append(made.Not, op.tips.Branch)
	}
	work.Ahead, work.Committed = true, op.spec.Branch != "" && op.Any(made)
	// Each subject follows a line with its commit.
	log := op.List(ahead, "--reverse", "--no-merges", "-"+strconv.Itoa(proof.MaxCommits), "--format=%<(200,trunc)%s")
	for i := 1; i < len(log); i += 2 {
		work.Subjects = append(work.Subjects, strings.TrimSpace(log[i]))
	}
	work.Size = SizeOf(op.Script, op.tips.Base, head)
	if op.side != confined && !work.Pushed && work.Committed {
		work.OwnBranch = op.inMirror().
			Run("for-each-ref", "--count=1", "--format=%(refname:lstrip=2)", "--points-at", head, mirror.Heads)
	}
	return work
}

// SizeOf measures what a head adds to a base.
func SizeOf(s git.Script, base, head string) model.Size {
	size := model.Size{Commits: len(s.List(git.Since(head, base)))}
	fork := cmp.Or(s.MergeBase(base, head), base)
	for line := range strings.Lines(s.Run("diff-tree", "-r", "--numstat", "-M", fork, head)) {
		var added, removed int
		_, _ = fmt.Sscan(line, &added, &removed) // a binary file has no lines
		size.Files++
		size.Added += added
		size.Removed += removed
	}
	return size
}
