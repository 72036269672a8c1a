package model

// Effect is a write to GitHub that follows the commit. Each is safe to repeat, and names the
// command that is its receipt.
//
// A [Write] is stored in the outbox. The others follow from wanted state that is stored already, and
// are decided anew from what GitHub shows: [Assigning], [Moving], [Summons] and [BuildOrder].
type Effect interface {
	effect()
}

// Assigning adds a mirror's assignee, or removes it. Answer it with wake.Mirrored.
type Assigning struct {
	Item  Ref
	Login Login
	Undo  bool
}

// Moving moves a mirror's card, or moves it back. Answer it with wake.Mirrored.
type Moving struct {
	Item Ref
	Move Move
	Undo bool
}

func (Assigning) effect() {}

func (Moving) effect() {}
