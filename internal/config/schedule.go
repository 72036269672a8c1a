package config

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
)

const scheduleForms = `write it like daily, Mon 06:00 Europe/Berlin, or "0 6 * * 1"`

var (
	// periods has the last three fields of cron for each word.
	periods = map[string]string{
		"daily": "* * *", "day": "* * *", "nightly": "* * *", "night": "* * *",
		"weekly": "* * 1", "week": "* * 1", "monthly": "1 * *", "month": "1 * *",
		"weekdays": "* * 1-5", "weekday": "* * 1-5",
	}
	cronStart    = regexp.MustCompile(`^[\d*][\d*/,-]*\s+[\d*]`)
	fillerWords  = regexp.MustCompile(`(?i)(?:^|\s)(?:every|each|on|at)\b|^@`)
	pluralDays   = regexp.MustCompile(`(?i)(mon|tues|wednes|thurs|fri|satur|sun)days\b`)
	commaAndTime = regexp.MustCompile(`,\s*(\d)`)
	beforeNoon   = regexp.MustCompile(`(?i)\s+([ap]m)\b`)
)

// parseSchedule reads five fields of cron, or a period or days with an optional time. A zone may follow either.
func parseSchedule(text string) (schedule model.Schedule, err error) {
	words := strings.Fields(text)
	spec, rest := strings.Join(list.Head(words, 5), " "), words[min(5, len(words)):]
	if !cronStart.MatchString(text) {
		spec, rest, err = cronOfWords(text)
	}
	if err == nil && len(rest) > 1 {
		err = fmt.Errorf("%q is too much", strings.Join(rest, " "))
	}
	var times cron.Schedule
	if err == nil {
		times, err = cron.ParseStandard(spec)
	}
	if err != nil {
		return schedule, fmt.Errorf("%q is no schedule: %w; %s", text, err, scheduleForms)
	}
	if fields, is := times.(*cron.SpecSchedule); is && len(rest) == 1 {
		if fields.Location, err = parseZone(rest[0]); err != nil {
			return schedule, err
		}
	}
	if times.Next(time.Unix(0, 0)).IsZero() {
		return schedule, fmt.Errorf("%q names a day that never comes; %s", text, scheduleForms)
	}
	return model.Schedule{Text: strings.Join(words, " "), Times: times}, nil
}

func cronOfWords(text string) (spec string, rest []string, err error) {
	text = strings.ReplaceAll(fillerWords.ReplaceAllString(text, " "), " and ", ",")
	text = beforeNoon.ReplaceAllString(pluralDays.ReplaceAllString(text, "${1}day"), "$1")
	text = commaAndTime.ReplaceAllString(text, " $1")
	rest = wordsOf(text)
	if len(rest) == 0 {
		return "", nil, errors.New("it names no day")
	}
	first := strings.ToLower(rest[0])
	days := periods[first]
	if days != "" {
		rest = rest[1:]
	}
	var shift model.Shift
	if (days == "" || strings.HasPrefix(first, "week")) && len(rest) > 0 &&
		readDays(rest[0], &shift) {
		var numbers []string
		for day, is := range shift.Days {
			if is {
				numbers = append(numbers, strconv.Itoa(day))
			}
		}
		days, rest = "* * "+strings.Join(numbers, ","), rest[1:]
	}
	if days == "" {
		return "", nil, noDay(first)
	}
	var at time.Time
	if len(rest) > 0 && strings.ContainsAny(rest[0][:1], "0123456789") {
		if at, err = parseClock(rest[0]); err != nil {
			return "", nil, err
		}
		rest = rest[1:]
	}
	return fmt.Sprint(at.Minute(), " ", at.Hour(), " ", days), rest, nil
}

func noDay(word string) error {
	known := slices.Sorted(maps.Keys(periods))
	for day := time.Sunday; day <= time.Saturday; day++ {
		known = append(known, strings.ToLower(day.String()))
	}
	if closest, ok := prose.Closest(word, known); ok {
		return fmt.Errorf("%q is no day or period, but %s is", word, closest)
	}
	return fmt.Errorf("%q is no day or period", word)
}

func parseClock(text string) (time.Time, error) {
	for _, layout := range []string{"15:04", "3:04pm", "3pm"} {
		if at, err := time.Parse(layout, strings.ToLower(text)); err == nil {
			return at, nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is no time of day", text)
}
