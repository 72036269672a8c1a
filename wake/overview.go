package wake

import "slices"

const overviewEntries = 30

// Overview asks for everything at once: the status, the backlog, and the
// verdict that a tick would give each agent now. It sets [Plan.Overview] and is
// not meant to be committed.
type Overview struct {
	// Tick says who the targets are. Where that is nobody by default, the whole
	// team is shown as the Action would see it.
	Tick Tick
	// Stored shows the status as of the last commit, not as the next tick will leave it.
	Stored bool
	Hints  bool // also look for issues that could be chains
}

// OverviewReport answers [Overview].
type OverviewReport struct {
	Status *StatusReport
	Queue  *QueueReport // the backlog that anyone could pick up
	Hints  []Hint
	// Verdicts has one for each of Status.Agents, in the same order. Wake means
	// that the next tick will wake the agent.
	Verdicts []AgentVerdict
}

func (c Overview) apply(d *decision) (err error) {
	if !c.Stored {
		d.settle()
	}
	agents := d.roster().members
	report := &OverviewReport{Status: d.status(true)}
	d.settle()
	report.Queue = d.queueReport(nil, overviewEntries)
	if c.Hints {
		report.Hints = d.hints()
	}
	if report.Verdicts, err = d.verdicts(c.Tick, agents); err == nil {
		report.Status.Waiting = withExposures(report.Status.Waiting, report.Verdicts)
		d.plan.Overview = report
	}
	return err
}

// verdicts runs a real tick on a copy of the state, so that no explanation can
// differ from what a tick does.
func (d *decision) verdicts(tick Tick, agents []member) (verdicts []AgentVerdict, err error) {
	if len(tick.Self) == 0 {
		tick.Hosted = true
		for _, agent := range d.roster().members {
			if agent.routed {
				tick.Self = append(tick.Self, agent.Name) // as its own bridge would
			}
		}
	}
	d.imagine(func() {
		if err = tick.apply(d); err != nil {
			return
		}
		for _, agent := range agents {
			verdicts = append(verdicts, d.verdictIn(d.plan.Tick, agent))
		}
	})
	return verdicts, err
}

func (d *decision) verdictIn(report *TickReport, agent member) AgentVerdict {
	if i := slices.IndexFunc(report.Agents, func(v AgentVerdict) bool { return v.Name == agent.Name }); i >= 0 {
		return report.Agents[i]
	}
	s := d.seat(agent)
	s.verdict.Queue = d.queue(agent, queuePart{limit: pulseEntries, newItems: d.roomForItems() > 0})
	switch {
	case report.WhyNobody != "":
		s.verdict.explain(no("%s", report.WhyNobody).when("the targets change"))
	case s.gate.On && d.state.Agents[agent.Name].Unanswered:
		s.verdict.explain(no("%s, and it is not among the targets here", agent.silence().Why).when("its own bridge runs"))
	case s.gate.On:
		s.verdict.explain(no("it is not among the targets here").when("its own bridge, or a tick with --target " + string(agent.Name) + ", runs"))
	default:
		s.verdict.explain(s.gate)
	}
	return s.verdict
}

// foresee learns whom the next tick will wake, so that a queue leaves them their own fixes as that tick does.
func (d *decision) foresee() {
	d.leniently(func() { _, _ = d.verdicts(Tick{}, nil) }) // bad targets are the tick's to report
}

// imagine runs a step and takes back all that it changed. What it needed to read stays needed.
func (d *decision) imagine(step func()) {
	state, plan, nudged := d.state, d.plan, d.nudged
	d.state, d.placed = d.state.clone(), nil
	step()
	plan.Needs, plan.Problems, plan.Warnings = d.plan.Needs, d.plan.Problems, d.plan.Warnings
	d.state, d.plan, d.nudged, d.placed = state, plan, nudged, nil
	d.forgetRoster()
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
