package model

import (
	"time"
)

// Mirror shows a claim on GitHub, as an assignee and a Status. It grants nothing.
type Mirror struct {
	Assign *Assignment `json:"assign,omitempty"`
	Move   *Move       `json:"move,omitempty"`
	// Undo means that the previous values are wanted back.
	Undo bool `json:"undo,omitempty"`
	// Left means that a person withdrew the item, so nothing more is written.
	Left bool `json:"left,omitempty"`
	// UndoUntil is how long the undoing of the claim before this one may still arrive.
	UndoUntil time.Time `json:"undoUntil,omitzero"`
}

// Assignment is an assignee that a claim adds.
type Assignment struct {
	Login     Login     `json:"login"`
	AppliedAt time.Time `json:"appliedAt,omitzero"`
}

// Move is a claim's change of a card's Status. It holds ids only, because a
// private Project's field names must not reach a public branch.
type Move struct {
	Project   NodeID    `json:"project"`
	Card      NodeID    `json:"card"`
	Field     NodeID    `json:"field"`
	From      string    `json:"from"`
	To        string    `json:"to"`
	AppliedAt time.Time `json:"appliedAt,omitzero"`
}

// Assigns reports whether the mirror has added this assignee.
func (m *Mirror) Assigns(login Login) bool {
	return m != nil && m.Assign != nil && m.Assign.Login == login
}

// Undone returns a mirror that asks for the earlier assignee and Status back.
func (m *Mirror) Undone() *Mirror {
	if m == nil {
		return nil
	}
	return &Mirror{Assign: m.Assign, Move: m.Move, Undo: true}
}

// OrNil returns nil for a mirror that shows nothing.
func (m Mirror) OrNil() *Mirror {
	if m.Assign == nil && m.Move == nil {
		return nil
	}
	return &m
}
