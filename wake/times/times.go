package times

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"example.com/gh-wake/wake/fault"
)

const (
	OneDay      = 24 * time.Hour
	maxDuration = 3650 * OneDay
)

var (
	durationPart  = regexp.MustCompile(`^(\d{1,9}(?:\.\d{1,9})?)\s*([a-z]+)\s*`)
	durationUnits = map[string]time.Duration{
		"ms": time.Millisecond,
		"s":  time.Second, "sec": time.Second, "secs": time.Second, "second": time.Second, "seconds": time.Second,
		"m": time.Minute, "min": time.Minute, "mins": time.Minute, "minute": time.Minute, "minutes": time.Minute,
		"h": time.Hour, "hr": time.Hour, "hrs": time.Hour, "hour": time.Hour, "hours": time.Hour,
		"d": OneDay, "day": OneDay, "days": OneDay,
	}
)

// ParseDuration reads a span of time such as 90m, 1h30m, 2 hours or 3d.
func ParseDuration(text string) (time.Duration, error) {
	var total float64
	for rest := strings.ToLower(strings.TrimSpace(text)); rest != ""; {
		match := durationPart.FindStringSubmatch(rest)
		if match == nil || durationUnits[match[2]] == 0 {
			total = 0
			break
		}
		amount, _ := strconv.ParseFloat(match[1], 64) // the pattern allows only numbers
		total, rest = total+amount*float64(durationUnits[match[2]]), rest[len(match[0]):]
	}
	if total < 1 || total > float64(maxDuration) {
		return 0, fault.Misused.Errorf(
			"%q is no duration above zero and up to ten years; write it like 90m, 2h or 3d", text)
	}
	return time.Duration(total), nil
}

// Short writes a duration as people say it: 40s, 22m, 3h5m, 2d.
func Short(span time.Duration) string {
	switch {
	case span < time.Minute:
		return fmt.Sprintf("%ds", int(span.Seconds()))
	case span < time.Hour:
		return fmt.Sprintf("%dm", int(span.Minutes()))
	case span >= 2*OneDay:
		return fmt.Sprintf("%dd", span/OneDay)
	case span%time.Hour < time.Minute:
		return fmt.Sprintf("%dh", int(span.Hours()))
	}
	return fmt.Sprintf("%dh%dm", int(span.Hours()), int(span.Minutes())%60)
}

// Doubled returns first, doubled for each step after the first, up to limit.
func Doubled(first, limit time.Duration, step int) time.Duration {
	for ; step > 1 && first < limit; step-- {
		first *= 2
	}
	return min(first, limit)
}

// Latest returns the later of two times.
func Latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// Earliest returns the earlier of two times.
func Earliest(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

// Storable brings a time from outside into the years that JSON can hold, with room to add to it.
func Storable(at time.Time) time.Time {
	const last = 221845392000 // the year 9000
	return time.Unix(min(max(at.Unix(), 0), last), int64(at.Nanosecond())).UTC()
}
