package wake

import (
	"cmp"
	"fmt"
	"strings"
)

// Tick decides who to wake and for what. It sets [Plan.Tick].
type Tick struct {
	Targets []Name // an explicit list, which outranks the config
	Self    []Name // what the source self stands for
	Hosted  bool   // in the Action, where the default is the team
}

// TickReport answers [Tick].
type TickReport struct {
	Release   *Release // nil if the backlog is unreadable
	Census    *Census
	Tally     Tally
	WhyNobody string // set if there is no target
	IdleOut   []Name
	Agents    []AgentVerdict
	Pulses    []Pulse // the new ones
}

// AgentVerdict says whether a target was woken, and why.
type AgentVerdict struct {
	Name    Name
	Signals Signals
	Wake    bool
	Reason  string
	Change  Outlook
	Queue   []Entry

	phase   Phase
	exposed *Exposed
}

// Word is the verdict in a word: wake, or else the agent's [Phase].
func (v AgentVerdict) Word() string {
	if v.Wake {
		return "wake"
	}
	return string(cmp.Or(v.phase, PhaseAsleep))
}

func (v *AgentVerdict) explain(why Signal) { v.Reason, v.Change = why.Evidence, why.Change }

func (c Tick) apply(d *decision) error {
	targets, whyNobody, err := d.targets(c)
	if err != nil {
		return err
	}
	report := &TickReport{}
	if d.inherited() == "" {
		d.settle()
		d.announcePulls()
		d.reviewOutbox(func(Write) bool { return true })
	}
	if len(targets) == 0 {
		report.WhyNobody = whyNobody
	}
	var seats []*seat
	d.dealing = nil
	for _, agent := range targets {
		d.retireEmptyPulse(agent)
		seats = append(seats, d.seat(agent))
	}
	t := d.newTable()
	for _, s := range d.dealingOrder(seats, t) {
		if s.verdict.Signals.Idle.On {
			report.IdleOut = append(report.IdleOut, s.Name)
		}
		if pulse, ok := d.deal(s, t); ok {
			report.Pulses = append(report.Pulses, pulse)
		}
	}
	for _, s := range seats {
		report.Agents = append(report.Agents, s.verdict)
		d.summon(s.member)
	}
	report.Release, report.Census, report.Tally = d.release(), d.census(), t.tally
	d.plan.Tick, d.nudged = report, nil
	return nil
}

func (d *decision) tally() Tally {
	var tally Tally
	if pulls, ok := d.pulls(d.home); ok {
		tally.OpenPRs = new(len(pulls))
	}
	if census := d.census(); census != nil {
		tally.UpperBound = census.Unexamined > 0
		if census.LeftOut[ExcludedUnreadable] == 0 || len(d.plan.Problems) == 0 {
			tally.Unassigned = new(census.Free + census.Unexamined)
		}
	}
	return tally
}

func (d *decision) whyNoWork(agent member, want queuePart) string {
	switch census, declined := d.census(), d.lastDecline(agent.Name); {
	case census == nil:
		return "the backlog could not be read"
	case !want.newItems:
		return d.tooManyPulls()
	case declined != "":
		return declined
	case census.Free > 0 && len(agent.Labels) > 0:
		return "no free item has one of its labels (" + strings.Join(agent.Labels, ", ") + ")"
	case census.Unexamined > 0:
		return fmt.Sprintf("none of the first %d ready items can be picked up", maxExamined)
	case census.LeftOut[ExcludedUnreadable] > 0:
		return "part of the backlog could not be read"
	}
	return "nothing in the backlog can be picked up"
}

// retireEmptyPulse ends a waiting pulse all of whose work has gone, so that the
// agent can get one for other work.
func (d *decision) retireEmptyPulse(agent member) {
	pulse := d.state.Agents[agent.Name].Pulse
	if !pulse.Waiting() || d.keepsScan() && d.Snapshot.Backlog.readAt.Before(pulse.SentAt) {
		return
	}
	if len(d.stillFree(agent, *pulse)) == 0 && len(d.plan.Problems) == 0 {
		d.cancelPulse(agent.Name, "its work has gone", !d.hasHeadStart(pulse))
	}
}
