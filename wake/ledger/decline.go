package ledger

import (
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/world"
)

// Decline frees the item for others, and keeps it from the agent until it changes.
func Decline(l *Ledger, pulse model.Pulse, receipt model.Receipt) {
	lock := pulse.Claimed.Lock()
	work, tracked := l.State.Work[lock]
	if !tracked {
		return
	}
	putDecline(l, lock, model.Decline{
		Agent: pulse.Agent, Kind: pulse.Claimed.Kind, Reason: prose.Scrub(receipt.Detail),
		Since: world.MomentAt(l.World, pulse.TakenAt, lock.Item), Mute: receipt.Mute,
	})
	if work.Claim != nil && work.Claim.Agent == pulse.Agent {
		EndClaim(l, lock, model.EndUnclaimed, "its composer said NO_SEND")
	}
}

func putDecline(l *Ledger, lock model.Lock, decline model.Decline) {
	pull, _ := l.OpenPull(lock.Item)
	work := l.Work(lock)
	decline.Head = pull.Commit
	work.Declines = list.With(list.Without(work.Declines,
		func(old model.Decline) bool { return old.Agent == decline.Agent }), decline)
	l.PutWork(work)
}

// ReleaseAtSunset ends a claim. What the notes warn against is not offered to their agent again.
func ReleaseAtSunset(l *Ledger, work model.Work, notes model.Notes) {
	pull, _ := world.PullOf(l.World, work)
	for _, ref := range []model.Ref{work.Item, work.Issue, pull.Ref} {
		if reason, avoided := notes.WhyAvoid(ref, l.Home); avoided {
			putDecline(l, work.Lock(), model.Decline{
				Agent: work.Claim.Agent, Kind: work.Claim.Kind, Reason: prose.Scrub(reason),
				Since: world.MomentAt(l.World, l.Now, work.Item), GaveUp: true,
			})
			break
		}
	}
	EndClaim(l, work.Lock(), model.EndUnclaimed, "at its sunset")
}

// RenewGivingUp keeps what a turn pushed after its sunset from counting as a change.
func RenewGivingUp(l *Ledger, pulse model.Pulse) {
	lock := pulse.Claimed.Lock()
	for _, decline := range l.State.Work[lock].Declines {
		if decline.GaveUp && decline.Agent == pulse.Agent {
			putDecline(l, lock, decline)
		}
	}
}

// ForgetComposer drops the verdicts of an agent's composer, which a person may just have replaced.
func ForgetComposer(l *Ledger, name model.Name) {
	for _, work := range l.WorkWhere(func(r model.Work) bool { return len(r.Declines) > 0 }) {
		kept := list.Without(work.Declines, func(d model.Decline) bool { return d.Agent == name && !d.GaveUp })
		if len(kept) < len(work.Declines) {
			work.Declines = kept
			l.PutWork(work)
		}
	}
	if l.State.Backoffs[name].After == model.NoSend {
		ClearBackoff(l, name)
	}
}
