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
	if as := world.Speaking(d.World, c.As); c.Force && as != "" {
		return fault.Denied.Errorf("%s is an agent, and only a person may force a pulse; "+
			"run this under your own login, without --as and WAKE_AGENT", as)
	}
	if why := cmp.Or(world.WhyInherited(d.World), world.WhyDisabled(d.World)); why != "" {
		return fault.Failed.Errorf("%s was not woken: %s", agent.Name, why)
	}
	settle(d)
	sent, err := deal.ByHand(d.Ledger, agent, c.Force)
	d.report(&deal.TickReport{Pulses: sent})
	return err
}
