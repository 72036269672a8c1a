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
	item, ok := passing(w, red.Issue, backlog.NotOpen, backlog.Locked, backlog.Delivered, backlog.TakenByPerson,
		backlog.Labelled)
	if !ok {
		return nil
	}
	// A base that has moved may be mended, and is looked at again first.
	if base, known := evidence.Health(w, w.Home, evidence.BaseOf(w)); !known || base.Commit != red.Commit {
		return nil
	}
	return []model.Entry{entryFor(item, model.KindRepair, "the base is red: "+red.Why(), red.Since)}
}
