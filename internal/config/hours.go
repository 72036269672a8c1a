package config

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // Windows and slim containers have no zones of their own

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
)

var (
	dashes    = regexp.MustCompile(`\s*[-–—]\s*`)
	commas    = regexp.MustCompile(`\s*,\s*`)
	clockSpan = regexp.MustCompile(`^(\d{1,2})(?::([0-5]\d))?-(\d{1,2})(?::([0-5]\d))?$`)
)

func readHours(v value) model.Hours {
	hours := model.Hours{}
	for _, item := range v.items() {
		if !strings.EqualFold(item.text(), "always") {
			hours = append(hours, parsed(item, parseShift))
		}
	}
	return hours
}

// parseShift reads [DAYS] [FROM-TO] [ZONE], of which one of the first two is needed.
func parseShift(text string) (model.Shift, error) {
	shift := model.Shift{Days: [7]bool{true, true, true, true, true, true, true}, To: times.OneDay}
	words := wordsOf(text)
	rest := words
	if len(rest) > 0 && readDays(rest[0], &shift) {
		rest = rest[1:]
	}
	if len(rest) > 0 && readClockSpan(rest[0], &shift) {
		rest = rest[1:]
	}
	if len(rest) > 1 || len(rest) == len(words) || len(rest) == 1 && strings.ContainsAny(rest[0][:1], "0123456789") {
		return shift, fmt.Errorf(
			"%q is no span of hours; write it like 22:00-07:00 Europe/Berlin, or Sat-Sun 09:00-17:00 UTC", text)
	}
	shift.Text = strings.Join(words, " ")
	var err error
	if len(rest) > 0 {
		shift.Zone, err = parseZone(rest[0])
	}
	return shift, err
}

// Each load reads a file, and aliases can ask for one zone many thousand times.
var zones sync.Map

func parseZone(name string) (*time.Location, error) {
	if strings.EqualFold(name, "UTC") {
		return time.UTC, nil
	} else if zone, loaded := zones.Load(name); loaded {
		return zone.(*time.Location), nil
	}
	zone, err := time.LoadLocation(name)
	// Local would be the zone of whichever machine ticks.
	if err != nil || name == "" || strings.EqualFold(name, "Local") {
		return nil, fmt.Errorf(
			"%q is no time zone; write UTC, or a name such as America/New_York with its capitals", name)
	}
	zones.Store(name, zone)
	return zone, nil
}

// wordsOf splits a text at spaces, but not at those around a dash or a comma.
func wordsOf(text string) []string {
	return strings.Fields(commas.ReplaceAllString(dashes.ReplaceAllString(text, "-"), ","))
}

func readDays(text string, shift *model.Shift) bool {
	var days [7]bool
	for part := range strings.SplitSeq(text, ",") {
		first, last, isRange := strings.Cut(part, "-")
		if !isRange {
			last = first
		}
		from, to := weekday(first), weekday(last)
		if from < 0 || to < 0 {
			return false
		}
		for days[to] = true; from != to; from = (from + 1) % 7 {
			days[from] = true
		}
	}
	shift.Days = days
	return true
}

// weekday returns -1 for what is not a day's name or its first three letters or more.
func weekday(name string) time.Weekday {
	for day := time.Sunday; day <= time.Saturday; day++ {
		if len(name) >= 3 && strings.HasPrefix(strings.ToLower(day.String()), strings.ToLower(name)) {
			return day
		}
	}
	return -1
}

func readClockSpan(text string, shift *model.Shift) bool {
	match := clockSpan.FindStringSubmatch(text)
	if match == nil {
		return false
	}
	clock := func(hours, minutes string) time.Duration {
		h, _ := strconv.Atoi(hours) // the pattern allows only digits, or no minutes
		m, _ := strconv.Atoi(minutes)
		return time.Duration(h)*time.Hour + time.Duration(m)*time.Minute
	}
	shift.From, shift.To = clock(match[1], match[2]), clock(match[3], match[4])
	return shift.From < times.OneDay && shift.To <= times.OneDay
}
