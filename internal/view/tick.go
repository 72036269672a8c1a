package view

import (
	"strings"

	"example.com/gh-wake/wake/deal"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/world"
)

// Tick is the JSON of a tick.
type Tick struct {
	Release struct {
		Source model.BacklogSource `json:"source"`
		Title  *string             `json:"title"`
	} `json:"release"`
	Counts    model.Tally             `json:"counts"`
	LeftOut   map[world.Exclusion]int `json:"leftOut"`
	IdleOut   []model.Name            `json:"idleOut"`
	Agents    []tickAgent             `json:"agents"`
	Pulses    []Pulse                 `json:"pulses"`
	Committed bool                    `json:"committed"`
}

type tickAgent struct {
	Name model.Name `json:"name"`
	agentSignals
	Wake   bool          `json:"wake"`
	Reason string        `json:"reason"`
	Queue  []model.Entry `json:"queue"`
}

type agentSignals struct {
	Signals  perSignal[bool]   `json:"signals"`
	Evidence perSignal[string] `json:"evidence"`
}

func signalsJSON(s signals.Signals) agentSignals {
	return agentSignals{
		perSignal[bool]{s.Active.On, s.Idle.On, s.Ready.On},
		perSignal[string]{s.Active.Evidence, s.Idle.Evidence, s.Ready.Evidence},
	}
}

type perSignal[T any] struct {
	Active T `json:"active"`
	Idle   T `json:"idle"`
	Ready  T `json:"ready"`
}

// Pulse is the JSON of a new pulse.
type Pulse struct {
	ID    model.PulseID   `json:"id"`
	Agent model.Name      `json:"agent"`
	Type  model.PulseType `json:"type"`
	Item  model.Ref       `json:"item"`
}

// PulsesJSON returns the JSON of some new pulses.
func PulsesJSON(pulses []model.Pulse) []Pulse {
	return Mapped(pulses, func(p model.Pulse) Pulse { return Pulse{p.ID, p.Agent, p.Type, p.Queue[0].Item} })
}

// TickJSON returns the JSON of a tick.
func TickJSON(report *deal.TickReport, source model.BacklogSource, committed bool) Tick {
	tick := Tick{
		Counts: report.Tally, IdleOut: OrEmpty(report.IdleOut), Pulses: PulsesJSON(report.Pulses),
		Committed: committed,
	}
	tick.Release.Source = source
	if report.Release != nil {
		tick.Release.Title, tick.LeftOut = &report.Release.Title, report.Census.LeftOut
	}
	tick.Agents = Mapped(report.Agents, func(v signals.AgentVerdict) tickAgent {
		return tickAgent{v.Name, signalsJSON(v.Signals), v.Wake, v.Reason, OrEmpty(v.Queue)}
	})
	return tick
}

// Tick shows who was woken and who was not, and why.
func (s Screen) Tick(report *deal.TickReport) error {
	s.backlog(report.Release, report.Census)
	return s.table("AGENT | STATE | WHY", Mapped(report.Agents, func(v signals.AgentVerdict) []string {
		return s.agentRow(v.Name, v.Word(), v.Reason, v)
	}))
}

// agentRow adds the title of the work that an agent is woken for.
func (s Screen) agentRow(name model.Name, state, reason string, v signals.AgentVerdict) []string {
	why := s.Clock.Reword(reason)
	if !v.Wake || len(v.Queue) == 0 {
		return s.titled(0, "", string(name), state, why) // a pipe gets the column all the same
	}
	next := v.Queue[0]
	if item := next.String(); s.Terminal && strings.Contains(why, item) {
		return []string{string(name), state, strings.Replace(why, item, s.withTitle(item, next.Title), 1)}
	}
	return s.titled(2, next.Title, string(name), state, why)
}
