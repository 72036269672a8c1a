package signals

import (
	"slices"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/world"
)

// Phase is what an agent is doing, in a word.
type Phase string

// The phases. An agent that does not take part has its [model.Participation] instead.
const (
	PhaseWorking Phase = "working"
	PhaseWaking  Phase = "waking"
	PhaseHeld    Phase = "held"
	PhaseAsleep  Phase = "asleep"
)

// AgentStatus is one agent's line of an explain.StatusReport.
type AgentStatus struct {
	model.Agent
	Phase       Phase
	Detail      string
	Routes      []model.Route
	Holds       []model.Hold
	Pulse       *model.Pulse
	LastOutcome model.Outcome
}

// StatusOf says in a word and a line what an agent is doing.
func StatusOf(w *world.World, agent model.Member) AgentStatus {
	state := w.State.Agents[agent.Name]
	line := AgentStatus{
		Agent: agent.Agent, Phase: PhaseAsleep,
		Routes: state.Routes, Holds: Holds(w, agent), Pulse: state.Pulse, LastOutcome: state.LastOutcome,
	}
	line.Status = Participation(w, agent)
	running, isRunning := RunningTurn(w, agent.Name)
	switch ready := Ready(w, agent, false); {
	case state.Pulse.WithCopilot() && state.Pulse.StartedAt.IsZero():
		line.Phase, line.Detail = PhaseWaking, running
	case isRunning:
		line.Phase, line.Detail = PhaseWorking, running
	case line.Status != model.Active:
		line.Phase, line.Detail = Phase(line.Status), ready.Evidence
	case !ready.On:
		line.Phase, line.Detail = PhaseHeld, ready.Evidence
	case state.Pulse != nil && w.Now.Before(state.Pulse.ExpiresAt):
		line.Phase = PhaseWaking
		line.Detail = DescribeWaiting(w, state.Pulse)
	case state.LastOutcome != "":
		line.Detail = "its last pulse ended " + times.Short(w.Age(state.LastEndedAt)) + " ago: " +
			string(state.LastOutcome)
	case !agent.Routed:
		line.Detail = "no bridge runs it"
	default:
		line.Detail = "no pulse yet"
	}
	return line
}

// Word is the word of its verdict where that wakes it, and else its phase.
func (a AgentStatus) Word(verdicts []AgentVerdict) string {
	if i := slices.IndexFunc(verdicts, func(v AgentVerdict) bool { return v.Name == a.Name && v.Wake }); i >= 0 {
		return verdicts[i].Word()
	}
	return string(a.Phase)
}

// Standing says in a line how an agent stands. That is the reason of its verdict
// or, if it has none, what the state alone shows.
func (a AgentStatus) Standing(verdicts []AgentVerdict) string {
	switch i := slices.IndexFunc(verdicts, func(v AgentVerdict) bool { return v.Name == a.Name }); {
	case i < 0:
		return a.Detail
	case verdicts[i].Wake:
		return "the next tick wakes it: " + verdicts[i].Reason
	default:
		return verdicts[i].Reason
	}
}
