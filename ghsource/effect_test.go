package ghsource

import (
	"testing"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

// moveOf moves a card from the board's first column to its second.
func moveOf(board model.Backlog, index int) model.Moving {
	card := board.Cards[index]
	return model.Moving{Item: card.Item, Move: model.Move{
		Project: board.Project, Card: card.ID, Field: board.StatusField, From: board.Statuses[0].ID, To: board.Statuses[1].ID,
	}}
}

func TestEffectsCanBeRepeatedAndUndone(t *testing.T) {
	h := serve(t, mixedBoard)
	c := h.client("owner")
	move, assign := moveOf(h.board(c), 1), model.Assigning{Item: ref(1), Login: "ada-bot"}
	for _, step := range []struct {
		undo      bool
		status    string
		assignees []model.Login
	}{{false, "Doing", []model.Login{"ada-bot"}}, {true, "Todo", nil}} {
		move.Undo, assign.Undo = step.undo, step.undo
		for range 2 {
			check(t, c.Move(t.Context(), move))
			check(t, c.Assign(t.Context(), assign))
		}
		equal(t, "status", h.board(c).Cards[1].Status.Name, step.status)
		equal(t, "assignees", itemOf(t, c, ref(1)).Assignees, step.assignees)
	}
}

func TestEffectsThatDoNotLandAreErrors(t *testing.T) {
	h := serve(t, mixedBoard)
	err := h.client("owner").Assign(t.Context(), model.Assigning{Item: ref(1), Login: "stranger"})
	fails(t, err, fault.Denied, "acme/app#1", "ignored", "stranger")
	err = h.client("stranger").Assign(t.Context(), model.Assigning{Item: ref(1), Login: "ada-bot"})
	fails(t, err, fault.Denied, "ignored")
	err = h.client("stranger").Move(t.Context(), moveOf(h.board(h.client("owner")), 1))
	fails(t, err, fault.Denied, "moving the card of acme/app#1")
}
