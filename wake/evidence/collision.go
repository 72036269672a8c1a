package evidence

import (
	"slices"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/stack"
	"example.com/gh-wake/wake/world"
)

// CollisionOf returns what the train has found against a pull request, while it and the others are as they were then.
func CollisionOf(w *world.World, pull model.Pull) (model.Collision, bool) {
	return list.Find(w.State.Train.Collisions, func(c model.Collision) bool {
		return c.Pull == pull.Ref && c.Change == world.ChangeOf(w, pull) && len(w.Config.Verify) > 0 &&
			!slices.ContainsFunc(c.With, func(tip model.Tip) bool {
				other, open := w.OpenPull(tip.Pull)
				return !open || world.ChangeOf(w, other) != tip.Head || world.RuledOut(w, other)
			})
	})
}

// ConflictsAlone reports whether GitHub sees a conflict, and that cannot come from others' commits in the pull request.
func ConflictsAlone(w *world.World, pull model.Pull) bool {
	return pull.Conflicting && !stack.Moved(w, pull) && len(stack.StandingOf(w, pull.Ref).Supports) == 0
}

// Seated reports whether a pull request, as it is now, was in the last train.
func Seated(w *world.World, pull model.Pull) (model.Seat, bool) {
	return list.Find(w.State.Train.Seats, func(seat model.Seat) bool {
		return seat.Pull == pull.Ref && seat.Change == world.ChangeOf(w, pull)
	})
}

// RepairOf returns the pull request that is to mend a red base, if there is one yet.
func RepairOf(state model.State) model.Ref {
	switch red := state.Proofs.Red; {
	case red == nil:
		return model.Ref{}
	case red.Culprit != nil:
		return red.Issue
	default:
		return state.Work[model.Lock{Item: red.Issue}].Pull
	}
}
