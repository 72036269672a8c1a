package wake

import (
	"cmp"
	"errors"

	"example.com/gh-wake/wake/deal"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/turns"
	"example.com/gh-wake/wake/work"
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
		return fault.Denied.Errorf("%s is an agent, and only a person may force a pulse; run this under your own login, without --as and WAKE_AGENT", as)
	}
	if why := cmp.Or(world.WhyInherited(d.World), world.WhyDisabled(d.World)); why != "" {
		return fault.Failed.Errorf("%s was not woken: %s", agent.Name, why)
	}
	settle(d)
	deal.RetireEmptyPulse(d.Ledger, agent)
	signals := signals.Signals{Active: signals.Active(d.World, agent), Idle: signals.Idle(d.World, agent), Ready: signals.Ready(d.World, agent, c.Force)}
	if err := manualGate(d.World, agent, signals); err != nil {
		return errors.Join(append([]error{err}, d.Problems...)...)
	}
	report := &deal.TickReport{}
	d.report(report)
	if state := d.State.Agents[agent.Name]; state.Pulse != nil {
		if pulse := *state.Pulse; c.Force && !pulse.Forced {
			pulse.Forced, state.Pulse = true, &pulse
			d.PutAgent(agent.Name, state)
		}
		d.Note("%s already has pulse %s, which waits for %s", agent.Name, state.Pulse.ID, state.Pulse.Awaited())
		turns.Summon(d.Ledger, agent)
		return nil
	}
	t := deal.NewTable(d.World)
	want := work.QueuePart{Limit: deal.PulseEntries, NewItems: t.Room > 0, Skip: t.Dealt}
	queue, exposed := deal.Dealable(d.Ledger, agent, want, work.Queue(d.World, agent, want))
	if len(queue) == 0 && exposed != nil {
		d.Note("%s was not woken: %s", agent.Name, work.ExposedSignal(*exposed).Evidence)
		return nil
	} else if len(queue) == 0 {
		d.Note("%s was not woken, as there is no work: %s", agent.Name, deal.WhyNoWork(d.World, agent, want))
		return nil
	}
	pulse := model.Pulse{Agent: agent.Name, Type: model.PulseManual, Lifecycle: model.LifecycleIdle, Queue: queue, Tally: t.Tally, Forced: c.Force}
	if !signals.Active.On {
		pulse.Lifecycle = model.LifecycleDormant
	}
	report.Pulses = []model.Pulse{ledger.SendPulse(d.Ledger, pulse)}
	d.Note("Sent %s a pulse for %s", agent.Name, queue[0])
	turns.Summon(d.Ledger, agent)
	return nil
}

func manualGate(w *world.World, agent model.Member, gates signals.Signals) error {
	switch {
	case !gates.Idle.On:
		return fault.Failed.Errorf("%s was not woken: %s", agent.Name, gates.Idle.Evidence)
	case !gates.Ready.On && signals.Ready(w, agent, true).On && w.Order != nil:
		return fault.Failed.Errorf("%s was not woken: %s; to lift that, write: /wake resume %[1]s", agent.Name, gates.Ready.Evidence)
	case !gates.Ready.On && signals.Ready(w, agent, true).On:
		return fault.Failed.Errorf("%s was not woken: %s; lift that with gh wake resume %[1]s, or pass --force", agent.Name, gates.Ready.Evidence)
	case !gates.Ready.On:
		return fault.Failed.Errorf("%s was not woken: %s", agent.Name, gates.Ready.Evidence)
	case !gates.Active.On && !agent.Routed:
		return fault.Failed.Errorf("%s was not woken: it has departed (%s) and no bridge runs it; run: gh wake join %[1]s", agent.Name, gates.Active.Evidence)
	}
	return nil
}
