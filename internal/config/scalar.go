package config

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"example.com/gh-wake/wake"
)

const (
	day         = 24 * time.Hour
	maxDuration = 3650 * day
	maxCount    = 1_000_000
)

// ParseSwitch reads on or off, in any of their usual spellings.
func ParseSwitch(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "on", "true", "yes":
		return true, nil
	case "off", "false", "no":
		return false, nil
	}
	return false, fmt.Errorf("%q is not allowed; use on or off", text)
}

func parseCount(text string) (int, error) {
	count, err := strconv.Atoi(text)
	if err != nil || count < 1 || count > maxCount {
		return 0, fmt.Errorf("%q is not allowed; use a whole number from 1 to %d", text, maxCount)
	}
	return count, nil
}

var (
	durationPart  = regexp.MustCompile(`^(\d{1,9}(?:\.\d{1,9})?)\s*([a-z]+)\s*`)
	durationUnits = map[string]time.Duration{
		"ms": time.Millisecond,
		"s":  time.Second, "sec": time.Second, "secs": time.Second, "second": time.Second, "seconds": time.Second,
		"m": time.Minute, "min": time.Minute, "mins": time.Minute, "minute": time.Minute, "minutes": time.Minute,
		"h": time.Hour, "hr": time.Hour, "hrs": time.Hour, "hour": time.Hour, "hours": time.Hour,
		"d": day, "day": day, "days": day,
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
		return 0, wake.Misused.Errorf("%q is no duration above zero and up to ten years; write it like 90m, 2h or 3d", text)
	}
	return time.Duration(total), nil
}
