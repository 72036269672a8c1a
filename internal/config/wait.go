package config

import (
	"regexp"
	"time"

	"example.com/gh-wake/wake/times"
)

var noWait = regexp.MustCompile(`(?i)^(?:off|no|none|false|0+ ?[smh]?)$`)

// parseWait reads a duration that may be switched off.
func parseWait(text string) (time.Duration, error) {
	if noWait.MatchString(text) {
		return 0, nil
	}
	return times.ParseDuration(text)
}
