package world

import (
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// pullSets gathers the open pull requests once, so that no agent has to go through them all.
type pullSets struct {
	board   *Board // which adds to the watched repositories
	all     []model.Pull
	known   bool
	derived map[any]any // by type; see FromPulls
}

func gatherPulls(w *World) *pullSets {
	// A failed read is reported to whoever asks.
	if sets := w.memo.pulls; sets != nil && sets.board == w.Board && sets.known {
		return sets
	}
	sets := &pullSets{board: w.Board, known: true}
	for _, repo := range watched(w) {
		pulls, ok := w.Pulls(repo)
		sets.all, sets.known = append(sets.all, pulls...), sets.known && ok
	}
	w.memo.pulls = sets
	return sets
}

// AllPulls returns the open pull requests of the watched repositories.
func AllPulls(w *World) (all []model.Pull, known bool) {
	sets := gatherPulls(w)
	return sets.all, sets.known
}

// FromPulls works a value out from all open pull requests, once for each type and until the state changes.
func FromPulls[T any](w *World, derive func(all []model.Pull) T) T {
	sets := gatherPulls(w)
	return Remember(&sets.derived, any((*T)(nil)), func() any { return derive(sets.all) }).(T)
}

// RequestedPulls returns the open pull requests that ask somebody for a review.
func RequestedPulls(w *World) []model.Pull {
	type requested []model.Pull
	return FromPulls(w, func(all []model.Pull) requested {
		return list.Without(all, func(pull model.Pull) bool { return len(pull.Requests) == 0 })
	})
}

// handedInPulls returns the agents' open pull requests that are no drafts.
func handedInPulls(w *World) []model.Pull {
	type handedIn []model.Pull
	return FromPulls(w, func(all []model.Pull) handedIn {
		return list.Without(all, func(pull model.Pull) bool { return pull.Draft || Owner(w, pull) == "" })
	})
}

func pullsOf(w *World, name model.Name) []model.Pull {
	return FromPulls(w, func(all []model.Pull) map[model.Name][]model.Pull {
		return groupBy(all, func(pull model.Pull) model.Name { return Owner(w, pull) })
	})[name]
}
