package workspace

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/proof"
	"example.com/gh-wake/internal/workspace/history"
	"example.com/gh-wake/internal/workspace/mirror"
	"example.com/gh-wake/wake/model"
)

func (w *Workspace) describe(s git.Script, head string, tips history.Tips) Work {
	work := Work{Head: head, Base: w.Base(), Pushed: head == tips.Branch}
	ahead := git.Since(head, tips.Base)
	if work.Size.Commits = len(s.List(ahead)); work.Size.Commits == 0 {
		return work
	}
	// Catching up with GitHub is no commit of the agent's, but an unconfined agent's commits may be there already.
	made := git.Since(head, w.state.TurnStart, tips.Base, tips.From)
	if w.side == confined && !w.state.Sent {
		made.Not = append(made.Not, tips.Branch)
	}
	work.Ahead, work.Committed = true, w.spec.Branch != "" && s.Any(made)
	// Each subject follows a line with its commit.
	log := s.List(ahead, "--reverse", "--no-merges", "-"+strconv.Itoa(proof.MaxCommits), "--format=%<(200,trunc)%s")
	for i := 1; i < len(log); i += 2 {
		work.Subjects = append(work.Subjects, strings.TrimSpace(log[i]))
	}
	fork := cmp.Or(s.MergeBase(tips.Base, head), tips.Base)
	addChanges(&work.Size, s.Feed("", "diff-tree", "-r", "--numstat", "-M", fork, head))
	if w.side != confined && !work.Pushed && work.Committed {
		branches := w.inMirror(s).Refs(mirror.Heads)
		for _, name := range slices.Sorted(maps.Keys(branches)) {
			if branches[name] == head {
				work.OwnBranch = cmp.Or(work.OwnBranch, name)
			}
		}
	}
	return work
}

func addChanges(size *model.Size, numstat string) {
	for line := range strings.Lines(numstat) {
		var added, removed int
		_, _ = fmt.Sscan(line, &added, &removed) // a binary file has no lines
		size.Files, size.Added, size.Removed = size.Files+1, size.Added+added, size.Removed+removed
	}
}
