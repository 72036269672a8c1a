package world

import (
	"fmt"
	"slices"
	"time"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/times"
)

const doneStatus = "Done"

// Withdrawal says how a person has taken a claimed issue back. Each sign needs
// a timestamp after the claim, so that a lagging read cannot pass for one.
func Withdrawal(w *World, work model.Work, item model.Item) string {
	if label, ok := ExcludedBy(w, item.Labels); ok {
		return fmt.Sprintf("it was labelled %q", label)
	}
	if WasUnassigned(w, work, item) {
		return "it was unassigned"
	}
	if person := AssignedAway(w, work, item, work.Claim.TakenAt); person != "" {
		return "it was assigned to " + string(model.Person(person))
	}
	card, moved := MovedBack(w, work)
	switch _, opened := PullOf(w, work); {
	case !moved:
		return ""
	case !prose.SameName(card.Status.Name, doneStatus):
		return "its card was moved back"
	case opened || len(item.Closers) > 0:
		return "" // a board's automation does that on a merge
	}
	return "its card was moved to Done"
}

// AssignedAway returns the person to whom a writer has assigned an agent's issue since a time.
func AssignedAway(w *World, work model.Work, item model.Item, since time.Time) model.Login {
	if work.Mirror != nil {
		since = times.Latest(since, work.Mirror.UndoUntil) // until then, an earlier claim's mirror may arrive
	}
	person, _ := list.Find(item.Assignees, func(login model.Login) bool {
		change, _ := model.LastAssignment(item, login)
		return !w.IsAgent(login) && !login.IsBot() && !work.Mirror.Assigns(login) && change.At.After(since) &&
			ActedInPerson(w, item.Ref, change.Actor, change.ID, change.At)
	})
	return person
}

// ClosedDraft returns the pull request of a claim that was closed before it was handed in, if there is no other.
func ClosedDraft(w *World, work model.Work, item model.Item) (model.Ref, bool) {
	closer, closed := list.Find(item.Closers, func(c model.Closer) bool {
		return c.State == model.Closed && c.Ref != work.Rejected && c.Ref.Repo == item.Ref.Repo &&
			model.ClearlyBefore(work.Claim.TakenAt, c.ClosedAt) && worksUnder(w, work, c.Author) &&
			inTurn(w, item.Ref, c.Author, "", c.ClosedAt) == ""
	})
	_, opened := PullOf(w, work)
	return closer.Ref, closed && !opened
}

// WasUnassigned reports whether a person has unassigned the agent since it claimed an item.
func WasUnassigned(w *World, work model.Work, item model.Item) bool {
	_, unassigned := UnassignedAt(w, work, item)
	return unassigned
}

// UnassignedAt is [WasUnassigned] with the time.
func UnassignedAt(w *World, work model.Work, item model.Item) (at time.Time, unassigned bool) {
	login, since := w.Member(work.Claim.Agent).OwnLogin, work.Claim.TakenAt
	if mirror := work.Mirror; mirror != nil && mirror.Assign != nil {
		if mirror.Assign.AppliedAt.IsZero() {
			return at, false
		}
		login, since = mirror.Assign.Login, mirror.Assign.AppliedAt
	}
	if slices.Contains(item.Assignees, login) || w.Snapshot.Items[item.Ref].ReadAt().Before(since) {
		return at, false
	}
	change, ok := model.LastChange(item, func(c model.Change) bool { return c.Assignee == login && login != "" })
	return change.At, ok && change.Kind == model.Unassigned && !model.ClearlyBefore(change.At, since)
}

// MovedBack reports whether a person has moved a claimed item's card back, to Done or off the board.
func MovedBack(w *World, work model.Work) (model.Card, bool) {
	if work.Mirror == nil || work.Mirror.Move == nil || work.Mirror.Move.AppliedAt.IsZero() {
		return model.Card{}, false
	}
	move := work.Mirror.Move
	// A machine whose clock is a little behind must not wait for a read from its future.
	since := times.Earliest(times.Latest(w.ago(ScanMaxAge), move.AppliedAt), w.Began)
	card, ok := CardSince(w, move.Card, since)
	switch {
	case !ok || card.Status.ID == move.To && !card.Archived:
		return card, false
	case card.Archived || card.Status.ID == "":
		return card, true
	}
	column := func(id string) int {
		return slices.IndexFunc(w.Board.Of(card).Statuses, func(o model.Option) bool { return o.ID == id })
	}
	back := card.Status.ID == move.From || prose.SameName(card.Status.Name, doneStatus) ||
		w.Board.Of(card).Project == move.Project && column(card.Status.ID) < column(move.To)
	return card, back && !model.ClearlyBefore(card.StatusAt, move.AppliedAt)
}
