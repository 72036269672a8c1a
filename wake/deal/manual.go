package deal

import (
	"errors"
	"fmt"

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
	active := signals.Active(l.World, agent)
	if why := whyNotByHand(l.World, agent, active, force); why != "" {
		return nil, errors.Join(fault.Failed.Errorf("%s was not woken: %s", agent.Name, why), l.FailedReads())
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
	if !active.On {
		pulse.Lifecycle = model.LifecycleDormant
	}
	sent = []model.Pulse{ledger.SendPulse(l, pulse)}
	l.Note("Sent %s a pulse for %s", agent.Name, queue[0])
	turns.Summon(l, agent)
	return sent, nil
}

// whyNotByHand says why not even a person can have an agent woken.
func whyNotByHand(w *world.World, agent model.Member, active signals.Signal, force bool) string {
	switch idle, ready := signals.Idle(w, agent), signals.Ready(w, agent, force); {
	case !idle.On:
		return idle.Evidence
	case ready.On && (active.On || agent.Routed):
		return ""
	case ready.On:
		return fmt.Sprintf("it has departed (%s) and no bridge runs it; run: gh wake join %s", active.Evidence,
			agent.Name)
	case !signals.Ready(w, agent, true).On: // it is more than a hold
		return ready.Evidence
	case w.Comment != nil:
		return fmt.Sprintf("%s; to lift that, write: /wake resume %s", ready.Evidence, agent.Name)
	default:
		return fmt.Sprintf("%s; lift that with gh wake resume %s, or pass --force", ready.Evidence, agent.Name)
	}
}
