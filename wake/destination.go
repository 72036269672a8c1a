package wake

import "cmp"

// Destination asks where an agent's commits for an item go, when no bridge has
// given it a workspace. It adds one to [Plan.Turns], with a Branch only if the
// agent holds the item's claim. With no item it has only the base.
type Destination struct {
	Agent Name
	Item  Ref
}

func (c Destination) apply(d *decision) error {
	var turn Turn
	if c.Item.IsZero() || c.Item.Repo.Is(d.home) {
		turn.Base = cmp.Or(d.Config.Base, d.Snapshot.Home.DefaultBranch)
	}
	if work := d.state.Work[Lock{Item: d.spelled(c.Item)}]; work.Claim != nil && work.Claim.Agent == c.Agent {
		turn.Branch, turn.Allowed = work.Branch, d.allowedFor(work)
		if pull, isPull := d.openPull(work.Item); isPull {
			turn.Base = pull.Base
		} else if draft, has := d.pullOf(work); has && !draft.FromFork {
			turn.Branch = draft.Head
		}
	}
	d.plan.Turns = append(d.plan.Turns, turn)
	return nil
}
