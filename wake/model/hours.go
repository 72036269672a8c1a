package model

import (
	"maps"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/times"
)

// Hours are when an agent may start a turn. None means always.
type Hours []Shift

// Shift is a span of the clock on some days of the week.
type Shift struct {
	Text     string         // as it was written
	Days     [7]bool        // on which it begins, by [time.Weekday]
	From, To time.Duration  // on the clock; one that ends no later than it begins ends the next day
	Zone     *time.Location // nil if it names none; see [State.HoursOf]
}

func (h Hours) String() string {
	return strings.Join(list.Map(h, func(shift Shift) string { return shift.Text }), "; ")
}

// zoneLayout is how [Route.Zone] is written.
const zoneLayout = "-07:00"

// ZoneAt returns a time's zone as a [Route] stores it.
func ZoneAt(local time.Time) string { return local.Format(zoneLayout) }

// HoursOf returns an agent's own hours, or else the team's. A shift that names no zone gets that of the agent's
// machine or, for a hosted agent, of any that has joined. It is not known while there is no such machine.
func (s State) HoursOf(config Config, agent Agent) (hours Hours, known bool) {
	if hours = agent.Hours; hours == nil {
		hours = config.Hours
	}
	if !slices.ContainsFunc(hours, func(shift Shift) bool { return shift.Zone == nil }) {
		return hours, true
	}
	zone := s.ZoneOf(agent.Name)
	if zone == nil {
		return nil, false
	}
	return list.Map(hours, func(shift Shift) Shift {
		if shift.Zone == nil {
			shift.Text, shift.Zone = shift.Text+" "+zone.String(), zone
		}
		return shift
	}), true
}

// ZoneOf returns the zone of an agent's machine, or else of any that has joined. With no such machine it is nil.
func (s State) ZoneOf(agent Name) *time.Location {
	for _, name := range append([]Name{agent}, slices.Sorted(maps.Keys(s.Agents))...) {
		for _, route := range s.Agents[name].Routes {
			if local, err := time.Parse(zoneLayout, route.Zone); err == nil {
				_, offset := local.Zone()
				return time.FixedZone("UTC"+route.Zone, offset)
			}
		}
	}
	return nil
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
