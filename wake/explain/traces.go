package explain

import (
	"slices"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

// TracesReport answers wake.Traces.
type TracesReport struct {
	Pulls       []model.Pull // the agents' open ones
	Assignments []model.Assigning
	Moves       []model.Moving
}

// Traces finds what the agents' work has put on GitHub, and GitHub still shows.
func Traces(w *world.World) *TracesReport {
	pulls, _ := world.AllPulls(w) // a failed read is among the plan's problems
	report := &TracesReport{Pulls: list.Only(pulls, func(pull model.Pull) bool { return world.Owner(w, pull) != "" })}
	for _, work := range w.WorkWhere(func(r model.Work) bool { return r.Mirror != nil }) {
		item, _ := w.Item(work.Item)
		if assign := work.Mirror.Assign; assign != nil && slices.Contains(item.Assignees, assign.Login) {
			report.Assignments = append(report.Assignments, model.Assigning{Item: work.Item, Login: assign.Login})
		}
		if move := work.Mirror.Move; move != nil {
			if card, _ := world.CardSince(w, move.Card, w.Began); card.Status.ID == move.To {
				report.Moves = append(report.Moves, model.Moving{Item: work.Item, Move: *move})
			}
		}
	}
	return report
}
