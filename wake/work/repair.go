package work

import (
	"example.com/gh-wake/wake/backlog"
	"example.com/gh-wake/wake/evidence"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

var repairKind = kind{
	name: model.KindRepair, find: baseRepairs, action: "mend the base as %s says, and open a pull request",
}

// baseRepairs offers the repair of a red base to every agent, as nothing else can be proven before it.
func baseRepairs(w *world.World, _ model.Member) []model.Entry {
	red := w.State.Proofs.Red
	if red == nil || red.Issue.IsZero() || red.Culprit != nil || w.Record(red.Issue).Claim != nil {
		return nil
	}
	item, known := w.Item(red.Issue)
	if !known || backlog.FirstObstacle(w, item, backlog.NotOpen, backlog.Locked, backlog.Delivered,
		backlog.TakenByPerson, backlog.Labelled).Kind != "" {
		return nil
	}
	// A base that has moved may be mended, and is looked at again first.
	if base, known := evidence.Health(w, w.Home, evidence.BaseOf(w)); !known || base.Commit != red.Commit {
		return nil
	}
	return []model.Entry{{
		Item: item.Ref, Kind: model.KindRepair, Title: item.Title, Why: "the base is red: " + red.Why(),
		Since: red.Since,
	}}
}
