package wake

import (
	"maps"
	"slices"
	"time"
)

// Status asks what the state branch says, and sets [Plan.Status].
type Status struct {
	// Pulls also looks for pull requests that wait for a person. Otherwise
	// nothing is read from GitHub.
	Pulls bool
}

// StatusReport answers [Status].
type StatusReport struct {
	Now      time.Time
	Waiting  []Wait // for a person
	SawPulls bool   // Waiting includes pull requests
	Agents   []AgentStatus
	Accounts []AccountStatus
	Claims   []Work
	Parked   []Work
	Chains   []Chain // those that have not ended, or did so within a day
}

// Phase is what an agent is doing, in a word.
type Phase string

// The phases. An agent that does not take part has its [Participation] instead.
const (
	PhaseWorking Phase = "working"
	PhaseWaking  Phase = "waking"
	PhaseHeld    Phase = "held"
	PhaseAsleep  Phase = "asleep"
)

// AgentStatus is one agent's line of a [StatusReport].
type AgentStatus struct {
	Agent
	Phase       Phase
	Detail      string
	Routes      []Route
	Holds       []Hold
	Pulse       *Pulse
	LastOutcome Outcome
}

// AccountStatus is the capacity of one vendor account.
type AccountStatus struct {
	Name    Account
	Running int
	Free    int
}

func (c Status) apply(d *decision) error {
	d.plan.Status = d.status(c.Pulls)
	return nil
}

func (d *decision) status(withPulls bool) *StatusReport {
	report := &StatusReport{Now: d.Now, Waiting: d.waits()}
	report.Chains = d.copyChains(func(c Chain) bool { return !c.Ended() || d.age(c.Since) < oneDay })
	if withPulls {
		pulls, known := d.pullWaits()
		report.Waiting, report.SawPulls = append(report.Waiting, pulls...), known
	}
	accounts := map[Account]bool{}
	for _, agent := range d.roster().members {
		accounts[agent.Account] = true
		report.Agents = append(report.Agents, d.agentStatus(agent))
	}
	for _, account := range slices.Sorted(maps.Keys(accounts)) {
		line := AccountStatus{Name: account, Running: d.runningOn(account)}
		if !slices.ContainsFunc(d.state.Team.Holds, func(h Hold) bool { return h.Account == account && !d.expired(h) }) {
			line.Free = max(0, d.turnsAtOnce(account)-line.Running)
		}
		report.Accounts = append(report.Accounts, line)
	}
	for _, lock := range d.locks() {
		if work := d.state.Work[lock]; work.Claim != nil {
			report.Claims = append(report.Claims, work)
		} else if work.Parked != nil && work.Parked.Awaits == "" {
			report.Parked = append(report.Parked, work)
		}
	}
	return report
}

func (d *decision) agentStatus(agent member) AgentStatus {
	state := d.state.Agents[agent.Name]
	line := AgentStatus{
		Agent: agent.Agent, Phase: PhaseAsleep,
		Routes: state.Routes, Holds: d.holds(agent), Pulse: state.Pulse, LastOutcome: state.LastOutcome,
	}
	line.Status = d.participation(agent)
	running, isRunning := d.runningTurn(agent.Name)
	switch ready := d.ready(agent, false); {
	case state.Pulse.withCopilot() && state.Pulse.StartedAt.IsZero():
		line.Phase, line.Detail = PhaseWaking, running
	case isRunning:
		line.Phase, line.Detail = PhaseWorking, running
	case line.Status != Active:
		line.Phase, line.Detail = Phase(line.Status), ready.Evidence
	case !ready.On:
		line.Phase, line.Detail = PhaseHeld, ready.Evidence
	case state.Pulse != nil && d.Now.Before(state.Pulse.ExpiresAt):
		line.Phase = PhaseWaking
		line.Detail = d.describeWaiting(state.Pulse)
	case state.LastOutcome != "":
		line.Detail = "its last pulse ended " + Brief(d.age(state.LastEndedAt)) + " ago: " + string(state.LastOutcome)
	case !agent.routed:
		line.Detail = "no bridge runs it"
	default:
		line.Detail = "no pulse yet"
	}
	return line
}
