package model

import (
	"slices"
	"time"

	"example.com/gh-wake/wake/list"
)

// SunsetCause says how a session ended.
type SunsetCause string

// The causes. Only the first two come with the agent's own notes.
const (
	SunsetDeclared SunsetCause = "declared"
	SunsetContext  SunsetCause = "context"
	SunsetDied     SunsetCause = "died"
	SunsetStale    SunsetCause = "stale"
	SunsetLimit    SunsetCause = "limit"
)

// Handoff is what a session leaves to whoever goes on with its work.
type Handoff struct {
	ID    int64       `json:"id"` // the number of its event
	Agent Name        `json:"agent"`
	At    time.Time   `json:"at"`
	Cause SunsetCause `json:"cause"`
	Why   string      `json:"why,omitempty"`
	By    Author      `json:"by,omitempty"`    // who wrote its notes
	Pulse PulseID     `json:"pulse,omitempty"` // the turn in which it ended
	Notes
	Work   []Standing `json:"work,omitempty"`
	Pickup []Pickup   `json:"pickup,omitempty"`
	// Partial means that some of GitHub could not be read.
	Partial bool `json:"partial,omitempty"`
	// Unread holds until the agent's next session has finished a turn.
	Unread bool `json:"unread,omitempty"`
}

// Covers reports whether the handoff is about an item.
func (h Handoff) Covers(ref Ref) bool {
	return slices.ContainsFunc(h.Work, func(s Standing) bool { return s.Item == ref || s.Pull == ref })
}

// Unpushed narrows a handoff to the work of which some is on its machine only.
func (h Handoff) Unpushed() Handoff {
	h.Work = list.Only(h.Work, func(s Standing) bool { return s.Leftovers.Stranded() })
	return h
}

// EndsSession reports whether the agent's next turn must start afresh.
func (h Handoff) EndsSession() bool { return h.Cause == SunsetDeclared || h.Cause == SunsetContext }

// Standing is how one piece of work stands.
type Standing struct {
	Item        Ref        `json:"item"`
	Title       string     `json:"title,omitempty"`
	Claimed     bool       `json:"claimed,omitempty"`
	Branch      string     `json:"branch,omitempty"`
	Pull        Ref        `json:"pull,omitzero"`
	Draft       bool       `json:"draft,omitempty"`
	Conflicting bool       `json:"conflicting,omitempty"`
	Checks      Checks     `json:"checks,omitempty"`
	Failing     []Check    `json:"failing,omitempty"`
	Leftovers   *Leftovers `json:"leftovers,omitempty"` // nil if no machine has told
}

// Pickup is an entry of a handoff's queue for the next session.
type Pickup struct {
	Item     Ref    `json:"item"`
	Kind     Kind   `json:"kind"`
	Scope    string `json:"scope"`
	Effort   string `json:"effort"`
	Assigned bool   `json:"assigned,omitempty"`
}
