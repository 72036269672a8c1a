package train

import (
	"cmp"
	"slices"

	"example.com/gh-wake/wake/evidence"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/stack"
	"example.com/gh-wake/wake/work"
	"example.com/gh-wake/wake/world"
)

// WhyUnsettled says what a person or an agent must first settle about a pull request. It is empty if nothing.
func WhyUnsettled(w *world.World, pull model.Pull) string {
	issue, _ := world.IssueWork(w, pull)
	record := w.Record(pull.Ref)
	trouble, _ := work.FixNeeded(w, pull)
	switch parked := cmp.Or(record.Parked, issue.Parked); {
	case pull.Ref.Repo != w.Home || pull.FromFork:
		return "its branch is not in " + string(w.Home)
	case pull.Base != evidence.BaseOf(w):
		return "its base is not " + evidence.BaseOf(w)
	case world.Borrowed(w, pull):
		return "it was only handed to an agent, so it is its author's to merge"
	case parked != nil:
		return "it is set aside: " + parked.Reason
	case pull.Draft:
		return "it is a draft"
	case record.Claim != nil || issue.Claim != nil:
		return "an agent is working on it"
	}
	return cmp.Or(world.Cancelled(w, pull).Text, trouble.Why, work.TroubleOf(w, pull).Why)
}

// InOrder returns the agents' open pull requests of home in the train's order. Those that have none yet come last, and
// none comes before what it stands on.
func InOrder(w *world.World) []model.Pull {
	type ordered []model.Pull
	return world.FromPulls(w, func(all []model.Pull) (pulls ordered) {
		own := list.Only(all, func(p model.Pull) bool { return p.Ref.Repo == w.Home && world.Owner(w, p) != "" })
		refs := slices.SortedFunc(slices.Values(list.Map(own, func(p model.Pull) model.Ref { return p.Ref })),
			model.CompareRefs)
		first := list.Only(slices.Concat([]model.Ref{evidence.RepairOf(w.State)}, w.State.Train.Order),
			func(ref model.Ref) bool { return slices.Contains(refs, ref) })
		for _, ref := range stack.Below(w, slices.Concat(first, refs)...) {
			if pull, open := w.OpenPull(ref); open {
				pulls = append(pulls, pull)
			}
		}
		return pulls
	})
}

// CarOf returns a pull request as a machine needs it.
func CarOf(w *world.World, pull model.Pull) model.Car {
	place := stack.StandingOf(w, pull.Ref)
	return model.Car{
		Tip: model.Tip{Pull: pull.Ref, Head: pull.Commit}, Change: world.ChangeOf(w, pull),
		Needs: model.PullsOf(place.On), Borrowed: place.Foreign(), Repair: evidence.RepairOf(w.State) == pull.Ref,
	}
}

// Cars returns the pull requests that may board, in order, and the collisions that an agent is to mend.
func Cars(w *world.World) (cars []model.Car, mending []model.Collision) {
	for _, pull := range InOrder(w) {
		a, car := evidence.Of(w, pull), CarOf(w, pull)
		collision, collides := evidence.CollisionOf(w, pull)
		switch {
		case collides && collision.Behind.IsZero():
			collision.Stalled = w.Record(pull.Ref).Parked != nil || !work.NeedsFix(w, pull)
			mending = append(mending, collision)
		case a.State != model.PullProven && !collides, WhyUnsettled(w, pull) != "":
			// One that has been mended, and is only about to be proven, is still worth waiting for.
			if last, had := list.Find(w.State.Train.Collisions, func(c model.Collision) bool {
				return c.Pull == pull.Ref && c.Behind.IsZero() && (a.Pending || w.Record(pull.Ref).Claim != nil)
			}); had {
				mending = append(mending, last)
			}
		case hasAll(cars, car.Needs...):
			cars = append(cars, car)
		}
	}
	return cars, mending
}

func hasAll(cars []model.Car, needs ...model.Ref) bool {
	return !slices.ContainsFunc(needs, func(need model.Ref) bool {
		return !slices.ContainsFunc(cars, func(car model.Car) bool { return car.Pull == need })
	})
}

// Aboard returns the seats of the last train whose pull requests are still as they were, and may still be there.
func Aboard(w *world.World) []model.Seat {
	type aboard []model.Seat
	if len(w.State.Train.Seats) == 0 || len(w.Config.Verify) == 0 {
		return nil
	}
	return world.FromPulls(w, func([]model.Pull) (seats aboard) {
		cars, _ := Cars(w)
		var kept []model.Car
		for _, car := range cars {
			pull, _ := w.OpenPull(car.Pull)
			if seat, seated := evidence.Seated(w, pull); seated && hasAll(kept, car.Needs...) {
				kept, seats = append(kept, car), append(seats, seat)
			}
		}
		return seats
	})
}

// IsAboard reports whether a pull request is among [Aboard].
func IsAboard(w *world.World, pull model.Ref) bool {
	return slices.ContainsFunc(Aboard(w), func(seat model.Seat) bool { return seat.Pull == pull })
}
