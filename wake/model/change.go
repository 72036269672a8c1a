package model

import (
	"strings"
	"time"

	"example.com/gh-wake/wake/list"
)

// LastChange returns the newest event of an item's timeline that matches.
func LastChange(item Item, matches func(Change) bool) (Change, bool) {
	return list.Newest(item.Changes, matches)
}

// ReopenedSince returns the last reopening of an item after a time.
func ReopenedSince(item Item, since time.Time) (Change, bool) {
	return LastChange(item, func(c Change) bool { return c.Kind == Reopened && !c.At.Before(since) })
}

// LastLabelling returns the event that last set a label.
func LastLabelling(item Item, label string) (Change, bool) {
	return LastChange(item, func(c Change) bool { return c.Kind == Labeled && strings.EqualFold(c.Label, label) })
}

// LastAssignment returns the event that last assigned a login.
func LastAssignment(item Item, login Login) (Change, bool) {
	return LastChange(item, func(c Change) bool { return c.Kind == Assigned && c.Assignee == login })
}

// Wording stands for an issue's title and text, to tell whether they have changed. Empty is unknown.
type Wording string

var tickedBox = strings.NewReplacer("[x]", "[ ]", "[X]", "[ ]")

// WordingOf ignores spacing and which boxes are ticked, as neither changes what is asked for.
func WordingOf(title, body string) Wording {
	return Wording(ShortHash(strings.Fields(title), strings.Fields(tickedBox.Replace(body))))
}

// WithEditOf adds a text's last edit, as the text may have been read a moment after the item's changes.
func WithEditOf(item Item, text Text) Item {
	if !text.EditedAt.IsZero() {
		item.Changes = list.With(item.Changes, Change{Kind: Edited, Actor: text.Editor, At: text.EditedAt})
	}
	return item
}
