package ghsource

import (
	"testing"

	"example.com/gh-wake/wake"
)

// moveOf moves a card from the board's first column to its second.
func moveOf(board wake.Backlog, index int) wake.Effect {
	card := board.Cards[index]
	return wake.Effect{Item: card.Item, Move: &wake.Move{
		Project: board.Project, Card: card.ID, Field: board.StatusField, From: board.Statuses[0].ID, To: board.Statuses[1].ID,
	}}
}

func TestEffectsCanBeRepeatedAndUndone(t *testing.T) {
	h := serve(t, mixedBoard)
	c := h.client("owner")
	move, assign := moveOf(h.board(c), 1), wake.Effect{Item: ref(1), Assignee: "ada-bot"}
	for _, step := range []struct {
		undo      bool
		status    string
		assignees []wake.Login
	}{{false, "Doing", []wake.Login{"ada-bot"}}, {true, "Todo", nil}} {
		move.Undo, assign.Undo = step.undo, step.undo
		for _, effect := range []wake.Effect{move, assign, move, assign} {
			check(t, c.Apply(t.Context(), effect))
		}
		equal(t, "status", h.board(c).Cards[1].Status.Name, step.status)
		equal(t, "assignees", itemOf(t, c, ref(1)).Assignees, step.assignees)
	}
}

func TestEffectsThatDoNotLandAreErrors(t *testing.T) {
	h := serve(t, mixedBoard)
	err := h.client("owner").Apply(t.Context(), wake.Effect{Item: ref(1), Assignee: "stranger"})
	fails(t, err, wake.Denied, "acme/app#1", "ignored", "stranger")
	err = h.client("stranger").Apply(t.Context(), wake.Effect{Item: ref(1), Assignee: "ada-bot"})
	fails(t, err, wake.Denied, "ignored")
	err = h.client("stranger").Apply(t.Context(), moveOf(h.board(h.client("owner")), 1))
	fails(t, err, wake.Denied, "moving the card of acme/app#1")
}
