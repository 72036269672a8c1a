package wake

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	oneDay      = 24 * time.Hour
	maxDuration = 3650 * oneDay
)

var (
	durationPart  = regexp.MustCompile(`^(\d{1,9}(?:\.\d{1,9})?)\s*([a-z]+)\s*`)
	durationUnits = map[string]time.Duration{
		"ms": time.Millisecond,
		"s":  time.Second, "sec": time.Second, "secs": time.Second, "second": time.Second, "seconds": time.Second,
		"m": time.Minute, "min": time.Minute, "mins": time.Minute, "minute": time.Minute, "minutes": time.Minute,
		"h": time.Hour, "hr": time.Hour, "hrs": time.Hour, "hour": time.Hour, "hours": time.Hour,
		"d": oneDay, "day": oneDay, "days": oneDay,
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
		return 0, Misused.Errorf("%q is no duration above zero and up to ten years; write it like 90m, 2h or 3d", text)
	}
	return time.Duration(total), nil
}
