package wake

import (
	"example.com/gh-wake/wake/deal"
	"example.com/gh-wake/wake/jobs"
	"example.com/gh-wake/wake/landing"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/publish"
	"example.com/gh-wake/wake/schedule"
	"example.com/gh-wake/wake/upkeep"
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
	var step landing.Step
	if world.WhyInherited(d.World) == "" {
		settle(d)
		ledger.AnnouncePulls(d.Ledger)
		ledger.SendDeferredMentions(d.Ledger)
		if world.WhyDisabled(d.World) == "" {
			upkeep.RunRoutines(d.Ledger)
		}
		publish.ShowEvidence(d.Ledger)
		step = carryOn(d)
		publish.ReviewOutbox(d.Ledger, func(model.Write) bool { return true })
	}
	report := deal.Round(d.Ledger, targets, d.nudged)
	if len(targets) == 0 {
		report.WhyNobody = whyNobody
	} else {
		jobs.CallWorker(d.Ledger, step)
		if !d.imagining { // or a view would tell of a call that nobody has made
			for i := range report.Agents {
				deal.ShowCall(d.World, &report.Agents[i])
			}
		}
		upkeep.ParkStranded(d.Ledger, targets)
		upkeep.ParkCircle(d.Ledger)
		upkeep.FollowRelease(d.Ledger)
	}
	d.nudged, report.RecheckAt = nil, d.RecheckAt
	report.WorkToCome = schedule.WorkToCome(d.World, report.Agents)
	report.ChecksRun = len(targets) > 0 && schedule.ChecksRun(d.World)
	d.report(report)
	return nil
}
