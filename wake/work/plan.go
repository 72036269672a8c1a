package work

import (
	"example.com/gh-wake/wake/backlog"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

var planKind = kind{
	name: model.KindPlan, find: plans,
	action: "split %s into sub-issues for a person to approve, and write no code", gone: "no plan is wanted any more",
}

// plans lists the issues that a person wants to have planned. They need no card, and may have an excluded label,
// as an epic often does.
func plans(w *world.World, agent model.Member) (entries []model.Entry) {
	for _, lock := range model.SortedLocks(world.Records(w).Plans) {
		plan := w.Work(lock).Planning
		if plan.Stage != model.PlanWanted || backlog.LockObstacle(w, lock, agent.Name).Kind != "" {
			continue
		}
		item, ok := passing(w, lock.Item, backlog.NotOpen, world.Untrusted)
		if !ok || Unfit(w, agent, item) != "" {
			continue
		}
		did := " asked for a plan"
		if len(plan.SentBack.Tasks) > 0 {
			did = " sent its last plan back"
		}
		entries = append(entries, entryFor(item, model.KindPlan, string(model.Person(plan.By))+did, plan.At))
	}
	return entries
}
