package ghsource

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"time"

	"example.com/gh-wake/wake/times"
)

// The share of a quota that is left to the person's other tools and their agents.
const reservePercent = 20

// meter follows one rate limit of one token.
type meter struct {
	mu sync.Mutex
	Quota
	pausedUntil time.Time
}

// check refuses a request that GitHub would refuse, or that would eat the reserve.
func (m *meter) check(polling bool, now time.Time) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case now.Before(m.pausedUntil):
		return m.reached()
	case !polling && now.Before(m.Reset) && m.InReserve():
		return fmt.Errorf(
			"waiting for quota %s: %d of %d %s points are left, and gh-wake leaves the last %d%% alone",
			times.Until(m.Reset), m.Remaining, m.Limit, m.API, reservePercent)
	}
	return nil
}

func (m *meter) pause(until time.Time) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.pausedUntil = until
	return m.reached()
}

func (m *meter) reached() error {
	return fmt.Errorf("waiting for quota %s: GitHub's %s rate limit is reached",
		times.Until(m.pausedUntil), m.API)
}

// observe notes an answer's quota, and says how long to wait if it was limited:
// as long as GitHub says, or else the fallback.
func (m *meter) observe(
	resp *http.Response, body []byte, found graphErrors, now time.Time, fallback time.Duration,
) (wait time.Duration, limited bool) {
	number := func(header string) (int, bool) {
		value, err := strconv.Atoi(resp.Header.Get(header))
		// go-github would refuse requests by these, going by the local clock.
		resp.Header.Del(header)
		return value, err == nil
	}
	limit, _ := number("X-RateLimit-Limit")
	remaining, metered := number("X-RateLimit-Remaining")
	resetAt, _ := number("X-RateLimit-Reset")
	retryAfter, told := number("Retry-After")
	reset := time.Unix(int64(resetAt), 0).UTC()
	if metered {
		m.mu.Lock()
		m.Limit, m.Remaining, m.Reset = limit, remaining, reset
		m.mu.Unlock()
	}

	exhausted := metered && remaining == 0
	refused := resp.StatusCode == http.StatusForbidden &&
		(told || exhausted || bytes.Contains(body, []byte("rate limit"))) ||
		resp.StatusCode == http.StatusUnprocessableEntity && bytes.Contains(body, []byte(tooQuickly))
	switch {
	case !refused && resp.StatusCode != http.StatusTooManyRequests && !found.rateLimited() &&
		(!told || resp.StatusCode != http.StatusServiceUnavailable):
		return 0, false
	case told:
		return time.Duration(retryAfter) * time.Second, true
	case exhausted:
		return max(time.Second, reset.Sub(now)), true
	}
	return fallback, true
}

// Quota is one of the token's hourly rate limits.
type Quota struct {
	API              string
	Limit, Remaining int
	Reset            time.Time
}

// InReserve reports whether so little is left that gh-wake reads nothing more.
func (q Quota) InReserve() bool { return q.Remaining*100 < q.Limit*reservePercent }

// Quotas reads the rate limits, at no cost. A server without limits has none.
func (c *Client) Quotas(ctx context.Context) ([]Quota, error) {
	type window struct {
		Limit, Remaining int
		Reset            int64
	}
	var answer struct {
		Resources struct{ Core, GraphQL window }
	}
	if _, err := (endpoint{c.home, "rate_limit"}).get(polling(ctx), &answer); hasStatus(err, http.StatusNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, wrap(err, "reading the quota")
	}
	quota := func(api string, w window) Quota { return Quota{api, w.Limit, w.Remaining, time.Unix(w.Reset, 0).UTC()} }
	return []Quota{quota("REST", answer.Resources.Core), quota("GraphQL", answer.Resources.GraphQL)}, nil
}
