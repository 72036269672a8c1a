package material

import (
	"slices"

	"example.com/gh-wake/wake/evidence"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

// addProof tells a turn how its work is proven, and what is known of its pull request so far.
func addProof(w *world.World, m *Material) {
	entry := m.Turn.Entry
	if m.Commands, _ = w.Config.Commands(entry.Item.Repo, w.Home); len(m.Turn.Foreign.Verify) > 0 {
		m.Commands = m.Turn.Foreign.Commands
	}
	if red := w.State.Proofs.Red; red != nil && entry.Item.Repo == w.Home && red.Issue != entry.Item &&
		red.Issue != w.Record(entry.Item).Issue {
		m.Red = red
	}
	if m.Reverted = w.Record(entry.Item).Reverted; entry.Kind != model.KindFix && entry.Kind != model.KindReview {
		return
	}
	pull, open := w.OpenPull(entry.Item)
	if !open || world.Owner(w, pull) == "" || m.Withheld {
		return
	}
	m.Evidence = new(evidence.Of(w, pull))
	if collision, collides := evidence.CollisionOf(w, pull); collides {
		m.Collision = &collision
	}
	if entry.Kind != model.KindFix || !evidence.OwnFailures(w, pull) {
		return
	}
	toMend := evidence.ToMend(w, pull)
	checks, _ := world.Ask(w, model.ChecksOf{Commit: model.Commit{Repo: pull.Ref.Repo, SHA: pull.Commit}}, w.Began)
	for _, check := range checks {
		named := slices.ContainsFunc(toMend, func(c model.Check) bool { return c.Name == check.Name })
		if check.State == model.ChecksFailed && (named || len(pull.Failing) == 0) {
			check.Summary, _ = markdown.VisibleOf(check.Summary, false)
			m.Failing = append(m.Failing, check)
		}
	}
}
