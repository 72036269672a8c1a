package wake

import (
	"cmp"

	"example.com/gh-wake/wake/backlog"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/publish"
	"example.com/gh-wake/wake/stack"
	"example.com/gh-wake/wake/world"
)

// Destination asks where an agent's commits for an item go, when no bridge has
// given it a workspace. It adds one to [Plan.Turns], with a Branch only if the
// agent holds the item's claim or owns that pull request. With no item it has only the base.
type Destination struct {
	Agent model.Name
	Item  model.Ref
}

func (c Destination) apply(d *decision) error {
	var turn model.Turn
	if c.Item.IsZero() || c.Item.Repo.Is(d.Home) {
		turn.Base = cmp.Or(d.Config.Base, d.Snapshot.Home.DefaultBranch)
	}
	switch work := d.Record(d.Spelled(c.Item)); {
	case work.Claim == nil && !work.Pull.IsZero() && work.Owner == c.Agent:
		return fault.Misused.Errorf("%s has the pull request %s; for further commits, pass --item %[2]s", work.Item,
			work.Pull)
	case work.Claim == nil && !c.Item.IsZero():
		pull, open := d.OpenPull(work.Item)
		if open && !pull.FromFork && world.Owner(d.World, pull) == c.Agent &&
			backlog.LockObstacle(d.World, work.Lock(), c.Agent).Kind == "" {
			turn.Branch, turn.Base, turn.Allowed = pull.Head, pull.Base, publish.AllowedFor(d.World, work)
		}
	case work.Claim != nil && work.Claim.Agent == c.Agent:
		turn.Entry = model.Entry{Item: work.Item, Kind: work.Claim.Kind}
		turn.Branch, turn.Allowed = work.Branch, publish.AllowedFor(d.World, work)
		if pull, isPull := d.OpenPull(work.Item); isPull {
			turn.Base = pull.Base
		} else if draft, has := world.PullOf(d.World, work); has && !draft.FromFork {
			turn.Branch = draft.Head
		}
	}
	if turn.Branch != "" {
		turn.Footing = stack.StandingOf(d.World, d.Spelled(c.Item)).Footing
	}
	turn.Foreign, _ = world.ForeignProof(d.World, c.Item.Repo) // a failed read is among the problems
	d.turns = append(d.turns, turn)
	return nil
}
