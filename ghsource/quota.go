package ghsource

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"time"
)

// The share of a quota that is left to the person's other tools and their agents.
const reservePercent = 20

type resource string

func resourceOf(req *http.Request) resource {
	if isGraphQL(req) {
		return "GraphQL"
	}
	return "REST"
}

type quota struct {
	limit, remaining int
	reset            time.Time
	pausedUntil      time.Time
}

// quotas tracks the rate limits of one token.
type quotas struct {
	mu         sync.Mutex
	byResource map[resource]quota
}

func (q *quotas) update(name resource, change func(*quota)) quota {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.byResource == nil {
		q.byResource = map[resource]quota{}
	}
	current := q.byResource[name]
	change(&current)
	q.byResource[name] = current
	return current
}

// check refuses a request that GitHub would refuse, or that would eat the reserve.
func (q *quotas) check(name resource, polling bool, now time.Time) error {
	switch current := q.update(name, func(*quota) {}); {
	case now.Before(current.pausedUntil):
		return limitError(name, current.pausedUntil)
	case !polling && now.Before(current.reset) &&
		(Quota{Limit: current.limit, Remaining: current.remaining}).InReserve():
		return fmt.Errorf(
			"waiting for quota until %s: %d of %d %s points are left, and gh-wake leaves the last %d%% alone",
			current.reset.Format(time.RFC3339), current.remaining, current.limit, name, reservePercent)
	}
	return nil
}

func (q *quotas) pause(name resource, until time.Time) error {
	q.update(name, func(current *quota) { current.pausedUntil = until })
	return limitError(name, until)
}

func limitError(name resource, until time.Time) error {
	return fmt.Errorf("waiting for quota until %s: GitHub's %s rate limit is reached", until.Format(time.RFC3339), name)
}

// observe notes an answer's quota, and says how long to wait if it was limited:
// as long as GitHub says, or else the fallback.
func (q *quotas) observe(
	req *http.Request, resp *http.Response, found graphErrors, now time.Time, fallback time.Duration,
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
		q.update(resourceOf(req), func(current *quota) {
			current.limit, current.remaining, current.reset = limit, remaining, reset
		})
	}

	exhausted := metered && remaining == 0
	refused := resp.StatusCode == http.StatusForbidden &&
		(told || exhausted || bytes.Contains(bodyOf(resp), []byte("rate limit")))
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
	ctx = polling(ctx)
	if _, err := c.home.get(ctx, "rate_limit", &answer); hasStatus(err, http.StatusNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("reading the quota: %w", plain(err))
	}
	quota := func(api string, w window) Quota { return Quota{api, w.Limit, w.Remaining, time.Unix(w.Reset, 0).UTC()} }
	return []Quota{quota("REST", answer.Resources.Core), quota("GraphQL", answer.Resources.GraphQL)}, nil
}
