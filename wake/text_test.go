package wake_test

import (
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/wake"
)

func TestStoredReasonsAreScrubbed(t *testing.T) {
	filler := strings.Repeat("x", 20)
	for reason, want := range map[string]string{
		"bad ghp_" + filler:                 "bad ***",
		"Authorization: Bearer " + filler:   "Authorization: ***",
		"API_KEY=abc failed":                "*** failed",
		"https://me:pw@example.com/a/b":     "https://***@example.com/a/b",
		"open /home/me/x: denied":           "open <path> denied",
		"in `/home/me/x` or [~/x]":          "in `<path>` or [<path>]",
		`cwd:/home/me file:///home/me C:\x`: "cwd:<path> <path> <path>",
		"see acme/app#1 and/or /wake":       "see acme/app#1 and/or /wake",
		"two\nlines\x1b\u202e":              "two lines",
		strings.Repeat("é", 400):            strings.Repeat("é", 299) + "…",
	} {
		s := team(t, ada)
		s.do(wake.SetHold{Agent: "ada", Reason: reason})
		if got := s.state.Agents["ada"].Holds[0].Reason; got != want {
			t.Errorf("%q was stored as %q, want %q", reason, got, want)
		}
	}
}

func TestBrief(t *testing.T) {
	for span, want := range map[time.Duration]string{40 * time.Second: "40s", 22 * minute: "22m", 3 * hour: "3h", 185 * minute: "3h5m", 50 * hour: "2d"} {
		equal(t, span.String(), wake.Brief(span), want)
	}
}
