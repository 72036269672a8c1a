package times

import (
	"testing"
	"time"
)

func TestAClockRewordsOnlyWhatUntilWrote(t *testing.T) {
	now := time.Date(2026, 12, 31, 13, 0, 0, 0, time.UTC)
	tokyo, soon := In(time.FixedZone("JST", 9*60*60), now), Until(now.Add(2*time.Hour))
	for _, row := range []struct {
		clock      Clock
		text, want string
	}{
		{tokyo, "held " + soon + ", resting " + soon, "held until Fri 1 Jan 00:00 JST, resting until Fri 1 Jan 00:00 JST"},
		{tokyo, Until(now.AddDate(3, 0, 0)), "until 31 Dec 2029 22:00 JST"},
		{UTC, soon, "until 2026-12-31 15:00 UTC"},
		{nil, soon, "until 2026-12-31T15:00:00Z"},
		{tokyo, "it crashed at 2026-12-31T15:00:00Z", "it crashed at 2026-12-31T15:00:00Z"},
		{tokyo, "until 2026-13-45T15:00:00Z", "until 2026-13-45T15:00:00Z"},
	} {
		if got := row.clock.Reword(row.text); got != row.want {
			t.Errorf("%q became %q, want %q", row.text, got, row.want)
		}
	}
}
