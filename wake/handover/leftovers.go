package handover

import (
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

// NoteLeftovers keeps them with the work on their branch, or else with the agent's only claim.
func NoteLeftovers(l *ledger.Ledger, name model.Name, leftovers *model.Leftovers) {
	if leftovers == nil {
		return
	}
	claims := list.Only(world.ClaimsOf(l.World, name), func(r model.Work) bool { return r.Duty == model.DutyWork })
	if len(claims) != 1 {
		claims = list.Only(ownedBy(l.World, name), func(r model.Work) bool { return r.Branch == leftovers.Branch })
	}
	for _, work := range claims {
		work.Leftovers = leftovers.Public()
		l.PutWork(work)
	}
}

// NoteWork keeps where a turn has left its work.
func NoteWork(l *ledger.Ledger, pulse model.Pulse, receipt model.Receipt) {
	work, tracked := l.State.Work[pulse.Claimed.Lock()]
	if !tracked || work.Duty != model.DutyWork {
		return
	}
	if receipt.Branch != "" && pulse.Claimed.Kind.OpensPull() && world.HoldsClaim(l.World, pulse.Agent, work.Lock()) {
		work.Branch = receipt.Branch
	}
	if receipt.Ran || pulse.Resubmits && receipt.Outcome == model.Finished {
		work.Leftovers = receipt.Leftovers.Public()
	}
	// A held change has one try without its agent, or a failure would repeat for ever. Its files stay allowed.
	if (receipt.Ran || pulse.Resubmits) && receipt.Counted() && receipt.Submission == nil && work.Parked == nil {
		work.Protected = nil
	}
	l.PutWork(work)
}
