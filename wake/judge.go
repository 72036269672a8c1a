package wake

import (
	"cmp"
	"slices"
)

// counted reports whether a turn counts toward the limits on fruitless work.
func (c Finish) counted() bool {
	return c.Outcome != Limited && c.Outcome != NoSend && !c.Setup && !c.Stopped && !c.Outage
}

func (d *decision) judgeAgent(agent member, pulse Pulse, receipt Finish, made progress) {
	lock := pulse.Claimed.lock()
	if envelope := receipt.Envelope; envelope != nil && (envelope.Agent == "" || envelope.Agent == agent.Name) {
		d.applyEnvelope(agent, Author(agent.Name), *envelope, d.Now)
	}
	if receipt.Outcome == Limited && !slices.ContainsFunc(d.holds(agent), func(h Hold) bool { return h.Author == Author(agent.Name) }) {
		d.applyEnvelope(agent, Author(agent.Name), Envelope{UsageLimit: true, Reason: receipt.Detail}, d.Now)
	}
	if leader := d.state.Agents[agent.leader]; receipt.counted() && receipt.Outcome != Lost {
		leader.SetupStrikes = 0
		d.putAgent(agent.leader, leader)
	}
	state := d.state.Agents[agent.Name]
	switch {
	case receipt.Setup:
		d.holdForSetup(agent, lock.Item, receipt.Detail, true)
	case made == progressMade:
		state.Fruitless = nil
		d.putAgent(agent.Name, state)
		d.clearBackoff(agent.Name)
	case receipt.Outage:
		d.backOff(agent.Name, receipt.Outcome)
	case !receipt.counted() || receipt.Outcome == Lost:
	case made == progressUnknown && receipt.Outcome == Finished:
	case len(state.Fruitless)+1 >= fruitlessStreak && slices.ContainsFunc(state.Fruitless, func(ref Ref) bool { return ref != lock.Item }):
		state.Fruitless = nil
		d.putAgent(agent.Name, state)
		d.holdForSetup(agent, lock.Item, plural(fruitlessStreak, "turn")+" in a row came to nothing; check its harness and permissions with gh wake log --drafts", false)
	default:
		state.Fruitless = with(state.Fruitless[max(0, len(state.Fruitless)+1-fruitlessStreak):], lock.Item)
		d.putAgent(agent.Name, state)
		if receipt.Outcome == TurnFailed && !pulse.StartedAt.IsZero() {
			d.backOffAfterCrash(agent.Name, cmp.Or(receipt.EndedAt, d.Now).Sub(pulse.StartedAt))
		} else {
			d.backOff(agent.Name, receipt.Outcome)
		}
	}
}

func (d *decision) judgeWork(pulse Pulse, item Item, receipt Finish, made progress) {
	lock, kind := pulse.Claimed.lock(), pulse.Claimed.Kind
	work, tracked := d.state.Work[lock]
	if !tracked || work.Parked != nil || work.Claim != nil && work.Claim.Agent != pulse.Agent {
		return
	}
	if receipt.counted() && !pulse.StartedAt.IsZero() && !pulse.Asked {
		work.Counts = work.Counts.after(kind, receipt.Outcome, made)
		d.putWork(work)
	}
	limits := d.Config.Limits
	switch {
	case item.State != "" && item.State != Open:
		d.endClaim(lock, endClosed, "")
	case kind.opensPull() && work.Claim != nil && d.deliver(work, item), d.publishing(lock.Item):
	case work.Counts.Fruitless >= limits.FruitlessTurns:
		d.park(lock, plural(work.Counts.Fruitless, "turn")+" in a row made no progress")
	case work.Counts.Turns >= limits.ItemTurns:
		d.park(lock, work.Counts.unattended())
	case receipt.Setup && (work.Counts.Turns == 0 && made != progressMade || !kind.opensPull()):
		d.endClaim(lock, endUnclaimed, "its agent could not start")
	case !kind.opensPull():
		d.endClaim(lock, endDone, "")
	}
}

func (c Counts) after(kind Kind, outcome Outcome, made progress) Counts {
	c.Turns++
	// A turn that died with nothing to show has tried no fix, and counts as fruitless alone.
	if kind == KindFix && (outcome == Finished || made != progressNone) {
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
