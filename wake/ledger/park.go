package ledger

import (
	"strings"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/world"
)

// Park sets an item aside until a person looks at it, and says so in a comment.
func Park(l *Ledger, lock model.Lock, reason string) {
	parkQuietly(l, lock, reason)
	Announce(l, model.Notice{
		Kind: model.WaitParked, Item: lock.Item, Agent: l.Work(lock).Owner, Why: prose.Scrub(reason),
	})
}

// parkQuietly posts no comment. Its caller may still add to the parking, which nothing shares yet.
func parkQuietly(l *Ledger, lock model.Lock, reason string) *model.Parking {
	EndClaim(l, lock, model.EndParked, "")
	return setAside(l, lock, reason, model.EventParked, "")
}

// setAside stores a parking, and logs it as an event of that type.
func setAside(l *Ledger, lock model.Lock, reason string, event model.EventType, awaits model.WaitKind) *model.Parking {
	work := l.Work(lock)
	work.Parked = &model.Parking{
		Reason: prose.Scrub(reason), Since: world.MomentAt(l.World, l.Now, lock.Item), Awaits: awaits,
	}
	l.PutWork(work)
	l.Log(model.Event{
		Type: event, Agent: work.Owner, Item: lock.Item, Outcome: string(awaits), Detail: work.Parked.Reason,
	})
	return work.Parked
}

// Unpark frees a parked item, and starts its counts afresh.
func Unpark(l *Ledger, lock model.Lock, why string) {
	work := l.Work(lock)
	goesOn := work.Awaits(model.WaitQuestion) || work.Awaits(model.WaitProtected)
	work.Parked, work.Counts, work.Declines, work.WasParked = nil, model.Counts{}, nil, ""
	if !goesOn {
		work.Escalation = nil
	}
	l.PutWork(work)
	l.Log(model.Event{Type: model.EventUnparked, Item: work.Item, Detail: why})
	if goesOn {
		handBack(l, lock)
	}
}

// SettleParking unparks an item that a writer has touched since.
func SettleParking(l *Ledger, work model.Work) {
	// A person who has taken it over touches it all the time.
	if work.Parked.Awaits == model.WaitTakenOver || world.InUnfinishedPlan(l.World, work) {
		return
	}
	card, _ := world.CardOf(l.World, work.Item)
	movedOn := work.Parked.Column != "" && card.Status.ID != work.Parked.Column &&
		l.Board.Ready(card, card.Status.ID) && !model.ClearlyBefore(card.StatusAt, work.Parked.Since.At)
	if !movedOn && !world.Touched(l.World, work.Item, work.Parked.Since) && !world.Answered(l.World, work) {
		return
	}
	Unpark(l, work.Lock(), "a writer touched it")
	if freed := l.Work(work.Lock()); work.Parked.Awaits == "" && !movedOn {
		freed.WasParked = work.Parked.Reason
		l.PutWork(freed)
	}
}

// ParkAgain ends the matter after one turn where a writer's touch has turned out to ask for nothing. They know
// that it was parked, so no second comment says it.
func ParkAgain(l *Ledger, lock model.Lock) {
	const again = "; a writer touched it, and one more turn came to nothing"
	parkQuietly(l, lock, strings.TrimSuffix(l.Work(lock).WasParked, again)+again)
}
