package turns

import (
	"slices"

	"example.com/gh-wake/wake/chain"
	"example.com/gh-wake/wake/handover"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/publish"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/work"
	"example.com/gh-wake/wake/world"
)

// SettleWork brings one item's record up to date with GitHub and the clock.
func SettleWork(l *ledger.Ledger, lock model.Lock) {
	publish.SettleQuestions(l, lock)
	work := forgetAnswered(l, l.Work(lock))
	item, ok := world.ItemOf(l.World, work)
	switch {
	case !ok:
	case item.State == model.Missing && lock.Item.Repo != l.Home:
		// Another token may well see it.
	case item.State != model.Open:
		settleClosed(l, work, item)
	case work.Claim != nil:
		settleClaim(l, work, item)
		if ended := l.Work(lock); ended.Claim == nil {
			ledger.SettleDelivery(l, ended, item)
		}
		if !isStarting(l.World, l.Work(lock)) {
			ledger.PushMirror(l, lock)
		}
	default:
		if work.Parked != nil {
			world.Elsewhere(l.World, lock) // what is not read is not renewed
			ledger.SettleParking(l, work)
		}
		ledger.SettleReopened(l, l.Work(lock))
		ledger.SettleEscalation(l, l.Work(lock))
		ledger.SettleDelivery(l, l.Work(lock), item)
		ledger.PushMirror(l, lock)
	}
}

// isStarting reports whether the receipts of a claim's mirror may still be on their way, with that of its turn's start.
// To write it again then might undo what a person has done since. Copilot's turn starts only by its mirror.
func isStarting(w *world.World, work model.Work) bool {
	return world.InLiveTurn(w, work) && w.PulseOf(work.Claim.Agent).StartedAt.IsZero() &&
		!work.Mirror.Assigns(model.Copilot)
}

// forgetAnswered drops the kept mentions that their agents have answered, while the feed still shows that.
func forgetAnswered(l *ledger.Ledger, record model.Work) model.Work {
	owed := list.Only(record.Owed, func(m model.Mention) bool { return work.StillOwed(l.World, record.Item, m) })
	if len(owed) < len(record.Owed) {
		record.Owed = owed
		l.PutWork(record)
	}
	return record
}

func settleClosed(l *ledger.Ledger, work model.Work, item model.Item) {
	if world.InLiveTurn(l.World, work) {
		// The agent may have closed it itself, and be about to finish.
		if item.NotPlanned || item.State == model.Missing {
			ledger.StopTurn(l, work.Lock(), "its item was closed")
		}
		return
	} else if work.Duty == model.DutyWork && !ledger.CloseCarried(l, work) {
		return
	}
	if item.State == model.Merged && work.Duty == model.DutyWork && work.Owner != "" {
		l.Log(model.Event{Type: model.EventLanded, Agent: work.Owner, Item: work.Item})
	}
	ledger.EndForClosed(l, work, item)
	ledger.NoteUnpublished(l, work, item)
	l.Changed = l.Changed || work.Parked != nil
	delete(l.State.Work, work.Lock())
	l.Forget()
}

func settleClaim(l *ledger.Ledger, record model.Work, item model.Item) {
	lock, claim := record.Lock(), record.Claim
	// This team has not renewed the claim that it shares, or could never write it.
	if other, _ := world.Elsewhere(l.World, lock); other.Number == lock.Item.Number && !other.Parked {
		why := "it " + world.TakenElsewhere(l.World, lock).Why
		ledger.StopTurn(l, lock, why)
		ledger.StopPublishing(l, lock.Item)
		ledger.EndClaim(l, lock, model.EndStale, why)
		return
	}
	if claim.Kind.OpensPull() {
		record = ledger.ReapplyMirror(l, record, item)
		if how := world.Withdrawal(l.World, record, item); how != "" {
			ledger.Withdraw(l, record, item, how)
			return
		}
		if _, opened := world.PullOf(l.World, record); !opened {
			if rivals := world.RivalPulls(l.World, record); len(rivals) > 0 {
				ledger.YieldToRival(l, lock, rivals[0])
				return
			}
		}
	}
	if pull, open := l.OpenPull(record.Item); open && claim.Kind == model.KindFix {
		if why := world.Cancelled(l.World, pull); why.Text != "" {
			ledger.StopTurn(l, lock, why.Text)
		}
	}
	if _, known := l.Pulls(record.Item.Repo); !known || world.InLiveTurn(l.World, record) {
		return
	}
	switch draft, closed := world.ClosedDraft(l.World, record, item); {
	case claim.Kind.OpensPull() && ledger.Deliver(l, record, item):
	case claim.Kind.OpensPull() && closed:
		ledger.StopPublishing(l, record.Item)
		ledger.Reject(l, record, draft)
	case world.Publishing(l.World, record.Item), !world.Traced(l.World, claim.Agent):
	case !claim.Kind.OpensPull() && !slices.ContainsFunc(work.Duties(l.World, l.Member(claim.Agent)),
		func(e model.Entry) bool { return e.Lock() == lock }):
		if l.AllRead(lock.Item.Repo) {
			ledger.EndClaim(l, lock, model.EndDone, "")
		}
	case stale(l.World, record):
		why := "no activity for " + times.Short(l.Config.Windows.Stale)
		if chain.StaleTask(l, record, "it showed "+why) {
			return
		}
		if ledger.EndClaim(l, lock, model.EndStale, why); lock.Duty == model.DutyWork {
			handover.Write(l, model.Handoff{Agent: claim.Agent, Cause: model.SunsetStale, Why: "it showed " + why},
				lock.Item)
		}
	}
}

// stale reports whether a claim's agent has shown no activity for too long.
func stale(w *world.World, work model.Work) bool {
	if _, running := signals.RunningTurn(w, work.Claim.Agent); running {
		return false
	}
	return w.Age(world.RenewedAt(w, work)) > w.Config.Windows.Stale
}

// ParkSpentFixes parks the pull requests that still need a fix after their last round.
func ParkSpentFixes(l *ledger.Ledger) {
	pulls, _ := world.AllPulls(l.World)
	for _, pull := range pulls {
		// A failed read may hide the word from a person that resets the rounds.
		if reason := work.OutOfRounds(l.World, pull); reason != "" && l.Record(pull.Ref).Parked == nil &&
			work.NeedsFix(l.World, pull) && l.AllRead(pull.Ref.Repo) {
			l.PullsSince(pull.Ref.Repo, l.Began) // an earlier read may lack the last round's push
			ledger.GiveUp(l, model.Lock{Item: pull.Ref}, reason)
		}
	}
}
