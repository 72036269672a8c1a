package backlog

import (
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/world"
)

// beingPlanned keeps an issue from being built as a whole while a plan for it is wanted, or waits for approval.
func beingPlanned(w *world.World, item model.Item) world.Obstacle {
	plan := w.Record(item.Ref).Planning
	p, placed := world.PlaceOf(w, item.Ref)
	switch label := w.Config.Chains.PlanLabel; {
	case placed && p.Chain.AwaitsApproval():
		return world.Because(world.ExcludedPlan, "waits for the approval of the plan on %s; to give it, run: %s",
			p.Chain.Item, model.Notice{Kind: model.WaitPlan, Item: p.Chain.Item}.Cure())
	case plan.UnderWay():
		return world.Because(world.ExcludedPlan, "is to be planned first, as %s asked", model.Person(plan.By))
	case label != "" && plan == nil && !placed && w.Record(item.Ref).Claim == nil:
		if _, carries := prose.FirstShared(item.Labels, []string{label}); carries {
			return world.Because(world.ExcludedPlan, "has the label %q, and so is to be planned first; "+
				"if no agent comes for it, run: gh wake plan %s", label, item.Ref)
		}
	}
	return world.Obstacle{}
}
