package turns

import (
	"cmp"
	"slices"

	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/world"
)

// obeyEnvelope holds an agent that has said so at the end of its turn, or has met its usage limit.
func obeyEnvelope(l *ledger.Ledger, agent model.Member, pulse model.Pulse, receipt model.Receipt) {
	self := model.Author(agent.Name)
	if envelope := receipt.Envelope; envelope != nil && (envelope.Agent == "" || envelope.Agent == agent.Name) {
		ledger.ApplyEnvelope(l, agent, self, *envelope, l.Now)
	}
	if receipt.Outcome == model.Limited && !holdsItself(l.World, agent.Name) {
		ledger.ApplyEnvelope(l, agent, self, model.Envelope{UsageLimit: true, Reason: receipt.Detail}, l.Now)
	}
	ledger.AnnounceLongHold(l, agent, pulse.Claimed.Item)
}

func holdsItself(w *world.World, name model.Name) bool {
	return slices.ContainsFunc(signals.Holds(w, w.Member(name)),
		func(h model.Hold) bool { return h.Author == model.Author(name) })
}

// judgeAgent clears an agent's record after progress, and else has it back off or holds it for its set-up.
func judgeAgent(l *ledger.Ledger, agent model.Member, pulse model.Pulse, receipt model.Receipt, made progress) {
	lock := pulse.Claimed.Lock()
	if leader := l.State.Agents[agent.Leader]; receipt.Counted() && receipt.Outcome != model.Lost {
		leader.SetupStrikes = 0
		l.PutAgent(agent.Leader, leader)
	}
	if receipt.Counted() && (receipt.Outcome == model.Finished || made == progressMade) {
		blameItems(l, pulse)
	}
	state := l.State.Agents[agent.Name]
	switch {
	case receipt.Setup && made != progressMade && triesAnother(l.World, agent, pulse, receipt):
	case receipt.Setup:
		ledger.HoldForSetup(l, agent, lock.Item, receipt.Detail, true)
	case made == progressMade:
		state.Fruitless = nil
		l.PutAgent(agent.Name, state)
		ledger.ClearBackoff(l, agent.Name)
	case receipt.Outage:
		ledger.BackOff(l, agent.Name, receipt.Outcome)
	case !receipt.Counted() || receipt.Outcome == model.Lost:
	case made == progressUnknown && receipt.Outcome == model.Finished:
	case len(state.Fruitless)+1 >= fruitlessStreak &&
		slices.ContainsFunc(state.Fruitless, func(ref model.Ref) bool { return ref != lock.Item }):
		state.Fruitless = nil
		l.PutAgent(agent.Name, state)
		ledger.HoldForSetup(l, agent, lock.Item, prose.Plural(fruitlessStreak, "turn")+
			" in a row came to nothing; check its harness and permissions with gh wake log --drafts", false)
	default:
		state.Fruitless = list.Tail(list.With(state.Fruitless, lock.Item), fruitlessStreak)
		l.PutAgent(agent.Name, state)
		if receipt.Outcome == model.TurnFailed && receipt.Ran {
			ledger.BackOffAfterCrash(l, agent.Name, cmp.Or(receipt.EndedAt, l.Now).Sub(pulse.StartedAt))
		} else {
			ledger.BackOff(l, agent.Name, receipt.Outcome)
		}
	}
}

// judgeWork counts a turn against its item, and ends the claim or gives the item up if that is due.
func judgeWork(l *ledger.Ledger, pulse model.Pulse, item model.Item, receipt model.Receipt, made progress) {
	lock, kind := pulse.Claimed.Lock(), pulse.Claimed.Kind
	work, tracked := l.State.Work[lock]
	if !tracked || work.Parked != nil || work.Escalation.Waits() ||
		work.Claim != nil && work.Claim.Agent != pulse.Agent {
		return
	}
	if receipt.Counted() && receipt.Ran && !pulse.Asked {
		if work.Counts = countsAfter(work.Counts, pulse, receipt.Outcome, made); made == progressMade {
			work.WasParked = ""
		} else if receipt.Outcome == model.Lost && receipt.EndedAt.IsZero() {
			work.Unheard = pulse.ID
		}
		l.PutWork(work)
	}
	limits := l.Config.Limits
	switch {
	case item.State != "" && item.State != model.Open:
		ledger.EndForClosed(l, work, item)
	case kind.OpensPull() && work.Claim != nil && ledger.Deliver(l, work, item), world.Publishing(l.World, lock.Item):
	case work.WasParked != "" && receipt.Outcome == model.Finished && made == progressNone &&
		!receipt.Leftovers.WasRefused():
		ledger.ParkAgain(l, lock)
	case work.Counts.Fruitless >= limits.FruitlessTurns:
		ledger.GiveUp(l, lock, prose.Plural(work.Counts.Fruitless, "turn")+" in a row made no progress")
	case work.Counts.Turns >= limits.ItemTurns:
		ledger.GiveUp(l, lock, work.Counts.Unattended())
	case receipt.Outage && len(l.State.Agents[pulse.Agent].FailedOn) > 1 && work.Counts.Turns == 0 &&
		made != progressMade && !work.Leftovers.Stranded() && !work.Leftovers.IsSaved():
		ledger.EndClaim(l, lock, model.EndUnclaimed, "its agent cannot work for now") // or it would gather claims
	case receipt.Setup && (work.Counts.Turns == 0 && made != progressMade || !kind.OpensPull()):
		ledger.EndClaim(l, lock, model.EndUnclaimed, "its agent could not start")
	case !kind.OpensPull():
		ledger.EndClaim(l, lock, model.EndDone, "")
	}
}

// forgiveSleep takes back what was counted for a turn that was given up while its machine slept.
func forgiveSleep(l *ledger.Ledger, receipt model.Receipt) {
	for _, work := range l.WorkWhere(func(r model.Work) bool { return r.Unheard == receipt.Pulse }) {
		counts := work.Counts
		if work.Parked != nil && work.Parked.Reason == counts.Unattended() {
			ledger.Unpark(l, work.Lock(), "its last turn was slept through")
			work = l.Work(work.Lock())
		}
		counts.Turns = max(0, counts.Turns-1) // a person's word may have reset them since
		work.Counts, work.Unheard = counts, ""
		l.PutWork(work)
	}
	if l.State.Backoffs[receipt.Agent].After == model.Lost {
		ledger.ClearBackoff(l, receipt.Agent)
	}
}

// countsAfter adds one turn to the counts of an item.
func countsAfter(c model.Counts, pulse model.Pulse, outcome model.Outcome, made progress) model.Counts {
	if c.Turns++; outcome == model.Lost && made != progressMade {
		return c // its machine slept or died, so nothing is known of the item
	}
	// A turn that died with nothing to show has tried no fix, and counts as fruitless alone.
	if pulse.Request.By.IsBot() {
		c.BotRounds++
	} else if pulse.Claimed.Kind == model.KindFix && (outcome == model.Finished || made != progressNone) {
		c.FixRounds++
	}
	switch made {
	case progressMade:
		c.Fruitless = 0
	case progressNone:
		c.Fruitless++
	}
	return c
}
