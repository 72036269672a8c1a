package workspace

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/proof"
	"example.com/gh-wake/internal/workspace/mirror"
)

func (op *operation) describe(head string, refusals []proof.Refusal) Work {
	work := Work{
		Head: head, Base: op.Base(), Pushed: head == op.tips.Branch, Notes: op.prepared.Notes, Refusals: refusals,
	}
	ahead := git.Since(head, op.tips.Base)
	if work.Size.Commits = len(op.List(ahead)); work.Size.Commits == 0 {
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
	fork := cmp.Or(op.MergeBase(op.tips.Base, head), op.tips.Base)
	for line := range strings.Lines(op.Run("diff-tree", "-r", "--numstat", "-M", fork, head)) {
		var added, removed int
		_, _ = fmt.Sscan(line, &added, &removed) // a binary file has no lines
		work.Size.Files++
		work.Size.Added += added
		work.Size.Removed += removed
	}
	if op.side != confined && !work.Pushed && work.Committed {
		work.OwnBranch = op.inMirror().
			Run("for-each-ref", "--count=1", "--format=%(refname:lstrip=2)", "--points-at", head, mirror.Heads)
	}
	return work
}
