package handover

import (
	"cmp"
	"maps"
	"slices"

	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

const (
	keptHandoffs = 3
	// Older ones are kept for as long as their items are open, up to this many.
	maxHandoffs = 12
)

// Handoffs lists everybody's, oldest first.
func Handoffs(w *world.World) []model.Handoff {
	all := slices.Concat(slices.Collect(maps.Values(w.State.Handoffs))...)
	slices.SortFunc(all, func(a, b model.Handoff) int { return cmp.Compare(a.ID, b.ID) })
	return all
}

// putHandoff stores a handoff in the place of the one with its id, or as the agent's newest.
func putHandoff(l *ledger.Ledger, handoff model.Handoff) {
	own := slices.Clone(l.State.Handoffs[handoff.Agent])
	if i := slices.IndexFunc(own, func(h model.Handoff) bool { return h.ID == handoff.ID }); i >= 0 {
		own[i] = handoff
	} else {
		own = append(own, handoff)
	}
	recent := own[max(0, len(own)-keptHandoffs)].ID
	own = list.Without(own, func(h model.Handoff) bool {
		return h.ID < recent && !h.Unread && !slices.ContainsFunc(h.Work, func(s model.Standing) bool {
			_, open := l.State.Work[model.Lock{Item: s.Item}]
			return open
		})
	})
	for len(own) > maxHandoffs {
		least := 0
		for i := range len(own) - keptHandoffs {
			if worth(l.World, own[i], own[i+1:]) < worth(l.World, own[least], own[least+1:]) {
				least = i
			}
		}
		own = slices.Delete(own, least, least+1)
	}
	l.State.Handoffs[handoff.Agent], l.Changed = own, true
}

// worth ranks a handoff by what it tells and its agent's later ones do not.
func worth(w *world.World, h model.Handoff, later []model.Handoff) int {
	last := func(tells func(model.Handoff, model.Ref) bool) bool {
		return slices.ContainsFunc(h.Work, func(s model.Standing) bool {
			_, open := w.State.Work[model.Lock{Item: s.Item}]
			return open && tells(h, s.Item) &&
				!slices.ContainsFunc(later, func(other model.Handoff) bool { return tells(other, s.Item) })
		})
	}
	switch {
	case last(func(h model.Handoff, item model.Ref) bool { return !h.Empty() && h.Covers(item) }):
		return 3
	case h.Unread && !h.Empty(), last(func(h model.Handoff, item model.Ref) bool { return h.Unpushed().Covers(item) }):
		return 2
	case last(model.Handoff.Covers):
		return 1
	}
	return 0
}
