package wake

import (
	"slices"

	"example.com/gh-wake/wake/model"
)

// Unhurried says that the state branch is busy. A plan that only keeps the books is then put off: it changes nothing,
// and has [Plan.PutOff] set. Any later tick comes to the same, and its sender keeps the receipts.
type Unhurried struct{}

func (Unhurried) apply(d *decision) error {
	d.unhurried = true
	return nil
}

// CanRide reports whether a receipt may wait a few minutes for a commit that something else asks for.
func CanRide(command Command) bool {
	switch c := command.(type) {
	case Started, Mirrored:
		return true
	case Sent:
		_, opens := c.Write.Message.(model.PullRequest) // a tick sees that on GitHub anyway
		return c.CanWait() || opens && c.Err == nil
	}
	return false
}

// onlyKeepsBooks reports whether no agent and no person waits for a decision. A job is taken with the next commit.
func onlyKeepsBooks(d *decision) bool {
	return len(d.turns) == 0 && len(d.State.Landing.Consents) == 0 && !d.State.Landing.Unproven &&
		!slices.ContainsFunc(d.Events, func(e model.Event) bool {
			return e.Type != model.EventPulseStarted && !e.Delivered()
		})
}

func putOff(plan Plan, state model.State) Plan {
	return Plan{
		Needs: plan.Needs, Problems: plan.Problems, Warnings: plan.Warnings, Accounts: plan.Accounts,
		PutOff: true, State: state,
		Reports: slices.DeleteFunc(plan.Reports, func(r Report) bool { _, isJob := r.(*model.Job); return isJob }),
	}
}
