package evidence

import (
	"cmp"
	"slices"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

// OrderOf returns what a machine needs to prove a turn's work. Home's red base is nothing to another repository.
func OrderOf(
	config model.Config, state model.State, turn model.Turn, item model.Ref, home model.Repo,
) model.ProofOrder {
	order := OrderFor(config, state, item)
	if !item.IsZero() && !item.Repo.Is(home) {
		order = model.ProofOrder{
			Commands: turn.Foreign.Commands, Tests: turn.Foreign.Tests, Limit: order.Limit, Passes: order.Passes,
		}
	}
	order.Footing = turn.Footing
	return order
}

// judgeIn is judge for work in any repository, given its records. It reports whether the commands are known.
func judgeIn(w *world.World, item model.Ref, a *model.Assessment, issue, record model.Work) (known bool) {
	repo := item.Repo
	last := cmp.Or(record.Evidence, issue.Evidence, &a.Evidence) // it may be of an earlier commit
	a.Commands, known = world.CommandsFor(w, repo, cmp.Or(a.Evidence.Proof, last.Proof))
	switch judge(w, item, a, slices.Concat(issue.Allowed, record.Allowed)); {
	case !known:
		a.Why = "the .github/wake.yml of " + string(repo) + " is wrong or cannot be read"
	case a.Pending && !repo.Is(w.Home): // no job will come for it
		a.Why, a.Pending = "it or its verify has changed, and in another repository only a turn proves", false
	}
	return known
}
