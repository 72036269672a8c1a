package wake

import (
	"time"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/handover"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/publish"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/world"
)

// Sunset ends an agent's session with a handoff. Its next turn starts afresh.
// It reports a list of handoffs.
type Sunset struct {
	Agent model.Name
	Notes model.Notes
	// Leftovers are those of the checkout in which it was declared, if any.
	Leftovers *model.Leftovers
	Release   bool       // give its claims up
	As        model.Name // the agent that speaks; empty for a person
}

func (c Sunset) apply(d *decision) error {
	find := (*world.World).Agent
	if c.As != "" {
		find = world.Speaker
	}
	agent, err := find(d.World, c.Agent)
	if err != nil {
		return err
	}
	handoff := model.Handoff{
		Agent: agent.Name, Cause: model.SunsetDeclared, By: model.Person(d.Actor()), Notes: c.Notes,
	}
	if as := world.Speaking(d.World, c.As); as != "" && d.Member(as).Name != agent.Name && as != c.Agent {
		return fault.Denied.Errorf("%s is an agent and may declare only its own sunset", as)
	} else if as != "" {
		handoff.By = model.Author(agent.Name)
	}
	if err := c.Notes.TooLong(); err != nil {
		return err
	}
	d.Leniently(func() { settle(d) })
	pulse := d.PulseOf(agent.Name)
	if pulse.Live() {
		handoff.Pulse = pulse.ID
	}
	handover.NoteLeftovers(d.Ledger, agent.Name, c.Leftovers)
	if !pulse.Live() && handoff.By == model.Author(agent.Name) {
		// Its successor need not wait out the grace.
		state := signals.Seen(d.World, agent.Name)
		state.TurnSince, state.Prompted, state.TurnEnd = time.Time{}, false, &model.Moment{At: d.Now, Blind: true}
		defer d.PutAgent(agent.Name, state)
	}
	handoff = handover.Write(d.Ledger, handoff, model.Ref{})
	publish.AskFromHandoff(d.Ledger, handoff)
	if c.Release {
		for _, work := range world.ClaimsOf(d.World, agent.Name) {
			d.Leniently(func() { ledger.ReleaseAtSunset(d.Ledger, work, handoff.Notes) })
		}
		handoff = handover.AfterRelease(d.Ledger, handoff)
	}
	d.report([]model.Handoff{handoff})
	d.Note("The handoff of %s is stored, and its next turn starts afresh with it", agent.Name)
	return nil
}
