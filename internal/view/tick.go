package view

import "example.com/gh-wake/wake"

// Tick is the JSON of a tick.
type Tick struct {
	Release struct {
		Source wake.BacklogSource `json:"source"`
		Title  *string            `json:"title"`
	} `json:"release"`
	Counts    wake.Tally             `json:"counts"`
	LeftOut   map[wake.Exclusion]int `json:"leftOut"`
	IdleOut   []wake.Name            `json:"idleOut"`
	Agents    []tickAgent            `json:"agents"`
	Pulses    []Pulse                `json:"pulses"`
	Committed bool                   `json:"committed"`
}

type tickAgent struct {
	Name     wake.Name         `json:"name"`
	Signals  perSignal[bool]   `json:"signals"`
	Evidence perSignal[string] `json:"evidence"`
	Wake     bool              `json:"wake"`
	Reason   string            `json:"reason"`
	Queue    []wake.Entry      `json:"queue"`
}

type perSignal[T any] struct {
	Active T `json:"active"`
	Idle   T `json:"idle"`
	Ready  T `json:"ready"`
}

// Pulse is the JSON of a new pulse.
type Pulse struct {
	ID    wake.PulseID   `json:"id"`
	Agent wake.Name      `json:"agent"`
	Type  wake.PulseType `json:"type"`
	Item  wake.Ref       `json:"item"`
}

// PulsesJSON returns the JSON of some new pulses.
func PulsesJSON(pulses []wake.Pulse) []Pulse {
	return mapped(pulses, func(p wake.Pulse) Pulse { return Pulse{p.ID, p.Agent, p.Type, p.Queue[0].Item} })
}

// TickJSON returns the JSON of a tick.
func TickJSON(report *wake.TickReport, source wake.BacklogSource, committed bool) Tick {
	tick := Tick{Counts: report.Tally, IdleOut: mapped(report.IdleOut, same), Pulses: PulsesJSON(report.Pulses), Committed: committed}
	tick.Release.Source = source
	if report.Release != nil {
		tick.Release.Title, tick.LeftOut = &report.Release.Title, report.Census.LeftOut
	}
	tick.Agents = mapped(report.Agents, tickAgentJSON)
	return tick
}

func tickAgentJSON(v wake.AgentVerdict) tickAgent {
	active, idle, ready := v.Signals.Active, v.Signals.Idle, v.Signals.Ready
	return tickAgent{
		Name: v.Name, Wake: v.Wake, Reason: v.Reason, Queue: mapped(v.Queue, same),
		Signals:  perSignal[bool]{active.On, idle.On, ready.On},
		Evidence: perSignal[string]{active.Evidence, idle.Evidence, ready.Evidence},
	}
}

// Tick shows who was woken and who was not, and why.
func (s Screen) Tick(report *wake.TickReport) error {
	if report.Release != nil {
		s.heading("%s", report.Census.Describe(report.Release))
	}
	return s.table([]string{"AGENT", "VERDICT", "WHY"}, mapped(report.Agents, func(v wake.AgentVerdict) []string {
		return []string{string(v.Name), v.Word(), v.Reason}
	}))
}
