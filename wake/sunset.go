package wake

import (
	"slices"
	"time"
)

// A usage limit that lasts longer than this ends in a handoff.
const longLimit = time.Hour

// Sunset ends an agent's session with a handoff. Its next turn starts afresh.
// It sets [Plan.Handoffs].
type Sunset struct {
	Agent Name
	Notes Notes
	// Leftovers are those of the checkout in which it was declared, if any.
	Leftovers *Leftovers
	Release   bool // give its claims up
	As        Name // the agent that speaks; empty for a person
}

func (c Sunset) apply(d *decision) error {
	find := d.agent
	if c.As != "" {
		find = d.speaker
	}
	agent, err := find(c.Agent)
	if err != nil {
		return err
	}
	handoff := Handoff{Agent: agent.Name, Cause: SunsetDeclared, By: person(d.actor()), Notes: c.Notes}
	if as := d.speaking(c.As); as != "" && d.member(as).Name != agent.Name && as != c.Agent {
		return Denied.Errorf("%s is an agent and may declare only its own sunset", as)
	} else if as != "" {
		handoff.By = Author(agent.Name)
	}
	if err := c.Notes.tooLong(); err != nil {
		return err
	}
	d.leniently(d.settle)
	pulse := d.state.Agents[agent.Name].Pulse
	if pulse.live() {
		handoff.Pulse = pulse.ID
	}
	d.noteLeftovers(agent.Name, c.Leftovers)
	if !pulse.live() && handoff.By == Author(agent.Name) {
		// Its successor need not wait out the grace.
		state := d.seen(agent.Name)
		state.TurnSince, state.Prompted, state.TurnEnd = time.Time{}, false, &Moment{At: d.Now, Blind: true}
		defer d.putAgent(agent.Name, state)
	}
	handoff = d.handOver(handoff, Ref{})
	for _, work := range d.claimsOf(agent.Name) {
		if c.Release {
			d.leniently(func() { d.releaseAtSunset(work, handoff.Notes) })
		}
	}
	d.plan.Handoffs = []Handoff{handoff}
	d.note("The handoff of %s is stored, and its next turn starts afresh with it", agent.Name)
	return nil
}

// handOver completes a handoff from the facts and stores it. Of the same ending
// there is only one, which it brings up to date. The item is that of the turn.
func (d *decision) handOver(handoff Handoff, item Ref) Handoff {
	handoff.At, handoff.Why, handoff.Notes = d.Now, scrub(handoff.Why), handoff.public()
	var earlier Handoff
	var same bool
	d.leniently(func() {
		earlier, same = newest(d.state.Handoffs[handoff.Agent], func(h Handoff) bool { return d.sameEnding(h, handoff, item) })
	})
	if same {
		if handoff.Empty() || handoff.Cause != SunsetDeclared && !earlier.Empty() {
			handoff.Notes, handoff.By = earlier.Notes, earlier.By
		}
		if handoff.Cause == SunsetStale {
			handoff.At = earlier.At // its session ended then
		}
		if handoff.ID = earlier.ID; handoff.Cause != SunsetDeclared {
			handoff.Cause, handoff.Why, handoff.Pulse = earlier.Cause, earlier.Why, earlier.Pulse
		}
	} else {
		handoff.ID = d.log(Event{Type: EventSunset, Agent: handoff.Agent, Item: item, Outcome: string(handoff.Cause), Detail: handoff.Why})
	}
	handoff.Unread = handoff.endsSession()
	d.leniently(func() {
		handoff.Work, handoff.Pickup = d.standings(handoff.Agent, item), d.pickups(handoff)
		_, sawPulls := d.allPulls()
		handoff.Partial = !sawPulls || d.loadBoard() == nil
	})
	d.putHandoff(handoff)
	return handoff
}

func (d *decision) sameEnding(earlier, later Handoff, item Ref) bool {
	if later.Cause == SunsetDeclared && later.By != earlier.By && !later.Empty() && !earlier.Empty() {
		return false // nobody's notes replace another's
	}
	if later.Pulse != "" {
		return earlier.Pulse == later.Pulse
	}
	quiet := !d.lastOwn(later.Agent).at.After(earlier.At.Add(clockSlack))
	if later.Cause == SunsetDeclared {
		return quiet && earlier.Cause == SunsetDeclared && earlier.equal(later.Notes)
	}
	return quiet && earlier.covers(item)
}

// handOverTurn writes the handoff of a turn whose ending calls for one.
func (d *decision) handOverTurn(pulse Pulse, item Item, receipt Finish) {
	handoff, lock := Handoff{Agent: pulse.Agent, Pulse: pulse.ID, Why: receipt.Detail}, pulse.Claimed.lock()
	hold, _ := d.strictestHold(d.member(pulse.Agent))
	_, declared := newest(d.state.Handoffs[pulse.Agent], func(h Handoff) bool { return h.Pulse == pulse.ID })
	switch {
	case receipt.Sunset != nil:
		handoff.Cause, handoff.Notes, handoff.By, handoff.Why = SunsetContext, *receipt.Sunset, Author(pulse.Agent), "its context was full"
	case declared: // its facts have moved on since
	case item.State != Open && item.State != "" || lock.Duty != DutyWork || pulse.StartedAt.IsZero() || pulse.withCopilot():
		return
	case receipt.Outcome == Limited && hold.ExpiresAt.Sub(d.Now) > longLimit:
		handoff.Cause, handoff.Why = SunsetLimit, "it met a usage limit that lasts until "+stamp(hold.ExpiresAt)
	case receipt.Outcome == Lost || receipt.Outcome == TurnFailed && receipt.counted():
		handoff.Cause = SunsetDied
	default:
		return
	}
	d.handOver(handoff, lock.Item)
}

// amendHandoffs names a new pull request in the handoff that was written while it was in the outbox.
func (d *decision) amendHandoffs(w Write, pull Ref) {
	for _, h := range d.state.Handoffs[w.Agent] {
		if i := slices.IndexFunc(h.Work, func(s Standing) bool { return s.Item == w.Item }); i >= 0 && !h.At.Before(w.At) {
			h.Work = slices.Clone(h.Work)
			h.Work[i].Pull, h.Work[i].Claimed = pull, false
			d.putHandoff(h)
		}
	}
}

// amendLost adds what a bridge reports of a turn that was given up as lost.
func (d *decision) amendLost(receipt Finish) {
	h, found := newest(d.state.Handoffs[receipt.Agent], func(h Handoff) bool { return h.Pulse == receipt.Pulse })
	if !found || receipt.Leftovers == nil {
		return
	}
	i := slices.IndexFunc(h.Work, func(s Standing) bool { return s.Branch == receipt.Leftovers.Branch })
	if i >= 0 && h.Work[i].Leftovers == nil {
		h.Work = slices.Clone(h.Work)
		h.Work[i].Leftovers = receipt.Leftovers.public()
		d.putHandoff(h)
	}
}
