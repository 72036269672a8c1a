package model

import (
	"slices"
	"time"
)

// ClockSlack covers GitHub's whole seconds and the error of our copy of its clock.
const ClockSlack = 2 * time.Second

// ClearlyBefore reports whether a is before b by more than the clocks can be wrong.
func ClearlyBefore(a, b time.Time) bool { return a.Add(ClockSlack).Before(b) }

// Moment is a time of ours that GitHub's events are compared with. Times alone
// cannot order what happened within a second of it, so it lists the ids of the
// events nearby that had already happened.
type Moment struct {
	At    time.Time `json:"at"`
	Seen  []string  `json:"seen,omitempty"`
	Blind bool      `json:"blind,omitempty"` // the events were not read; those nearby count as earlier
}

// Precedes reports whether an event came after the moment.
func (m Moment) Precedes(id string, at time.Time) bool {
	switch {
	case ClearlyBefore(m.At, at):
		return true
	case ClearlyBefore(at, m.At), m.Blind, id == "":
		return false
	}
	return !slices.Contains(m.Seen, id)
}
