package night

import (
	"testing"
	"time"
)

func TestAReportBeginsAtTheLastLook(t *testing.T) {
	const day, half = 24 * time.Hour, 30 * time.Minute
	start := time.Date(2026, 3, 6, 17, 0, 0, 0, time.UTC)
	allDay := []time.Duration{0}
	for at := day; at <= day+12*time.Hour+half; at += half {
		allDay = append(allDay, at)
	}
	for name, row := range map[string]struct {
		looks []time.Duration
		from  time.Duration
	}{
		"the first look":          {[]time.Duration{0}, -7 * day},
		"after a weekend":         {[]time.Duration{0, 3 * day}, -time.Minute},
		"after a month":           {[]time.Duration{0, 30 * day}, -time.Minute},
		"again at once":           {[]time.Duration{0, 3 * day, 3*day + time.Second}, -time.Minute},
		"a long sitting":          {[]time.Duration{0, day, day + half, day + 2*half, day + 3*half}, -time.Minute},
		"after a sitting":         {[]time.Duration{0, day, day + half, 2 * day}, day + half - time.Minute},
		"a sitting has an end":    {allDay, day - time.Minute},
		"the clock was put back":  {[]time.Duration{0, 3 * day, day}, -time.Minute},
		"and before all it knows": {[]time.Duration{0, 3 * day, -day}, -8 * day},
	} {
		var looks Looks
		for _, at := range row.looks {
			looks = looks.At(start.Add(at))
		}
		if got := looks.From.Sub(start); got != row.from {
			t.Errorf("%s: it begins at %s, want %s", name, got, row.from)
		}
	}
}
