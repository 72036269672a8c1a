package wake

import (
	"cmp"
	"errors"
)

// Nudge sends a manual pulse through the same gate as any other. It sets [Plan.Tick].
type Nudge struct {
	Agent Name
	Force bool // skip holds, and nothing else
	As    Name // empty for a person
}

func (c Nudge) apply(d *decision) error {
	agent, err := d.agent(c.Agent)
	if err != nil {
		return err
	}
	if as := d.speaking(c.As); c.Force && as != "" {
		return Denied.Errorf("%s is an agent, and only a person may force a pulse; run this under your own login, without --as and WAKE_AGENT", as)
	}
	if why := cmp.Or(d.inherited(), d.disabled()); why != "" {
		return Failed.Errorf("%s was not woken: %s", agent.Name, why)
	}
	d.settle()
	d.retireEmptyPulse(agent)
	signals := Signals{d.active(agent), d.idle(agent), d.ready(agent, c.Force)}
	if err := d.manualGate(agent, signals); err != nil {
		return errors.Join(append([]error{err}, d.plan.Problems...)...)
	}
	d.plan.Tick = &TickReport{}
	if state := d.state.Agents[agent.Name]; state.Pulse != nil {
		if pulse := *state.Pulse; c.Force && !pulse.Forced {
			pulse.Forced, state.Pulse = true, &pulse
			d.putAgent(agent.Name, state)
		}
		d.note("%s already has pulse %s, which waits for %s", agent.Name, state.Pulse.ID, state.Pulse.awaited())
		d.summon(agent)
		return nil
	}
	t := d.newTable()
	want := queuePart{limit: pulseEntries, newItems: t.room > 0, skip: t.dealt}
	queue, exposed := d.dealable(agent, want, d.queue(agent, want))
	if len(queue) == 0 && exposed != nil {
		d.note("%s was not woken: %s", agent.Name, exposed.signal().Evidence)
		return nil
	} else if len(queue) == 0 {
		d.note("%s was not woken, as there is no work: %s", agent.Name, d.whyNoWork(agent, want))
		return nil
	}
	pulse := Pulse{Agent: agent.Name, Type: PulseManual, Lifecycle: LifecycleIdle, Queue: queue, Tally: t.tally, Forced: c.Force}
	if !signals.Active.On {
		pulse.Lifecycle = LifecycleDormant
	}
	d.plan.Tick.Pulses = []Pulse{d.send(pulse)}
	d.note("Sent %s a pulse for %s", agent.Name, queue[0])
	d.summon(agent)
	return nil
}

func (d *decision) manualGate(agent member, signals Signals) error {
	switch {
	case !signals.Idle.On:
		return Failed.Errorf("%s was not woken: %s", agent.Name, signals.Idle.Evidence)
	case !signals.Ready.On && d.ready(agent, true).On && d.order != nil:
		return Failed.Errorf("%s was not woken: %s; to lift that, write: /wake resume %[1]s", agent.Name, signals.Ready.Evidence)
	case !signals.Ready.On && d.ready(agent, true).On:
		return Failed.Errorf("%s was not woken: %s; lift that with gh wake resume %[1]s, or pass --force", agent.Name, signals.Ready.Evidence)
	case !signals.Ready.On:
		return Failed.Errorf("%s was not woken: %s", agent.Name, signals.Ready.Evidence)
	case !signals.Active.On && !agent.routed:
		return Failed.Errorf("%s was not woken: it has departed (%s) and no bridge runs it; run: gh wake join %[1]s", agent.Name, signals.Active.Evidence)
	}
	return nil
}
