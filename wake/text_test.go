package wake_test

import (
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/times"
)

func TestStoredReasonsAreScrubbed(t *testing.T) {
	filler := strings.Repeat("x", 20)
	for reason, want := range map[string]string{
		"bad ghp_" + filler:                             "bad ***",
		"Authorization: Bearer " + filler:               "Authorization: ***",
		"API_KEY=abc failed":                            "*** failed",
		"https://me:pw@example.com/a/b":                 "https://***@example.com/a/b",
		"open /home/me/x: denied":                       "open <path> denied",
		"in `/home/me/x` or [~/x]":                      "in `<path>` or [<path>]",
		`cwd:/home/me file:///home/me C:\x`:             "cwd:<path> <path> <path>",
		"see acme/app#1 and/or /wake":                   "see acme/app#1 and/or /wake",
		"/api/v1/users, `/v2/a` GET /cart/items":        "/api/v1/users, `/v2/a` GET /cart/items",
		"/cart/{id} and /cart/:id":                      "/cart/{id} and /cart/:id",
		"DELETE /home/me/x /data/me/x /tmp/{a}":         "DELETE <path> <path> <path>",
		"/api/login?token=abc":                          "/api/login?***",
		`"/Users/me/My Docs/x" 'C:\My Docs' ~/My\ Docs`: `"<path>" '<path>' <path>`,
		"x --password pw --token t --api-key=k y":       "x --password *** --token *** --api-key=*** y",
		`x --client-secret "a b" y`:                     "x --client-secret *** y",
		"--password-stdin x --max-tokens 5 --token --y": "--password-stdin x --max-tokens 5 --token --y",
		`curl -u me:pw --user 'me:p w' x`:               "curl -u *** --user *** x",
		"git push -u origin main":                       "git push -u origin main",
		`DB_PASSWORD="a b" secret: 'c d' token = "e f"`: "*** *** ***",
		"two\nlines\x1b\u202e":                          "two lines",
		strings.Repeat("é", 400):                        strings.Repeat("é", 299) + "…",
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
		equal(t, span.String(), times.Short(span), want)
	}
}
