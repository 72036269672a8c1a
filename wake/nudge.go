package wake

import (
	"cmp"

	"example.com/gh-wake/wake/deal"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

// Nudge sends a manual pulse through the same gate as any other. It reports a [deal.TickReport].
type Nudge struct {
	Agent model.Name
	Force bool       // skip holds, and nothing else
	As    model.Name // empty for a person
}

func (c Nudge) apply(d *decision) error {
	agent, err := d.Agent(c.Agent)
	if err != nil {
		return err
	}
	if err := world.OnlyPerson(d.World, c.As, "force a pulse"); c.Force && err != nil {
		return err
	}
	if why := cmp.Or(world.WhyInherited(d.World), world.WhyDisabled(d.World)); why != "" {
		return fault.Failed.Errorf("%s was not woken: %s", agent.Name, why)
	}
	settle(d)
	sent, err := deal.ByHand(d.Ledger, agent, c.Force)
	d.report(&deal.TickReport{Pulses: sent})
	return err
}
