package ledger

import (
	"time"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/work"
	"example.com/gh-wake/wake/world"
)

const pulseLife = 30 * time.Minute

// SendPulse opens a pulse, whose Agent, Type, Lifecycle and Queue are set.
func SendPulse(l *Ledger, pulse model.Pulse) model.Pulse {
	pulse.ID = model.PulseID("p" + model.ShortHash(l.Nonce, pulse.Agent, l.State.Team.Seq))
	pulse.ExpectedAction = work.Action(pulse.Queue[0])
	pulse.Explicit = world.WhyDisabled(l.World) != ""
	pulse.SentAt, pulse.ExpiresAt = l.Now, l.Now.Add(pulseLife)
	state := l.State.Agents[pulse.Agent]
	state.Pulse, state.AtLimit = &pulse, false
	if pulse.Type == model.PulseRecall {
		state.Recall = signals.NextRecall(l.World, pulse.Agent)
	}
	l.PutAgent(pulse.Agent, state)
	l.Log(model.Event{
		Type: model.EventPulseSent, Agent: pulse.Agent, Item: pulse.Queue[0].Item, Pulse: pulse.ID,
		Detail: string(pulse.Type), Since: work.WorkSince(l.World, pulse.Queue[0]),
	})
	return pulse
}

// EndPulse ends an agent's pulse, and logs how it went.
func EndPulse(l *Ledger, name model.Name, outcome model.Outcome, detail string) {
	state := l.State.Agents[name]
	event := model.Event{
		Type: model.EventPulseEnded, Agent: name, Item: state.Pulse.Claimed.Item, Outcome: string(outcome),
		Pulse: state.Pulse.ID, Detail: prose.Scrub(detail),
	}
	if event.Item.IsZero() && len(state.Pulse.Queue) > 0 {
		event.Item = state.Pulse.Queue[0].Item
	}
	DropSummons(l, state.Pulse.ID)
	if state.Pulse.Live() {
		l.Forget()
	}
	state.Pulse, state.LastOutcome, state.LastEndedAt = nil, outcome, l.Now
	state.Unanswered = outcome == model.Expired || outcome == model.Lost
	l.PutAgent(name, state)
	l.Log(event)
}

// CancelPulse ends a waiting pulse that has lost its purpose. If its bridge has
// had the time to take it and did not, it still counts as unanswered.
func CancelPulse(l *Ledger, name model.Name, why string, ignored bool) {
	recalled := l.PulseOf(name).Type == model.PulseRecall
	EndPulse(l, name, model.NoSend, why)
	state := l.State.Agents[name]
	state.Unanswered = ignored
	if recalled && !ignored {
		state.Recall = state.Recall.Cancelled(l.Now)
	}
	l.PutAgent(name, state)
}

// PutPulse stores an agent's pulse.
func (l *Ledger) PutPulse(pulse model.Pulse) {
	state := l.State.Agents[pulse.Agent]
	state.Pulse = &pulse
	l.PutAgent(pulse.Agent, state)
}

// StopTurn asks the bridge to end the turn that works under a lock.
func StopTurn(l *Ledger, lock model.Lock, why string) {
	for _, state := range l.State.Agents {
		if state.Pulse.Live() && state.Pulse.Claimed.Lock() == lock && state.Pulse.Stop == "" {
			pulse := *state.Pulse
			pulse.Stop = why
			l.PutPulse(pulse)
		}
	}
}

// DropSummons drops the summons of a pulse that needs none any more.
func DropSummons(l *Ledger, id model.PulseID) {
	DropEffects(l, func(s model.Summons) bool { return s.Pulse == id })
}
