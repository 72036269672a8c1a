package wake

import "cmp"

// Destination asks where an agent's commits for an item go, when no bridge has
// given it a workspace. It adds one to [Plan.Turns], with a Branch only if the
// agent holds the item's claim or owns that pull request. With no item it has only the base.
type Destination struct {
	Agent Name
	Item  Ref
}

func (c Destination) apply(d *decision) error {
	var turn Turn
	if c.Item.IsZero() || c.Item.Repo.Is(d.home) {
		turn.Base = cmp.Or(d.Config.Base, d.Snapshot.Home.DefaultBranch)
	}
	switch work := d.work(Lock{Item: d.spelled(c.Item)}); {
	case work.Claim == nil && !work.Pull.IsZero() && work.Owner == c.Agent:
		return Misused.Errorf("%s has the pull request %s; for further commits, pass --item %[2]s", work.Item, work.Pull)
	case work.Claim == nil && !c.Item.IsZero():
		pull, open := d.openPull(work.Item)
		if open && !pull.FromFork && d.owner(pull) == c.Agent && d.lockObstacle(work.Lock(), c.Agent).Kind == "" {
			turn.Branch, turn.Base, turn.Allowed = pull.Head, pull.Base, d.allowedFor(work)
		}
	case work.Claim != nil && work.Claim.Agent == c.Agent:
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
