package deal

import (
	"errors"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/turns"
	"example.com/gh-wake/wake/work"
	"example.com/gh-wake/wake/world"
)

// ByHand sends one agent a pulse that a person has asked for. Force skips its holds, and nothing else.
func ByHand(l *ledger.Ledger, agent model.Member, force bool) (sent []model.Pulse, err error) {
	retireEmptyPulse(l, agent)
	gates := signals.Signals{
		Active: signals.Active(l.World, agent), Idle: signals.Idle(l.World, agent),
		Ready: signals.Ready(l.World, agent, force),
	}
	if err := manualGate(l.World, agent, gates); err != nil {
		return nil, errors.Join(err, l.FailedReads())
	}
	if waiting := l.PulseOf(agent.Name); waiting != nil {
		if pulse := *waiting; force && !pulse.Forced {
			pulse.Forced = true
			l.PutPulse(pulse)
		}
		l.Note("%s already has pulse %s, which waits for %s", agent.Name, waiting.ID, waiting.Awaited())
		turns.Summon(l, agent)
		return nil, nil
	}
	t := newTable(l.World)
	want := work.QueuePart{Limit: PulseEntries, NewItems: t.room > 0, Skip: t.dealt}
	queue, exposed := dealable(l, agent, want, work.Queue(l.World, agent, want))
	if len(queue) == 0 && exposed != nil {
		l.Note("%s was not woken: %s", agent.Name, work.ExposedSignal(*exposed).Evidence)
		return nil, nil
	} else if len(queue) == 0 {
		l.Note("%s was not woken, as there is no work: %s", agent.Name, WhyNoWork(l.World, agent, want))
		return nil, nil
	}
	pulse := model.Pulse{
		Agent: agent.Name, Type: model.PulseManual, Lifecycle: model.LifecycleIdle, Queue: queue, Tally: t.tally,
		Forced: force,
	}
	if !gates.Active.On {
		pulse.Lifecycle = model.LifecycleDormant
	}
	sent = []model.Pulse{ledger.SendPulse(l, pulse)}
	l.Note("Sent %s a pulse for %s", agent.Name, queue[0])
	turns.Summon(l, agent)
	return sent, nil
}

func manualGate(w *world.World, agent model.Member, gates signals.Signals) error {
	switch {
	case !gates.Idle.On:
		return fault.Failed.Errorf("%s was not woken: %s", agent.Name, gates.Idle.Evidence)
	case !gates.Ready.On && signals.Ready(w, agent, true).On && w.Comment != nil:
		return fault.Failed.Errorf("%s was not woken: %s; to lift that, write: /wake resume %[1]s", agent.Name,
			gates.Ready.Evidence)
	case !gates.Ready.On && signals.Ready(w, agent, true).On:
		return fault.Failed.Errorf("%s was not woken: %s; lift that with gh wake resume %[1]s, or pass --force",
			agent.Name, gates.Ready.Evidence)
	case !gates.Ready.On:
		return fault.Failed.Errorf("%s was not woken: %s", agent.Name, gates.Ready.Evidence)
	case !gates.Active.On && !agent.Routed:
		return fault.Failed.Errorf("%s was not woken: it has departed (%s) and no bridge runs it; run: "+
			"gh wake join %[1]s", agent.Name, gates.Active.Evidence)
	}
	return nil
}
