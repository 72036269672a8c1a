package wake

import (
	"example.com/gh-wake/wake/chain"
	"example.com/gh-wake/wake/deal"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/signals"
)

const overviewEntries = 30

// Overview asks for everything at once: the status, the backlog, and the
// verdict that a tick would give each agent now. It reports an [explain.OverviewReport] and is
// not meant to be committed.
type Overview struct {
	// Tick says who the targets are. Where that is nobody by default, the whole
	// team is shown as the Action would see it.
	Tick Tick
	// Stored shows the status as of the last commit, not as the next tick will leave it.
	Stored bool
	Hints  bool // also look for issues that could be chains
}

func (c Overview) apply(d *decision) (err error) {
	if !c.Stored {
		settle(d)
	}
	agents := d.Roster().Members
	report := &explain.OverviewReport{Status: status(d, true)}
	if d.in.ConfigError != nil { // it is not known where the backlog is
		report.Queue = &explain.QueueReport{}
		for _, agent := range agents {
			report.Verdicts = append(report.Verdicts, explain.WhileConfigIsWrong(d.World, agent))
		}
		d.report(report)
		return nil
	}
	settle(d)
	report.Queue = explain.QueueOf(d.World, nil, overviewEntries)
	if c.Hints {
		report.Hints = chain.Hints(d.World)
	}
	if report.Verdicts, err = verdicts(d, c.Tick, agents); err == nil {
		report.Status.Waiting = deal.WithExposures(report.Status.Waiting, report.Verdicts)
		d.report(report)
	}
	return err
}

// verdicts runs a real tick on a copy of the state, so that no explanation can
// differ from what a tick does.
func verdicts(d *decision, tick Tick, agents []model.Member) (verdicts []signals.AgentVerdict, err error) {
	if len(tick.Self) == 0 {
		tick.Hosted, tick.Self = true, routedAgents(d)
	}
	imagine(d, func() {
		if err = tick.apply(d); err != nil {
			return
		}
		for _, agent := range agents {
			verdicts = append(verdicts, explain.VerdictIn(d.World, lastReport[*deal.TickReport](d.reports), agent))
		}
	})
	return verdicts, err
}

// routedAgents names the agents that a bridge serves, as their own bridges would in a tick.
func routedAgents(d *decision) (names []model.Name) {
	for _, agent := range d.Roster().Members {
		if agent.Routed {
			names = append(names, agent.Name)
		}
	}
	return names
}

// foresee learns whom the next tick will wake, so that a queue leaves them their own fixes as that tick does.
func foresee(d *decision) {
	d.Leniently(func() { _, _ = verdicts(d, Tick{}, nil) }) // bad targets are the tick's to report
}

// imagine runs a step and takes back all that it changed. What it needed to read stays needed.
func imagine(d *decision, step func()) {
	before := *d
	d.imagining = true
	d.ImagineChanges(step)
	d.imagining = before.imagining
	d.turns, d.reports, d.nudged, d.answers = before.turns, before.reports, before.nudged, before.answers
}
