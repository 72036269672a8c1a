package backlog

import (
	"cmp"
	"slices"
	"time"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

// Gated says why an issue of a chain may not be started.
func Gated(w *world.World, item model.Item) world.Obstacle {
	p, placed := world.PlaceOf(w, item.Ref)
	switch planned := beingPlanned(w, item); {
	case planned.Kind != "":
		return planned
	case !placed:
		return cmp.Or(beingBuilt(w, item), beingClosed(w, item))
	case p.Task == nil:
		return world.Because(world.ExcludedChain, "holds the tasks of %s", p)
	case p.Chain.Stage == model.StagePaused || p.Chain.Ended():
		return world.Because(world.ExcludedChain, "is a task of the chain %s, which is %s", p.Chain.Name, p.Chain.Stage)
	case p.Chain.Build != nil:
		return world.Because(world.ExcludedChain, "is a task of the chain %s, whose issues are still being made",
			p.Chain.Name)
	case p.Wave.OpenedAt.IsZero():
		return world.Because(world.ExcludedChain, "is a task of %s, which %s",
			model.Place{Chain: p.Chain, Wave: p.Wave}, p.Wave.Why)
	case p.Task.OpenedAt.IsZero():
		return world.Because(world.ExcludedChain, "is the task %s, which %s", p, p.Task.Why)
	case p.Task.Stage.Done():
		return world.Because(world.ExcludedChain, "is the task %s, which is %s", p, p.Task.Stage)
	}
	return world.Obstacle{}
}

// inChain keeps a chain's issues out of the backlog, as they are offered as tasks.
func inChain(w *world.World, item model.Item) world.Obstacle {
	if found := Gated(w, item); found.Kind != "" {
		return found
	}
	if p, is := world.TaskOf(w, item.Ref); is {
		return cmp.Or(TaskObstacle(w, item),
			world.Because(world.ExcludedChain, "is the task %s, for %s", p, p.Task.Takers()))
	}
	return world.Obstacle{}
}

// TaskObstacle says why nobody can start a chain's task.
func TaskObstacle(w *world.World, item model.Item) world.Obstacle {
	delivered := Delivered
	if LeftAsDraft(w, w.Record(item.Ref)) {
		delivered = NotOpen // the next attempt goes on with the draft
	}
	if p, is := world.TaskOf(w, item.Ref); is && p.Task.Attempts > 0 {
		item.Assignees = assignedSinceReopening(item) // the others are left from the claim that closed it
	}
	return FirstObstacle(w, item, NotOpen, Gated, Locked, TakenByPerson, delivered, Labelled, Blocked, world.Untrusted)
}

func assignedSinceReopening(item model.Item) []model.Login {
	reopening, reopened := model.ReopenedSince(item, time.Time{})
	return list.Without(item.Assignees, func(login model.Login) bool {
		assignment, _ := model.LastAssignment(item, login)
		return reopened && !assignment.At.After(reopening.At)
	})
}

// LeftAsDraft reports whether an attempt at a task has left a draft, with which the next one goes on.
func LeftAsDraft(w *world.World, work model.Work) bool {
	if _, is := world.TaskOf(w, work.Item); !is || !work.Pull.IsZero() {
		return false
	}
	pull, opened := world.PullOf(w, work)
	return opened && pull.Draft
}

// beingBuilt keeps an issue out of the backlog between its making and its receipt.
func beingBuilt(w *world.World, item model.Item) world.Obstacle {
	for _, chain := range w.Chains() {
		if b := chain.Build; b != nil && !chain.Ended() && slices.Contains(b.Logins, item.Author) &&
			!model.ClearlyBefore(item.CreatedAt, chain.StartedAt) && item.CreatedAt.Before(b.Until) {
			return world.Because(world.ExcludedChain, "may be part of the chain %s, whose issues are being made",
				chain.Name)
		}
	}
	return world.Obstacle{}
}

// beingClosed keeps a finished chain's issue out of the backlog. It is closed only after the chain has ended, and a
// read that lags shows it as open for longer still.
func beingClosed(w *world.World, item model.Item) world.Obstacle {
	p, closed := world.ClosedByChain(w, item.Ref)
	if !closed {
		return world.Obstacle{}
	}
	if _, reopened := model.ReopenedSince(item, p.Node().Since.Add(-model.ClockSlack)); reopened {
		return world.Obstacle{}
	}
	return world.Because(world.ExcludedChain, "belongs to %s, which is complete, and was not reopened since", p)
}
