package wake

import (
	"example.com/gh-wake/wake/explain"
)

const cachedEntries = 10

// CachedOverview is a stored [Overview] that asks for no read. It reports an [explain.OverviewReport],
// and leaves out the verdicts, the queue and the waiting pull requests as far
// as the snapshot does not have their facts.
type CachedOverview struct{}

func (CachedOverview) apply(d *decision) error {
	in := d.in
	in.State = d.State
	// Each part has a decision of its own, as one that lacks a fact is void as a whole.
	known := func(command Command) Plan {
		if plan := Decide(in, command); plan.Needs.Empty() {
			return plan
		}
		return Plan{}
	}
	if overview := ReportOf[*explain.OverviewReport](known(Overview{Stored: true})); overview != nil {
		d.report(overview)
		return nil
	}
	status := ReportOf[*explain.StatusReport](known(Status{Pulls: true}))
	if status == nil {
		status = ReportOf[*explain.StatusReport](Decide(in, Status{}))
	}
	queue := ReportOf[*explain.QueueReport](known(Queue{Limit: cachedEntries}))
	d.report(&explain.OverviewReport{Status: status, Queue: queue})
	return nil
}
