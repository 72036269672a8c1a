package night

import (
	"time"

	"example.com/gh-wake/wake/times"
)

const (
	// firstLookSpan covers a long weekend, and spares a team's new member its whole past.
	firstLookSpan = 7 * times.OneDay
	// Looks that follow each other this closely are one sitting, which lasts at most longestSitting.
	sittingGap, longestSitting = time.Hour, 12 * time.Hour
	// An event bears the time at which it was decided, and may reach the log after a look that was later than that.
	lookOverlap = time.Minute
)

// Looks is what is remembered of one reader of the report. The zero value has never looked.
type Looks struct {
	From  time.Time `json:"from"`  // where the reports of their latest sitting begin
	First time.Time `json:"first"` // look of that sitting
	Last  time.Time `json:"last"`
}

// At returns them after one more look, whose report begins at From. Within a sitting that stays where it is, so that
// whoever looks again, or asks for the web page next, gets the same night and not an empty one.
func (l Looks) At(now time.Time) Looks {
	switch {
	case l.From.IsZero() || !l.From.Before(now):
		return Looks{now.Add(-firstLookSpan), now, now}
	case now.Sub(l.Last) > sittingGap:
		return Looks{l.Last.Add(-lookOverlap), now, now}
	case now.Sub(l.First) > longestSitting:
		return Looks{l.First.Add(-lookOverlap), now, now}
	}
	return Looks{l.From, l.First, now}
}
