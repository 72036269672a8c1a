package deal

import (
	"slices"

	"example.com/gh-wake/wake/work"
	"example.com/gh-wake/wake/world"
)

// keenestFirst moves up the agents whose next work is of a kind that they prefer. Otherwise one that has been idle
// for longer would take it from them.
func keenestFirst(w *world.World, order []*Seat, t *table) []*Seat {
	keenness := map[*Seat]int{}
	for _, s := range order {
		if !s.Prefer.Empty() && w.Dealing[s.Name] {
			want := work.QueuePart{Limit: 1, NewItems: t.room > 0, Skip: t.dealt}
			for _, next := range work.Queue(w, s.Member, want) {
				keenness[s] = work.Preference(w, s.Member, next)
			}
		}
	}
	slices.SortStableFunc(order, func(a, b *Seat) int { return keenness[b] - keenness[a] })
	return order
}

func warnOfRouting(w *world.World) {
	if w.Board != nil {
		for _, problem := range work.UnknownValues(w.Config, w.Board.Backlog, world.BoardIsSecret(w)) {
			w.Warn("%s", problem)
		}
	}
}
