package work

import (
	"slices"
	"time"

	"example.com/gh-wake/wake/backlog"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/world"
)

var continueKind = kind{name: model.KindContinue, find: continuations, action: "continue %s and open a pull request"}

func continuations(w *world.World, agent model.Member) (entries []model.Entry) {
	for _, work := range world.ClaimsOf(w, agent.Name) {
		if !work.Claim.Kind.OpensPull() || world.Publishing(w, work.Item) ||
			world.TakenElsewhere(w, work.Lock()).Kind != "" {
			continue
		}
		item, ok := passing(w, work.Item, backlog.NotOpen, backlog.Gated, backlog.Labelled, backlog.Blocked)
		if !ok || world.WasUnassigned(w, work, item) || !world.StillTrusted(w, agent, item) {
			continue
		}
		if pull, opened := world.PullOf(w, work); !opened || pull.Draft {
			entries = append(entries, entryFor(item, model.KindContinue, "it holds the claim", time.Time{}))
		}
	}
	entries = append(entries, escalated(w, agent)...)
	for _, ref := range world.Assigned(w, agent) {
		item, ok := passing(w, ref, backlog.NotOpen, backlog.Locked, backlog.Gated, backlog.Delivered,
			backlog.Labelled, backlog.Blocked, backlog.Stranded, notDue)
		if !ok {
			continue
		} else if _, byWriter := world.Assignment(w, agent, item); byWriter {
			entries = append(entries, entryFor(item, model.KindContinue, "it is the assignee", time.Time{}))
		}
	}
	return withErrands(w, agent, entries)
}

// notDue objects to an assigned issue whose card is neither in a ready column nor in a working one.
func notDue(w *world.World, item model.Item) world.Obstacle {
	card, onBoard := world.CardOf(w, item.Ref)
	working := slices.ContainsFunc(w.Config.Backlog.WorkingStatus, func(name string) bool {
		return prose.SameName(name, card.Status.Name)
	})
	switch {
	case w.Board == nil:
		return world.Because(world.ExcludedUnreadable, "cannot be judged, as the backlog is unreadable")
	case !onBoard || !card.Archived && (working || card.Status.ID == ""):
		return world.Obstacle{}
	}
	return world.CardObstacle(w, card)
}

// assignable lists the work that an assignment can deliver: issues on which nothing has begun.
func assignable(w *world.World, agent model.Member) []model.Entry {
	return list.Without(append(continuations(w, agent), Tasks(w, agent)...), func(e model.Entry) bool {
		_, begun := world.PullOf(w, w.Work(e.Lock()))
		item, _ := w.Item(e.Item)
		return begun || !canStart(w, agent, item)
	})
}

// canStart keeps Copilot, which starts only from the base, from what must stand on another pull request.
func canStart(w *world.World, agent model.Member, item model.Item) bool {
	if !agent.HostedBy(model.HostedCopilot) {
		return true
	}
	supports, _ := backlog.Supports(w, item)
	return len(supports) == 0
}
