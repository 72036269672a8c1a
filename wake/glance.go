package wake

import (
	"example.com/gh-wake/wake/explain"
)

const glanceEntries = 10

// CachedOverview is a stored [Overview] that asks for no read. It sets [Plan.Overview],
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
	if d.plan.Overview = known(Overview{Stored: true}).Overview; d.plan.Overview != nil {
		return nil
	}
	status := known(Status{Pulls: true}).Status
	if status == nil {
		status = Decide(in, Status{}).Status
	}
	d.plan.Overview = &explain.OverviewReport{Status: status, Queue: known(Queue{Limit: glanceEntries}).Queue}
	return nil
}
