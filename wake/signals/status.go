package signals

import (
	"slices"

	"example.com/gh-wake/wake/list"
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
	// PhaseResting is only shown: its hours or a limit keep it from work.
	PhaseResting Phase = "resting"
)

// AgentStatus is one agent's line of an explain.StatusReport.
type AgentStatus struct {
	model.Agent
	Phase       Phase // as the JSON has it, where held stands for all that keeps it from being ready
	Shown       Phase // as a person reads it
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
	line.Shown = shown(w, agent, line)
	if called := CalledFor(w, agent); called != "" && line.Shown == PhaseAsleep {
		line.Shown, line.Detail = PhaseWaking, called
	}
	return line
}

// shown keeps the word held for a hold, which a person can lift, as the night's report does.
func shown(w *world.World, agent model.Member, line AgentStatus) Phase {
	switch {
	case line.Phase == PhaseAsleep && w.State.Agents[agent.Name].AtLimit:
		return PhaseResting
	case line.Phase != PhaseHeld || len(line.Holds) > 0:
		return line.Phase
	case !Rested(w, agent).On, !accountHasRoom(w, agent).On,
		slices.ContainsFunc(line.Routes, func(r model.Route) bool { return r.Spent != "" }):
		return PhaseResting
	}
	return PhaseAsleep
}

// Word says in a word how an agent stands: by its verdict, which has the newer facts, or else by the state alone.
func (a AgentStatus) Word(verdicts []AgentVerdict) string {
	if verdict, has := a.VerdictIn(verdicts); has {
		return verdict.WordBefore()
	}
	return string(a.Shown)
}

// Standing says that in a line.
func (a AgentStatus) Standing(verdicts []AgentVerdict) string {
	if verdict, has := a.VerdictIn(verdicts); has {
		return verdict.ReasonBefore()
	}
	return a.Detail
}

// VerdictIn finds its own.
func (a AgentStatus) VerdictIn(verdicts []AgentVerdict) (AgentVerdict, bool) {
	return list.Find(verdicts, func(v AgentVerdict) bool { return v.Name == a.Name })
}
