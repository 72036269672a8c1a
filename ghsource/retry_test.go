package ghsource

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

func TestPassingFaultsAreRetriedAFewTimes(t *testing.T) {
	h := serve(t, "")
	for _, tc := range []struct {
		status, count, requests int
		wantErr                 string
	}{
		{status: 502, count: 3, requests: 4},
		{status: 200, count: 1, requests: 2}, // a query that timed out
		{status: 503, count: 99, requests: 4, wantErr: "HTTP 503"},
		{status: 422, count: 99, requests: 1, wantErr: "422"},
	} {
		h.fault(`{}`)
		h.fault(fmt.Sprintf(`{"match":"viewer", "status":%d, "count":%d}`, tc.status, tc.count))
		if _, err := h.client("owner").Home(t.Context()); tc.wantErr == "" {
			check(t, err)
		} else {
			fails(t, err, fault.Failed, tc.wantErr)
		}
		equal(t, fmt.Sprint("requests after ", tc.status), len(h.sent("viewer")), tc.requests)
	}
}

func TestRetryAfterIsObeyed(t *testing.T) {
	h := serve(t, "")
	c := h.client("owner")
	h.fault(`{"match":"viewer", "status":403, "retryAfter":30}`)
	_, err := c.Home(t.Context())
	check(t, err)
	equal(t, "waits", h.waits, []time.Duration{30 * time.Second})
	equal(t, "notices", h.notices, []string{"waiting 30s for GitHub's rate limit"})

	h.sent("")
	h.fault(`{"match":"viewer", "status":429, "retryAfter":600}`)
	for range 2 {
		_, err = c.Home(t.Context())
		fails(t, err, fault.Failed, "waiting for quota until")
	}
	equal(t, "requests during a long wait", len(h.sent("viewer")), 1)
	h.Advance(601 * time.Second)
	_, err = c.Head(t.Context(), "main") // REST is not paused, and brings the time
	check(t, err)
	_, err = c.Home(t.Context())
	check(t, err)
}

func TestASecondaryLimitWithoutATimeWaitsAMinuteAndThenLonger(t *testing.T) {
	h := serve(t, "")
	h.fault(`{"match":"viewer", "status":429, "count":99}`)
	_, err := h.client("owner").Home(t.Context())
	fails(t, err, fault.Failed, "waiting for quota")
	equal(t, "waits short enough to sit out", h.waits, []time.Duration{time.Minute})
}

func quotaHeaders(remaining int, reset time.Time) []string {
	return []string{"X-RateLimit-Limit", "5000", "X-RateLimit-Remaining", fmt.Sprint(remaining), "X-RateLimit-Reset", fmt.Sprint(reset.Unix())}
}

func TestRateLimitedWithStatus200IsNoEmptyAnswer(t *testing.T) {
	h := serve(t, "")
	reset := time.Now().UTC().Add(time.Hour).Truncate(time.Second)
	for _, kind := range []string{"RATE_LIMITED", "RATE_LIMIT"} {
		h.answer("pullRequests", `{"errors":[{"type":"`+kind+`","message":"API rate limit exceeded for user ID 1."}]}`, quotaHeaders(0, reset)...)
		_, err := h.client("owner").pulls(t.Context(), app)
		fails(t, err, fault.Failed, "waiting for quota until "+reset.Format(time.RFC3339))
	}
}

func TestAFifthOfTheQuotaIsLeftAlone(t *testing.T) {
	h := serve(t, "")
	c, member := h.client("owner"), model.RepoLogin{Repo: app, Login: "owner"}
	for _, remaining := range []int{1001, 1000, 999} {
		h.answer("/permission", `{"permission":"admin"}`, quotaHeaders(remaining, time.Now().Add(time.Hour))...)
		_, err := c.isWriter(t.Context(), member)
		check(t, err)
	}
	_, err := c.isWriter(t.Context(), member)
	fails(t, err, fault.Failed, "waiting for quota", "999 of 5000", "20%")

	h.Advance(61 * time.Minute)
	_, err = c.Home(t.Context()) // GraphQL has its own quota
	check(t, err)
	_, err = c.isWriter(t.Context(), member)
	check(t, err)
}

func TestTheTokenIsRereadAfterA401(t *testing.T) {
	h := serve(t, "")
	const parallel = 3
	var refused sync.WaitGroup
	refused.Add(parallel)
	h.override("/permission", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") == "Bearer expired" {
			refused.Done()
			refused.Wait() // all have used the old token before any learns of it
			w.WriteHeader(http.StatusUnauthorized)
		}
		_, _ = fmt.Fprint(w, `{"permission":"write"}`)
	})
	c := h.clientWith(Options{Token: &Token{value: "expired", read: func() string { return "renewed\n" }}})
	members := []model.RepoLogin{{Repo: app, Login: "a"}, {Repo: app, Login: "b"}, {Repo: app, Login: "c"}}
	writers := fill(t, c, model.Needs{Writers: members}).Writers
	for _, member := range members {
		equal(t, string(member.Login), known(t, writers[member]), true)
	}
}

func TestABadOrMissingTokenSaysHowToLogIn(t *testing.T) {
	h := serve(t, "")
	for _, token := range []string{"not a token", ""} {
		_, err := h.client(token).Home(t.Context())
		fails(t, err, fault.Denied, "gh auth login", "GH_TOKEN")
	}
	equal(t, "requests", len(h.sent("")), 1)
}

func TestTheTokenFollowsNoRedirectToAnotherHost(t *testing.T) {
	h := serve(t, "")
	var reached atomic.Bool
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Store(true) }))
	defer other.Close()
	h.override("/git/ref", http.RedirectHandler(other.URL, http.StatusFound).ServeHTTP)
	_, err := h.client("owner").Head(t.Context(), "main")
	fails(t, err, fault.Failed, "302")
	equal(t, "the other host was reached", reached.Load(), false)
}

func TestAWriteThatIsTriedOnceStillGetsTheNewToken(t *testing.T) {
	h := serve(t, `"issues": [{"number":1}]`)
	minted := h.do("owner", "POST /_sandbox/token", `{"app":"github-actions"}`)["token"].(string)
	h.Advance(time.Hour)
	fails(t, comment(t, h.client(minted), ref(1), "Hello"), fault.Denied, "App's", "an hour")
	check(t, comment(t, h.clientWith(Options{Token: &Token{value: minted, read: func() string { return "owner" }}}), ref(1), "Hello"))
}

func TestARefusalSaysWhatWasInvalid(t *testing.T) {
	h := serve(t, `"issues": [{"number":1}]`)
	fails(t, comment(t, h.client("owner"), ref(1), strings.Repeat("x", 65537)), fault.Misused, "Body is too long", "422")
}
