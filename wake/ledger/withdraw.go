package ledger

import (
	"slices"
	"time"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

// ReapplyMirror has a mirror written again if the undoing of the claim before it
// came late, which would otherwise pass for a person's withdrawal.
func ReapplyMirror(l *Ledger, work model.Work, item model.Item) model.Work {
	if work.Mirror == nil || work.Mirror.UndoUntil.IsZero() {
		return work
	}
	mirror := *work.Mirror
	if at, unassigned := world.UnassignedAt(l.World, work, item); unassigned && mirror.Assign != nil &&
		at.Before(mirror.UndoUntil) {
		mirror.Assign = &model.Assignment{Login: mirror.Assign.Login}
	}
	if card, moved := world.MovedBack(l.World, work); moved && !card.Archived &&
		card.Status.ID == mirror.Move.From && card.StatusAt.Before(mirror.UndoUntil) {
		mirror.Move = new(*mirror.Move)
		mirror.Move.AppliedAt = time.Time{}
	}
	if mirror != *work.Mirror {
		work.Mirror = &mirror
		l.PutWork(work)
	}
	return work
}

// TakeOver keeps agents from an item, and from its issue or pull request, for the person who gave the command.
func TakeOver(l *Ledger, ref model.Ref) {
	by := "taken over by " + string(model.Person(l.Actor()))
	pull, _ := world.PullOf(l.World, l.Record(ref))
	for _, lock := range list.With(world.RelatedLocks(l.World, ref), model.Lock{Item: pull.Ref}) {
		work := l.Work(lock)
		if lock.Item.IsZero() || lock.Duty != model.DutyWork || work.Parked != nil && work.Parked.Reason == by {
			continue
		}
		item, _ := l.Item(lock.Item)
		withdraw(l, work, item, by, by).Awaits = model.WaitTakenOver
	}
	l.Note("%s is yours, and no agent works on it; to hand it back, run: gh wake retry %[1]s", ref)
}

// YieldToRival ends a claim and its turn, as somebody else has a pull request for its issue. The issue is not parked:
// that pull request keeps it from being dealt, and it is free again if that is closed.
func YieldToRival(l *Ledger, lock model.Lock, rival model.Pull) {
	why := string(model.Person(rival.Author)) + " opened " + rival.Ref.String() + " for it"
	StopTurn(l, lock, why)
	StopPublishing(l, lock.Item)
	EndClaim(l, lock, model.EndUnclaimed, why)
}

// Withdraw ends a claim and its turn, writes nothing back, and parks the item.
func Withdraw(l *Ledger, work model.Work, item model.Item, how string) {
	withdraw(l, work, item, how, "withdrawn by a person: "+how)
}

// withdraw returns the parking, as [parkQuietly] does.
func withdraw(l *Ledger, work model.Work, item model.Item, how, reason string) *model.Parking {
	card, moved := world.MovedBack(l.World, work)
	if work.Mirror != nil {
		left := model.Mirror{Left: true}
		if assign := work.Mirror.Assign; assign != nil && slices.Contains(item.Assignees, assign.Login) {
			left.Assign = assign
		}
		if !moved {
			left.Move = work.Mirror.Move
		}
		work.Mirror = left.OrNil()
		l.PutWork(work)
	}
	StopTurn(l, work.Lock(), reason)
	StopPublishing(l, work.Item)
	EndClaim(l, work.Lock(), model.EndWithdrawn, how)
	parking := parkQuietly(l, work.Lock(), reason)
	if moved && !card.Archived {
		parking.Column = card.Status.ID
	}
	return parking
}
