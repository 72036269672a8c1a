package wake

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// An item whose claim ended on its pull request is not offered again for this
// long, because GitHub's reads lag.
const deliveryGrace = 10 * time.Minute

// Exclusion is a kind of reason why an item cannot be picked up.
type Exclusion string

// The exclusions.
const (
	ExcludedDraft       Exclusion = "draft"
	ExcludedPull        Exclusion = "pull request"
	ExcludedRedacted    Exclusion = "redacted"
	ExcludedPrivate     Exclusion = "private"
	ExcludedClosed      Exclusion = "closed"
	ExcludedArchived    Exclusion = "archived"
	ExcludedElsewhere   Exclusion = "not in the release"
	ExcludedStatus      Exclusion = "not ready"
	ExcludedClaimed     Exclusion = "claimed"
	ExcludedParked      Exclusion = "parked"
	ExcludedWaiting     Exclusion = "waits for a person"
	ExcludedAssigned    Exclusion = "assigned"
	ExcludedDelivered   Exclusion = "has a pull request"
	ExcludedLabel       Exclusion = "excluded label"
	ExcludedBlocked     Exclusion = "blocked"
	ExcludedSubIssues   Exclusion = "open sub-issues"
	ExcludedUntrusted   Exclusion = "by a stranger"
	ExcludedChain       Exclusion = "in a chain"
	ExcludedUnreadable  Exclusion = "unreadable"
	excludedOtherLabels Exclusion = "not for this agent"
)

// obstacle says why an item cannot be picked up. The zero value is none.
type obstacle struct {
	Kind Exclusion
	Why  string // continues a sentence that starts with the item
}

func because(kind Exclusion, format string, args ...any) obstacle {
	if len(args) == 0 {
		return obstacle{kind, format}
	}
	return obstacle{kind, fmt.Sprintf(format, args...)}
}

func firstObstacle(item Item, checks ...func(Item) obstacle) obstacle {
	for _, check := range checks {
		if found := check(item); found.Kind != "" {
			return found
		}
	}
	return obstacle{}
}

// cardObstacle judges by the scan alone.
func (d *decision) cardObstacle(card Card) obstacle {
	switch {
	case card.Type == CardDraft:
		return because(ExcludedDraft, "is a draft")
	case card.Type == CardPull:
		return because(ExcludedPull, "is a pull request")
	case card.Type != CardIssue:
		return because(ExcludedRedacted, "is hidden from this token")
	case d.tooPrivate(card.Private):
		return because(ExcludedPrivate, "is private, and the state branch is public")
	case !card.Open:
		return because(ExcludedClosed, "is closed")
	case card.Archived:
		return because(ExcludedArchived, "is archived on the board")
	}
	status := card.Status.ID
	if mirror := d.state.Work[Lock{Item: card.Item}].Mirror; mirror != nil && mirror.Move != nil && mirror.Move.Card == card.ID && mirror.Move.To == status {
		status = mirror.Move.From // a mirror blocks nothing
	}
	switch {
	case len(d.board.Statuses) == 0 || d.board.ready[status]:
		return obstacle{}
	case status == "":
		return because(ExcludedStatus, "has no Status")
	case d.boardIsSecret():
		return because(ExcludedStatus, "has a Status that is not among backlog.statuses")
	}
	return because(ExcludedStatus, "has the Status %q, which is not among backlog.statuses", card.Status.Name)
}

// backlogObstacle says why nobody can pick an item from the backlog.
func (d *decision) backlogObstacle(item Item) obstacle {
	return remember(&d.memo.obstacles, item.Ref, func() obstacle {
		return firstObstacle(item, d.notOpen, d.locked, d.inChain, d.offBoard, d.takenByPerson, d.delivered, d.labelled, d.blocked, d.untrusted)
	})
}

func (d *decision) notOpen(item Item) obstacle {
	switch {
	case item.State == Missing:
		return because(ExcludedUnreadable, "does not exist, or is hidden from this token")
	case d.tooPrivate(item.Private):
		return because(ExcludedPrivate, "is private, and the state branch is public")
	case item.State == Merged:
		return because(ExcludedClosed, "is merged")
	case item.State != Open:
		return because(ExcludedClosed, "is closed")
	}
	return obstacle{}
}

func (d *decision) locked(item Item) obstacle {
	return cmp.Or(d.lockObstacle(Lock{Item: item.Ref}, ""), d.beingFiled(item))
}

// lockObstacle says why an agent cannot have a lock.
func (d *decision) lockObstacle(lock Lock, agent Name) obstacle {
	switch work := d.state.Work[lock]; {
	case work.Claim != nil && work.Claim.Agent != agent:
		return because(ExcludedClaimed, "is claimed by %s", work.Claim.Agent)
	case work.Parked != nil && work.Parked.Awaits != "":
		return because(ExcludedWaiting, "waits for a person: %s; comment on it, or run: %s", work.Parked.Reason, parkingWait(work).Cure)
	case work.Parked != nil:
		return because(ExcludedParked, "is parked: %s; comment on it, or run: gh wake retry %s", work.Parked.Reason, lock.Item)
	case slices.ContainsFunc(d.state.Damaged, func(damage Damage) bool { return damage.Lock == lock }):
		return because(ExcludedUnreadable, "has a corrupt record on the state branch; to clear it, run: gh wake unclaim %s", lock.Item)
	}
	return obstacle{}
}

func (d *decision) offBoard(item Item) obstacle {
	card, ok := d.cardOf(item.Ref)
	switch {
	case item.IsPull:
		return because(ExcludedPull, "is a pull request that has no fix, review or reply waiting for this agent")
	case d.board == nil:
		return because(ExcludedUnreadable, "cannot be judged, as the backlog is unreadable")
	case !ok:
		return because(ExcludedElsewhere, "is not in the current release")
	}
	return d.cardObstacle(card)
}

func (d *decision) takenByPerson(item Item) obstacle {
	mirror := d.state.Work[Lock{Item: item.Ref}].Mirror
	for _, login := range item.Assignees {
		if !mirror.assigns(login) {
			return because(ExcludedAssigned, "is assigned to %s", login)
		}
	}
	return obstacle{}
}

func (d *decision) delivered(item Item) obstacle {
	work := d.work(Lock{Item: item.Ref})
	if !work.Pull.IsZero() {
		return because(ExcludedDelivered, "has the pull request %s", work.Pull)
	}
	if d.publishing(item.Ref) {
		return because(ExcludedDelivered, "has a pull request on its way to GitHub")
	}
	if !work.DeliveredAt.IsZero() && d.age(work.DeliveredAt) < deliveryGrace {
		return because(ExcludedDelivered, "has just had a pull request, and is not offered again before %s", stamp(work.DeliveredAt.Add(deliveryGrace)))
	}
	if _, known := d.pulls(item.Ref.Repo); !known {
		return because(ExcludedUnreadable, "cannot be judged, as the open pull requests are unreadable")
	}
	for _, pull := range d.pullsNear(work) {
		// The list may know of a link before the issue does, and of one by branch. Only a writer can start Copilot.
		if d.linked(pull, work) || slices.Contains(pull.Closes, item.Ref) && (pull.Author == Copilot || d.mayBeWriter(item.Ref.Repo, pull.Author)) {
			return because(ExcludedDelivered, "has the open pull request %s", pull.Ref)
		}
	}
	for _, closer := range item.Closers {
		_, byAgent := d.roster().byLogin[closer.Author]
		switch {
		case closer.State == Open && d.mayBeWriter(item.Ref.Repo, closer.Author):
			return because(ExcludedDelivered, "has the open pull request %s", d.nameKin(item, closer.Ref))
		case closer.State == Merged && byAgent && !d.touched(item.Ref, Moment{At: closer.ClosedAt.Add(-clockSlack), Blind: true}):
			return because(ExcludedDelivered, "stayed open after %s was merged, and waits for a person", d.nameKin(item, closer.Ref))
		}
	}
	return obstacle{}
}

// secretKin reports whether naming a related item would reveal a private repository.
func (d *decision) secretKin(item Item, kin Ref) bool {
	return d.tooPrivate(slices.Contains(item.PrivateKin, kin))
}

func (d *decision) nameKin(item Item, kin Ref) string {
	if d.secretKin(item, kin) {
		return "(in a private repository)"
	}
	return kin.String()
}

func (d *decision) labelled(item Item) obstacle {
	if label, ok := firstShared(item.Labels, d.Config.Backlog.ExcludeLabels); ok {
		return because(ExcludedLabel, "has the excluded label %q", label)
	}
	return obstacle{}
}

func (d *decision) blocked(item Item) obstacle {
	switch {
	case len(item.Blockers) > 0:
		return because(ExcludedBlocked, "is blocked by %s", d.nameKin(item, item.Blockers[0]))
	case item.HiddenBlockers:
		return because(ExcludedBlocked, "has a blocker that this token cannot read")
	case item.OpenSubIssues > 0:
		return because(ExcludedSubIssues, "has %s", plural(item.OpenSubIssues, "open sub-issue"))
	case item.BlockedParent.IsZero():
		return obstacle{}
	}
	parent, ok := d.item(item.BlockedParent)
	if !ok || parent.State == Missing || parent.HiddenBlockers || len(parent.Blockers) > 0 {
		return because(ExcludedBlocked, "waits for a blocker of its parent %s", d.nameKin(item, item.BlockedParent))
	}
	return obstacle{}
}
