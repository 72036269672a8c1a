package model

import (
	"strings"
	"time"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/times"
)

// Hours are when an agent may start a turn. None means always.
type Hours []Shift

// Shift is a span of the clock on some days of the week.
type Shift struct {
	Text     string        // as it was written
	Days     [7]bool       // on which it begins, by [time.Weekday]
	From, To time.Duration // on the clock; one that ends no later than it begins ends the next day
	Zone     *time.Location
}

func (h Hours) String() string {
	return strings.Join(list.Map(h, func(shift Shift) string { return shift.Text }), "; ")
}

// OpensAt returns when the next shift begins, or zero while one lasts.
func (h Hours) OpensAt(now time.Time) (next time.Time) {
	for _, shift := range h {
		year, month, today := now.In(shift.Zone).Date()
		for day := today - 1; day <= today+7; day++ {
			// By the wall clock, so that a change of daylight saving moves no shift.
			at := func(clock time.Duration) time.Time {
				return time.Date(year, month, day, 0, int(clock/time.Minute), 0, 0, shift.Zone)
			}
			from, to := at(shift.From), at(shift.To)
			if shift.To <= shift.From {
				to = at(shift.To + times.OneDay)
			}
			switch {
			case !shift.Days[at(times.OneDay/2).Weekday()] || !now.Before(to):
			case !now.Before(from):
				return time.Time{}
			case next.IsZero() || from.Before(next):
				next = from.UTC()
			}
		}
	}
	return next
}
