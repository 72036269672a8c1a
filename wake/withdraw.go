package wake

import (
	"fmt"
	"slices"
	"time"
)

const doneStatus = "Done"

// withdrawal says how a person has taken a claimed issue back. Each sign needs
// a timestamp after the claim, so that a lagging read cannot pass for one.
func (d *decision) withdrawal(work Work, item Item) string {
	if label, ok := firstShared(item.Labels, d.Config.Backlog.ExcludeLabels); ok {
		return fmt.Sprintf("it was labelled %q", label)
	}
	if d.wasUnassigned(work, item) {
		return "it was unassigned"
	}
	card, moved := d.movedBack(work)
	switch _, opened := d.pullOf(work); {
	case !moved:
		return ""
	case !SameName(card.Status.Name, doneStatus):
		return "its card was moved back"
	case opened || len(item.Closers) > 0:
		return "" // a board's automation does that on a merge
	}
	return "its card was moved to Done"
}

// outlastUndo has a mirror written again if the undoing of the claim before it
// came late, which would otherwise pass for a person's withdrawal.
func (d *decision) outlastUndo(work Work, item Item) Work {
	if work.Mirror == nil || work.Mirror.UndoUntil.IsZero() {
		return work
	}
	mirror := *work.Mirror
	if at, unassigned := d.unassignedAt(work, item); unassigned && mirror.Assign != nil && at.Before(mirror.UndoUntil) {
		mirror.Assign = &Assignment{Login: mirror.Assign.Login}
	}
	if card, moved := d.movedBack(work); moved && !card.Archived && card.Status.ID == mirror.Move.From && card.StatusAt.Before(mirror.UndoUntil) {
		move := *mirror.Move
		move.AppliedAt, mirror.Move = time.Time{}, &move
	}
	if mirror != *work.Mirror {
		work.Mirror = &mirror
		d.putWork(work)
	}
	return work
}

func (d *decision) wasUnassigned(work Work, item Item) bool {
	_, unassigned := d.unassignedAt(work, item)
	return unassigned
}

func (d *decision) unassignedAt(work Work, item Item) (at time.Time, unassigned bool) {
	login, since := d.member(work.Claim.Agent).own, work.Claim.TakenAt
	if mirror := work.Mirror; mirror != nil && mirror.Assign != nil {
		if mirror.Assign.AppliedAt.IsZero() {
			return at, false
		}
		login, since = mirror.Assign.Login, mirror.Assign.AppliedAt
	}
	if slices.Contains(item.Assignees, login) || d.Snapshot.Items[item.Ref].readAt.Before(since) {
		return at, false
	}
	change, ok := lastChange(item, func(c Change) bool { return c.Assignee == login && login != "" })
	return change.At, ok && change.Kind == Unassigned && !change.At.Before(since.Add(-clockSlack))
}

func (d *decision) movedBack(work Work) (Card, bool) {
	if work.Mirror == nil || work.Mirror.Move == nil || work.Mirror.Move.AppliedAt.IsZero() {
		return Card{}, false
	}
	move := work.Mirror.Move
	// A machine whose clock is a little behind must not wait for a read from its future.
	since := earliest(latest(d.Began.Add(-scanMaxAge), move.AppliedAt), d.Began)
	card, ok := d.cardSince(move.Card, since)
	switch {
	case !ok || card.Status.ID == move.To && !card.Archived:
		return card, false
	case card.Archived || card.Status.ID == "":
		return card, true
	}
	column := func(id string) int {
		return slices.IndexFunc(d.board.Statuses, func(o Option) bool { return o.ID == id })
	}
	back := card.Status.ID == move.From || SameName(card.Status.Name, doneStatus) || d.board.Project == move.Project && column(card.Status.ID) < column(move.To)
	return card, back && !card.StatusAt.Before(move.AppliedAt.Add(-clockSlack))
}

// withdraw ends a claim and its turn, writes nothing back, and parks the item.
func (d *decision) withdraw(work Work, item Item, how string) {
	card, moved := d.movedBack(work)
	if work.Mirror != nil {
		left := Mirror{Left: true}
		if assign := work.Mirror.Assign; assign != nil && slices.Contains(item.Assignees, assign.Login) {
			left.Assign = assign
		}
		if !moved {
			left.Move = work.Mirror.Move
		}
		work.Mirror = left.orNil()
		d.putWork(work)
	}
	reason := "withdrawn by a person: " + how
	d.stopTurn(work.Lock(), reason)
	d.stopPublishing(work.Item)
	d.endClaim(work.Lock(), endWithdrawn, how)
	d.parkQuietly(work.Lock(), reason)
	if moved && !card.Archived {
		parked := d.work(work.Lock())
		parked.Parked.Column = card.Status.ID // the record was made just now and is not shared
	}
}
