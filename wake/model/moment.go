package model

import (
	"slices"
	"time"
)

// ClockSlack covers GitHub's whole seconds and the error of our copy of its clock.
const ClockSlack = 2 * time.Second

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
	case at.After(m.At.Add(ClockSlack)):
		return true
	case at.Before(m.At.Add(-ClockSlack)), m.Blind, id == "":
		return false
	}
	return !slices.Contains(m.Seen, id)
}
