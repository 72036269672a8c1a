package times

import (
	"regexp"
	"time"
)

// Until is the one way in which a reason or a message names a time. Such a text is stored, and is part of the JSON, so
// it has RFC 3339. A view rewords it for its reader with a [Clock].
func Until(t time.Time) string { return "until " + t.UTC().Format(time.RFC3339) }

var until = regexp.MustCompile(`\buntil \d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ\b`)

// Clock writes times for a reader. Nil is for a program, and keeps RFC 3339.
type Clock func(time.Time) string

// UTC is the [Clock] of text on GitHub, whose readers have no zone in common.
func UTC(t time.Time) string { return t.UTC().Format("2006-01-02 15:04 UTC") }

// In returns the clock of a reader in a zone. It always names the day, so that a line stays true in a log.
func In(zone *time.Location, now time.Time) Clock {
	return func(t time.Time) string {
		if t.Sub(now).Abs() > 180*OneDay {
			return t.In(zone).Format("2 Jan 2006 15:04 MST")
		}
		return t.In(zone).Format("Mon 2 Jan 15:04 MST")
	}
}

// Show writes a time.
func (c Clock) Show(t time.Time) string {
	if c == nil {
		return t.UTC().Format(time.RFC3339)
	}
	return c(t)
}

// Reword rewrites what [Until] has put into a text of gh-wake's own. A title or a question is no such text.
func (c Clock) Reword(text string) string {
	return until.ReplaceAllStringFunc(text, func(found string) string {
		at, err := time.Parse("until "+time.RFC3339, found)
		if err != nil {
			return found
		}
		return "until " + c.Show(at)
	})
}
