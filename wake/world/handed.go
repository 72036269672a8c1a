package world

import (
	"slices"

	"example.com/gh-wake/wake/model"
)

// handedAsItIs reports whether a writer has handed a pull request to an agent, and no stranger has edited it since.
// The bot that opened it rewrites it all the time.
func handedAsItIs(w *World, item model.Item) bool {
	handed := w.Record(item.Ref).Handed
	return handed != nil && !slices.ContainsFunc(item.Changes, func(edit model.Change) bool {
		return edit.Kind == model.Edited && !model.ClearlyBefore(edit.At, handed.Since.At) &&
			(edit.Actor != item.Author || !edit.Actor.IsBot()) && !Trusted(w, item.Ref.Repo, edit.Actor)
	})
}

// Borrowed reports whether an agent has a pull request only because a writer has handed it over. Whether it is a draft,
// and what it stands on, is still for its author to say.
func Borrowed(w *World, pull model.Pull) bool {
	record := w.Record(pull.Ref)
	return record.Handed != nil && !record.Opened && pullAuthor(w, pull) == ""
}
