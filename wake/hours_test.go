package wake_test

import (
	"testing"
	"time"
	_ "time/tzdata"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/schedule"
)

// shift runs on the given days, or on all.
func shift(from, to time.Duration, zone string, days ...time.Weekday) model.Shift {
	location, err := time.LoadLocation(zone)
	if err != nil {
		panic(err)
	}
	s := model.Shift{Text: "its shift", From: from, To: to, Zone: location}
	for day := range s.Days {
		s.Days[day] = len(days) == 0
	}
	for _, day := range days {
		s.Days[day] = true
	}
	return s
}

func TestHours(t *testing.T) {
	night, berlinNight := shift(22*hour, 7*hour, "UTC"), shift(22*hour, 7*hour, "Europe/Berlin")
	fridayNight := shift(22*hour, 7*hour, "UTC", time.Friday)
	// In 2030, January 7 is a Monday, and Berlin's clocks change at 01:00 UTC on March 31 and October 27.
	for _, row := range []struct {
		name       string
		hours      model.Hours
		now, opens string // in UTC; it opens at "" while it is open
	}{
		{"none", nil, "01-07 12:00", ""},
		{"before a night", model.Hours{night}, "01-07 21:59", "01-07 22:00"},
		{"its first minute", model.Hours{night}, "01-07 22:00", ""},
		{"its last minute", model.Hours{night}, "01-08 06:59", ""},
		{"its end", model.Hours{night}, "01-08 07:00", "01-08 22:00"},
		{"a night belongs to the day on which it begins", model.Hours{fridayNight}, "01-12 03:00", ""},
		{"and not to the one on which it ends", model.Hours{fridayNight}, "01-11 03:00", "01-11 22:00"},
		{"a week later", model.Hours{shift(9*hour, 10*hour, "UTC", time.Monday)}, "01-07 10:00", "01-14 09:00"},
		{"a whole day", model.Hours{shift(0, day, "UTC", time.Sunday)}, "01-13 23:59", ""},
		{"equal ends make 24 hours", model.Hours{shift(9*hour, 9*hour, "UTC", time.Monday)}, "01-08 08:59", ""},
		{"the earliest of several", model.Hours{fridayNight, shift(12*hour, 13*hour, "UTC")}, "01-11 09:00", "01-11 12:00"},
		{"inside the second of several", model.Hours{fridayNight, shift(12*hour, 13*hour, "UTC")}, "01-11 12:30", ""},
		{"a zone's clock", model.Hours{berlinNight}, "01-07 12:00", "01-07 21:00"},
		{"a zone's day", model.Hours{shift(0, day, "Asia/Tokyo", time.Saturday)}, "01-11 12:00", "01-11 15:00"},
		{"across a month's end", model.Hours{fridayNight}, "01-31 12:00", "02-01 22:00"},
		{"the night that loses an hour", model.Hours{berlinNight}, "03-31 05:00", "03-31 20:00"},
		{"the night that gains one", model.Hours{berlinNight}, "10-27 05:59", ""},
		{"and its end", model.Hours{berlinNight}, "10-27 06:00", "10-27 21:00"},
	} {
		t.Run(row.name, func(t *testing.T) {
			at := func(text string) time.Time {
				moment, err := time.Parse("2006-01-02 15:04", "2030-"+text)
				equal(t, "a time in the table", err, nil)
				return moment
			}
			s := listed(t, ada)
			s.config.Hours, s.now = row.hours, at(row.now)
			if row.opens == "" {
				s.wantHeldFor("ada", 0)
				return
			}
			contains(t, s.verdict("ada").Signals.Ready.Evidence, "outside its hours (its shift")
			s.wantHeldFor("ada", at(row.opens).Sub(s.now))
			equal(t, "next due", schedule.NextDue(s.state, s.config, s.now), at(row.opens))
		})
	}
}

func TestWhoseHoursCount(t *testing.T) {
	// The scenario begins at 09:20.
	morning, evening := model.Hours{shift(9*hour, 10*hour, "UTC")}, model.Hours{shift(18*hour, 20*hour, "UTC")}
	play(t, withItems(2, ada, bo), wakes, []story[string]{
		{"the team's", func(s *scenario) { s.config.Hours = evening }, ""},
		{"an agent's own", func(s *scenario) { s.config.Agents[0].Hours = evening }, "bo backlog 1"},
		{"its own replace the team's", func(s *scenario) { s.config.Hours, s.config.Agents[1].Hours = evening, morning }, "bo backlog 1"},
		{"so does always", func(s *scenario) { s.config.Hours, s.config.Agents[1].Hours = evening, model.Hours{} }, "bo backlog 1"},
		{"a day asleep strands nobody", func(s *scenario) { s.config.Hours = evening; s.tick(); s.wait(9 * hour) }, "ada backlog 1, bo backlog 2"},
	})
}

func TestAnAgentsOwnHoursFallDue(t *testing.T) {
	s := team(t, ada)
	s.config.Agents[0].Hours = model.Hours{shift(18*hour, 20*hour, "UTC")}
	equal(t, "next due", schedule.NextDue(s.state, s.config, s.now), s.now.Truncate(day).Add(18*hour))
}

func TestTheEndOfAShiftEndsNoTurnAndStartsNone(t *testing.T) {
	s := withItems(2, ada, bo)(t)
	s.config.Hours = model.Hours{shift(9*hour, 9*hour+30*minute, "UTC")}
	s.start("ada")
	s.wantWakes("bo backlog 2")
	s.wait(15 * minute)
	equal(t, "turns taken", len(s.do(wake.Tick{}, take("bo")).Turns), 0)
	equal(t, "the running turn's stop", s.state.Agents["ada"].Pulse.Stop, "")
	s.finish("ada", wake.Finish{Committed: true})
	s.wantWakes("")
}
