package wake

import (
	"example.com/gh-wake/wake/backlog"
	"example.com/gh-wake/wake/deal"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/publish"
	"example.com/gh-wake/wake/turns"
	"example.com/gh-wake/wake/world"
)

// Tick decides who to wake and for what. It reports a [deal.TickReport].
type Tick struct {
	Targets []model.Name // an explicit list, which outranks the config
	Self    []model.Name // what the source self stands for
	Hosted  bool         // in the Action, where the default is the team
}

func (c Tick) apply(d *decision) error {
	targets, whyNobody, err := targets(d.World, c)
	if err != nil {
		return err
	}
	report := &deal.TickReport{}
	if world.WhyInherited(d.World) == "" {
		settle(d)
		ledger.AnnouncePulls(d.Ledger)
		publish.ReviewOutbox(d.Ledger, func(model.Write) bool { return true })
	}
	if len(targets) == 0 {
		report.WhyNobody = whyNobody
	}
	var seats []*deal.Seat
	d.Dealing = nil
	for _, agent := range targets {
		deal.RetireEmptyPulse(d.Ledger, agent)
		seats = append(seats, deal.SeatOf(d.World, agent))
	}
	t := deal.NewTable(d.World)
	for _, s := range deal.DealingOrder(d.World, seats, t) {
		if s.Verdict.Signals.Idle.On {
			report.IdleOut = append(report.IdleOut, s.Name)
		}
		if pulse, ok := deal.To(d.Ledger, s, t, d.nudged); ok {
			report.Pulses = append(report.Pulses, pulse)
		}
	}
	for _, s := range seats {
		report.Agents = append(report.Agents, s.Verdict)
		turns.Summon(d.Ledger, s.Member)
	}
	report.Release, report.Census, report.Tally = world.CurrentRelease(d.World), backlog.Count(d.World), t.Tally
	d.nudged = nil
	d.report(report)
	return nil
}
