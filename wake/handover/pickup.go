package handover

import (
	"cmp"
	"regexp"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/work"
	"example.com/gh-wake/wake/world"
)

// A handoff's queue has so many entries of each sort, and more of one where
// the other would leave it under the least.
const (
	assignedPickups = 2
	freePickups     = 3
	leastPickups    = 3
)

func pickups(w *world.World, h model.Handoff) (pickups []model.Pickup) {
	agent := w.Member(h.Agent)
	assigned := list.Without(work.Duties(w, agent), func(e model.Entry) bool { return h.Avoids(e.Item, w.Home) })
	free := work.FreeFor(w, agent, freePickups, func(item model.Item) bool {
		return work.Unfit(w, agent, item) == "" && !h.Avoids(item.Ref, w.Home)
	})
	entries := list.Head(assigned, max(assignedPickups, leastPickups-len(free)))
	for _, item := range free {
		entries = list.With(entries, work.BacklogEntry(w, item))
	}
	for _, entry := range entries {
		item, _ := w.Item(entry.Item)
		pickups = append(pickups, model.Pickup{
			Item: entry.Item, Kind: entry.Kind, Scope: world.TitleOf(w, item), Effort: effort(w, item),
			Assigned: entry.Kind != model.KindBacklog && entry.Kind != model.KindTask &&
				entry.Kind != model.KindRoutine,
		})
	}
	return pickups
}

var effortLabel = regexp.MustCompile(`(?i)^(?:size|effort|estimate|(?:story[ -]?)?points?)\s*[:/= -]+\s*(\S.*)$`)

// effort comes from the board, else from a label. A pull request has that of its issue.
func effort(w *world.World, item model.Item) string {
	if issue := w.Record(item.Ref).Issue; !issue.IsZero() {
		item, _ = w.Item(issue)
	}
	var effort string
	if card, _ := world.CardOf(w, item.Ref); !world.BoardIsSecret(w) {
		effort = card.Effort
	}
	for _, label := range item.Labels {
		if match := effortLabel.FindStringSubmatch(label); match != nil {
			effort = cmp.Or(effort, match[1])
		}
	}
	return cmp.Or(prose.Scrub(effort), "unknown")
}
