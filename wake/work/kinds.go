package work

import (
	"slices"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

// finder lists an agent's work of one kind.
type finder struct {
	kind model.Kind
	find func(*world.World, model.Member) []model.Entry
	// gone says why an entry that it no longer finds needs no turn. Work on an issue has none.
	gone string
}

// finders has the kinds of work in pickup order. The backlog comes after them all.
var finders = []finder{
	{model.KindFix, fixes, "it needs no fix any more"},
	{model.KindReview, Reviews, "it needs no review any more"},
	{model.KindReply, replies, "the mention has been answered"},
	{model.KindContinue, continuations, ""},
	{model.KindTask, Tasks, ""},
}

// FindAgain looks for an entry among an agent's work as it is now. If it is not there, gone says why.
func FindAgain(w *world.World, agent model.Member, entry model.Entry) (found model.Entry, gone string) {
	of := finders[slices.IndexFunc(finders, func(f finder) bool { return f.kind == entry.Kind })]
	for _, found := range of.find(w, agent) {
		if found.Item == entry.Item {
			return found, ""
		}
	}
	return model.Entry{}, of.gone
}
