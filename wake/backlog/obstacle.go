package backlog

import (
	"cmp"
	"slices"
	"time"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/world"
)

// An item whose claim ended on its pull request is not offered again for this
// long, because GitHub's reads lag.
const DeliveryGrace = 10 * time.Minute

// Check says why an item cannot be picked up, in one respect.
type Check func(*world.World, model.Item) world.Obstacle

// FirstObstacle returns what the first check to object has found.
func FirstObstacle(w *world.World, item model.Item, checks ...Check) world.Obstacle {
	for _, check := range checks {
		if found := check(w, item); found.Kind != "" {
			return found
		}
	}
	return world.Obstacle{}
}

// Obstacle says why nobody can pick an item from the backlog.
func Obstacle(w *world.World, item model.Item) world.Obstacle {
	return world.Remember(world.MemoOf[map[model.Ref]world.Obstacle](w), item.Ref, func() world.Obstacle {
		return FirstObstacle(w, item, NotOpen, Locked, inChain, offBoard, TakenByPerson, Delivered, Labelled,
			unlabelled, Blocked, world.Untrusted, Stranded, onErrand, onlyTalk, stillWritten)
	})
}

// NotOpen objects to an item that is closed, missing or too private to be named.
func NotOpen(w *world.World, item model.Item) world.Obstacle {
	switch {
	case item.State == model.Missing:
		return world.Because(world.ExcludedUnreadable, "does not exist, or is hidden from this token")
	case world.TooPrivate(w, item.Private):
		return world.Because(world.ExcludedPrivate, "is private, and the state branch is public")
	case item.State == model.Merged:
		return world.Because(world.ExcludedClosed, "has landed")
	case item.State != model.Open:
		return world.Because(world.ExcludedClosed, "is closed")
	}
	return world.Obstacle{}
}

// Locked objects to an item that is claimed or parked.
func Locked(w *world.World, item model.Item) world.Obstacle {
	return cmp.Or(LockObstacle(w, model.Lock{Item: item.Ref}, ""), beingFiled(w, item))
}

// LockObstacle says why an agent cannot have a lock.
func LockObstacle(w *world.World, lock model.Lock, agent model.Name) world.Obstacle {
	switch work, running := w.State.Work[lock], world.Records(w).Turns[lock]; {
	case work.Claim != nil && work.Claim.Agent != agent:
		return world.Because(world.ExcludedClaimed, "is claimed by %s", work.Claim.Agent)
	case work.Parked != nil && work.Parked.Awaits == model.WaitTakenOver:
		return world.Because(world.ExcludedTakenOver, "was %s; to hand it back, run: gh wake retry %s",
			work.Parked.Reason, lock.Item)
	case work.Parked != nil && work.Parked.Awaits == model.WaitCircle:
		return world.Because(world.ExcludedWaiting, "waits for a person: %s; remove one of those blockers",
			work.Parked.Reason)
	case work.Parked != nil && work.Parked.Awaits != "":
		return world.Because(world.ExcludedWaiting, "waits for a person: %s; comment on it, or run: %s",
			work.Parked.Reason, model.ParkingWait(work).Cure)
	case work.Parked != nil:
		return world.Because(world.ExcludedParked, "is parked: %s; comment on it, or run: gh wake retry %s",
			work.Parked.Reason, lock.Item)
	case running != "" && running != agent:
		return world.Because(world.ExcludedClaimed, "is free only once the turn of %s on it has ended", running)
	case work.Escalation.Waits() && (agent == "" || w.Member(agent).Leader != work.Escalation.To):
		return world.Because(world.ExcludedEscalated, "is kept for %s: %s", work.Escalation.To, work.Escalation)
	case slices.ContainsFunc(w.State.Damaged, func(damage model.Damage) bool { return damage.Lock == lock }):
		return world.Because(world.ExcludedUnreadable,
			"has a corrupt record on the state branch; to clear it, run: gh wake unclaim %s", lock.Item)
	}
	return world.TakenElsewhere(w, lock)
}

func offBoard(w *world.World, item model.Item) world.Obstacle {
	card, ok := world.CardOf(w, item.Ref)
	switch {
	case item.IsPull:
		return world.Because(world.ExcludedPull,
			"is a pull request that has no fix, review or reply waiting for this agent")
	case w.Board == nil:
		return world.Because(world.ExcludedUnreadable, "cannot be judged, as the backlog is unreadable")
	case !ok:
		return world.Because(world.ExcludedElsewhere, "is not in the current release")
	}
	return world.CardObstacle(w, card)
}

// TakenByPerson objects to an item with an assignee that no claim has added.
func TakenByPerson(w *world.World, item model.Item) world.Obstacle {
	mirror := w.Record(item.Ref).Mirror
	for _, login := range item.Assignees {
		if !mirror.Assigns(login) {
			return world.Because(world.ExcludedAssigned, "is assigned to %s", login)
		}
	}
	return world.Obstacle{}
}

// Delivered objects to an issue that has a pull request.
func Delivered(w *world.World, item model.Item) world.Obstacle {
	work := w.Record(item.Ref)
	if !work.Pull.IsZero() {
		return world.Because(world.ExcludedDelivered, "has the pull request %s", work.Pull)
	}
	if world.Publishing(w, item.Ref) {
		return world.Because(world.ExcludedDelivered, "has a pull request on its way to GitHub")
	}
	if !work.DeliveredAt.IsZero() && w.Age(work.DeliveredAt) < DeliveryGrace {
		return world.Because(world.ExcludedDelivered, "has just had a pull request, "+
			"and is not offered again %s", times.Until(work.DeliveredAt.Add(DeliveryGrace)))
	}
	if _, known := w.Pulls(item.Ref.Repo); !known {
		return world.Because(world.ExcludedUnreadable, "cannot be judged, as the open pull requests are unreadable")
	}
	for _, pull := range world.PullsNear(w, work) {
		// The list may know of a link before the issue does, and of one by branch. Only a writer can start Copilot.
		if world.Linked(w, pull, work) || slices.Contains(pull.Closes, item.Ref) &&
			(pull.Author == model.Copilot || world.MayBeWriter(w, item.Ref.Repo, pull.Author)) {
			return world.Because(world.ExcludedDelivered, "has the open pull request %s", pull.Ref)
		}
	}
	for _, closer := range item.Closers {
		_, byAgent := w.Roster().ByLogin[closer.Author]
		switch {
		case closer.State == model.Open && world.MayBeWriter(w, item.Ref.Repo, closer.Author):
			return world.Because(world.ExcludedDelivered, "has the open pull request %s",
				world.NameKin(w, item, closer.Ref))
		case closer.State == model.Merged && byAgent &&
			!world.Touched(w, item.Ref, model.Moment{At: closer.ClosedAt.Add(-model.ClockSlack), Blind: true}):
			return world.Because(world.ExcludedDelivered, "stayed open after %s was merged, and waits for a person",
				world.NameKin(w, item, closer.Ref))
		}
	}
	return world.Obstacle{}
}

// Labelled objects to an item that an excluded label or its title marks as no work.
func Labelled(w *world.World, item model.Item) world.Obstacle {
	if label, ok := world.ExcludedBy(w, item.Labels); ok {
		return world.Because(world.ExcludedLabel, "has the excluded label %q", label)
	}
	return dashboard(w, item)
}

// Blocked objects to an issue with an open sub-issue, a blocker that it cannot stand on yet, or a parent that is ruled
// out.
func Blocked(w *world.World, item model.Item) world.Obstacle {
	switch _, found := Supports(w, item); {
	case found.Kind != "":
		return found
	case item.HiddenBlockers:
		return world.Because(world.ExcludedBlocked, "has a blocker that this token cannot read")
	case item.OpenSubIssues > 0:
		return world.Because(world.ExcludedSubIssues, "has %s", prose.Plural(item.OpenSubIssues, "open sub-issue"))
	}
	return world.ParentRuledOut(w, item)
}

// openedAfter reports whether an issue is newer than a moment. Within the same second, only its opening's id tells.
func openedAfter(w *world.World, moment model.Moment, item model.Item) bool {
	if model.ClearlyBefore(item.CreatedAt, moment.At) {
		return false
	}
	opening, _ := list.Find(w.Thread(item.Ref), func(r model.Remark) bool { return r.Kind == model.Opening })
	return moment.Precedes(opening.ID, item.CreatedAt)
}

// beingFiled keeps an issue that an agent may have opened out of every queue, until a receipt sets it aside.
func beingFiled(w *world.World, item model.Item) world.Obstacle {
	if !w.Record(item.Ref).Opened &&
		world.WaitsInOutbox(w, func(write model.Write, issue model.NewIssue) bool {
			return write.Item.Repo == item.Ref.Repo && prose.OneLine(item.Title) == issue.Title &&
				!model.ClearlyBefore(item.CreatedAt, write.At)
		}) {
		return world.Because(world.ExcludedWaiting, "was just filed by an agent, and no person has vouched for it")
	}
	for _, work := range world.Records(w).Unconfined {
		if span, _ := work.LastSpan(); world.NeedsVouching(w, work, item.Author, "") &&
			openedAfter(w, span.Start, item) {
			return world.Because(world.ExcludedWaiting,
				"was opened during the turn of %s, perhaps by that agent", span.Agent)
		}
	}
	return world.Obstacle{}
}
