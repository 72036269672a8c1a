package ledger

import (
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

func parkQuietly(l *Ledger, lock model.Lock, reason string) {
	EndClaim(l, lock, model.EndParked, "")
	work := l.Work(lock)
	work.Parked = &model.Parking{Reason: prose.Scrub(reason), Since: world.MomentAt(l.World, l.Now, lock.Item)}
	l.PutWork(work)
	l.Log(model.Event{Type: model.EventParked, Agent: work.Owner, Item: work.Item, Detail: work.Parked.Reason})
}

// Unpark frees a parked item, and starts its counts afresh.
func Unpark(l *Ledger, lock model.Lock, why string) {
	work := l.Work(lock)
	goesOn := work.Parked != nil &&
		(work.Parked.Awaits == model.WaitQuestion || work.Parked.Awaits == model.WaitProtected)
	work.Parked, work.Counts, work.Declines = nil, model.Counts{}, nil
	l.PutWork(work)
	l.Log(model.Event{Type: model.EventUnparked, Item: work.Item, Detail: why})
	if goesOn {
		handBack(l, lock)
	}
}

// SettleParking unparks an item that a writer has touched since.
func SettleParking(l *Ledger, work model.Work) {
	card, _ := world.CardOf(l.World, work.Item)
	movedOn := work.Parked.Column != "" && card.Status.ID != work.Parked.Column && l.Board.Ready[card.Status.ID] &&
		!model.ClearlyBefore(card.StatusAt, work.Parked.Since.At)
	if movedOn || world.Touched(l.World, work.Item, work.Parked.Since) {
		Unpark(l, work.Lock(), "a writer touched it")
	}
}
