package wake

import "slices"

// Effect is a write to GitHub that follows the commit. Each is safe to repeat, and names the
// command that is its receipt.
//
// A [Write] is stored in the outbox. The others follow from wanted state that is stored already, and
// are decided anew from what GitHub shows: [Assigning], [Moving], [Summons] and [BuildOrder].
type Effect interface {
	effect()
}

// Assigning adds a mirror's assignee, or removes it. Answer it with [Mirrored].
type Assigning struct {
	Item  Ref
	Login Login
	Undo  bool
}

// Moving moves a mirror's card, or moves it back. Answer it with [Mirrored].
type Moving struct {
	Item Ref
	Move Move
	Undo bool
}

func (Assigning) effect()  {}
func (Moving) effect()     {}
func (Summons) effect()    {}
func (BuildOrder) effect() {}
func (Write) effect()      {}

// dropEffects takes back the effects of one type that match.
func dropEffects[E Effect](d *decision, matches func(E) bool) {
	d.plan.Effects = slices.DeleteFunc(slices.Clone(d.plan.Effects), func(effect Effect) bool {
		e, is := effect.(E)
		return is && matches(e)
	})
}
