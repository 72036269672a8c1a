package ledger

import (
	"example.com/gh-wake/wake/backlog"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/work"
	"example.com/gh-wake/wake/world"
)

// ParkForPerson ends a claim whose agent has done all that it can, and parks the item until a person
// speaks. Nobody is at fault, so a chain's task does not fail.
func ParkForPerson(l *Ledger, lock model.Lock, awaits model.WaitKind, reason string) {
	how := model.EndWaiting
	if awaits == model.WaitAnswer {
		how = model.EndAnswered
	}
	NoteAsked(l, lock)
	EndClaim(l, lock, how, string(awaits))
	setAside(l, lock, reason, model.EventAnnounced, awaits)
}

// NoteAsked marks the turn under a claim as one that has left its item to a person.
func NoteAsked(l *Ledger, lock model.Lock) {
	if work := l.Work(lock); world.InLiveTurn(l.World, work) {
		pulse := *l.PulseOf(work.Claim.Agent)
		pulse.Asked = true
		l.PutPulse(pulse)
	}
}

// handBack gives an issue that has waited for a person to its owner again, who has its
// workspace and session. If that cannot be, it is free for anybody.
func handBack(l *Ledger, lock model.Lock) {
	record := l.Work(lock)
	item, known := l.Item(lock.Item)
	if lock.Duty != model.DutyWork || item.IsPull {
		return // its owner is asked for the fix, or the review
	}
	owner, listed := l.Roster().ByName[record.Owner]
	if record.Planning.UnderWay() {
		if listed && signals.Participation(l.World, owner) == model.Active {
			claimUnder(l, record.Login, owner, model.Entry{Item: lock.Item, Kind: model.KindPlan})
		}
		return
	}
	card, onBoard := world.CardOf(l.World, lock.Item)
	free := known && !work.TakenOver(l.World, record) && backlog.FirstObstacle(l.World, item, backlog.Gated,
		backlog.Blocked).Kind == "" && (!onBoard || world.CardObstacle(l.World, card).Kind == "")
	if free && listed && signals.Participation(l.World, owner) == model.Active {
		// It may have got a pull request meanwhile.
		claimed := claimUnder(l, record.Login, owner, model.Entry{Item: lock.Item, Kind: model.KindContinue})
		if !world.InLiveTurn(l.World, claimed) {
			Deliver(l, claimed, item)
		}
		return
	}
	record.Mirror = record.Mirror.Undone()
	l.PutWork(record)
	PushMirror(l, lock)
}
