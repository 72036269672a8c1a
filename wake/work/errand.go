package work

import (
	"slices"

	"example.com/gh-wake/wake/backlog"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

// withErrands adds the issues that a writer has asked an agent to do. Like a chain's tasks, they need no card.
func withErrands(w *world.World, agent model.Member, entries []model.Entry) []model.Entry {
	for _, lock := range model.SortedLocks(world.Records(w).Errands) {
		errand := w.Work(lock).Errand
		if errand.Agent != agent.Leader ||
			slices.ContainsFunc(entries, func(e model.Entry) bool { return e.Item == lock.Item }) {
			continue
		}
		if item, ok := passing(w, lock.Item, cardlessObstacle); ok {
			entries = append(entries, model.Entry{
				Item: item.Ref, Kind: model.KindContinue, Title: item.Title, URL: errand.URL, Since: errand.At,
				Why: string(model.Person(errand.By)) + " asked it to do this",
			})
		}
	}
	return entries
}

// cardlessObstacle says why nobody can start an issue that is work wherever its card is.
func cardlessObstacle(w *world.World, item model.Item) world.Obstacle {
	return backlog.FirstObstacle(w, item, backlog.NotOpen, backlog.Locked, backlog.Gated, backlog.TakenByPerson,
		backlog.Delivered, backlog.Labelled, backlog.Blocked, world.Untrusted, backlog.Stranded)
}

// answeredByWork reports whether a mention led to an errand that can be taken up, or has been since.
func answeredByWork(w *world.World, agent model.Member, mention model.Remark) bool {
	record := w.Record(mention.Item)
	if e := record.Errand; e == nil || e.Agent != agent.Leader || mention.At.After(e.At) {
		return false
	}
	item, known := w.Item(mention.Item)
	return !record.ChangedAt().Before(mention.At) || known && cardlessObstacle(w, item).Kind == ""
}
