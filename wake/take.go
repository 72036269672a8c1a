package wake

import (
	"slices"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/turns"
	"example.com/gh-wake/wake/world"
)

// Take takes an agent's waiting pulse and claims its first entry that is still
// free. It adds to [Plan.Turns], and does nothing if there is no such pulse.
type Take struct {
	Agent   model.Name
	Machine string
	Slots   int           // the turns that the machine runs at once
	Pulse   model.PulseID // if set, no other pulse is taken
	// Confined means that the agent will have no login, and so speaks only through gh-wake.
	Confined bool
}

func (c Take) apply(d *decision) error {
	if _, err := d.Agent(c.Agent); err != nil && c.Pulse != "" {
		return err // a run was started for somebody who does not exist
	}
	if !c.wants(d.PulseOf(c.Agent)) || world.WhyInherited(d.World) != "" ||
		turns.RunningAt(d.World, c.Machine) >= c.Slots {
		return nil
	}
	settle(d)
	if !c.wants(d.PulseOf(c.Agent)) {
		return nil
	}
	if turn, taken := turns.TakeWaiting(d.Ledger, d.Member(c.Agent), c.Machine); taken {
		d.turns = append(d.turns, turn)
		work := d.Work(turn.Entry.Lock())
		work.Spans = slices.Clone(work.Spans)
		work.Spans[len(work.Spans)-1].Confined = c.Confined
		d.PutWork(work)
	}
	return nil
}

func (c Take) wants(pulse *model.Pulse) bool {
	return pulse.Waiting() && (c.Pulse == "" || c.Pulse == pulse.ID)
}

// Started records that the harness of a taken pulse is running.
type Started struct {
	Agent model.Name    `json:"agent"`
	Pulse model.PulseID `json:"pulse"`
}

func (c Started) apply(d *decision) error {
	turns.Start(d.Ledger, c.Agent, c.Pulse)
	return nil
}
