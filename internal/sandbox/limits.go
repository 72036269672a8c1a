package sandbox

import (
	"fmt"
	"net/http"
	"strconv"
	"time"
)

const (
	resourceCore    = "core"
	resourceGraphQL = "graphql"

	secondaryLimitMessage = "You have exceeded a secondary rate limit. Please wait a few minutes before you try again."
	secondaryLimitDocs    = restDocs + "/overview/rate-limits-for-the-rest-api#about-secondary-rate-limits"
)

// budget is how much one account may spend in a period.
type budget struct {
	name   string
	limit  int
	period time.Duration
}

var (
	burstBudgets = map[string]budget{
		resourceCore:    {"REST points", 900, time.Minute},
		resourceGraphQL: {"GraphQL points", 2000, time.Minute},
	}
	contentBudgets = []budget{{"content a minute", 80, time.Minute}, {"content an hour", 500, time.Hour}}
)

// window is a budget's current period, which starts with its first use.
type window struct {
	budget
	used  int
	reset time.Time
}

type windowKey struct {
	actor *account
	name  string
}

type limiter struct {
	*clock
	off     bool
	windows map[windowKey]*window
}

func (l *limiter) window(actor *account, b budget) *window {
	key, now := windowKey{actor, b.name}, l.now()
	if w := l.windows[key]; w != nil && now.Before(w.reset) && !l.off {
		return w
	}
	l.windows[key] = &window{budget: b, reset: now.Add(b.period)}
	return l.windows[key]
}

// primary is the hourly quota for a resource.
func (l *limiter) primary(actor *account, resource string) *window {
	limit := 5000
	if actor == nil {
		limit = 60
	} else if actor.isWorkflowToken() {
		limit = 1000
	}
	return l.window(actor, budget{resource, limit, time.Hour})
}

func (w *window) remaining() int { return max(0, w.limit-w.used) }

// stamp adds the rate-limit headers, which a server without limits leaves out.
func (l *limiter) stamp(answer *reply, w *window) *reply {
	if !l.off {
		answer.header.Set("X-RateLimit-Limit", strconv.Itoa(w.limit))
		answer.header.Set("X-RateLimit-Remaining", strconv.Itoa(w.remaining()))
		answer.header.Set("X-RateLimit-Used", strconv.Itoa(w.used))
		answer.header.Set("X-RateLimit-Reset", strconv.FormatInt(w.reset.Unix(), 10))
		answer.header.Set("X-RateLimit-Resource", w.name)
	}
	return answer
}

// demand is what one request asks of the secondary limits.
type demand struct {
	resource string
	writes   bool
	creates  bool
}

// throttle charges the secondary limits. It returns a refusal if one is hit.
func (l *limiter) throttle(actor *account, d demand) *reply {
	type charge struct {
		*window
		cost int
	}
	charges := []charge{{l.window(actor, burstBudgets[d.resource]), 1}}
	if d.writes {
		charges[0].cost = 5
	}
	if d.creates {
		for _, b := range contentBudgets {
			charges = append(charges, charge{l.window(actor, b), 1})
		}
	}
	for _, c := range charges {
		if c.cost > c.remaining() {
			answer := jsonReply(http.StatusForbidden, errorJSON{
				Message: secondaryLimitMessage, DocumentationURL: secondaryLimitDocs, Status: "403",
			})
			answer.header.Set("Retry-After", strconv.Itoa(max(1, int(c.reset.Sub(l.now()).Seconds()))))
			return answer
		}
	}
	for _, c := range charges {
		c.used += c.cost
	}
	return nil
}

func primaryLimitMessage(actor *account) string {
	if actor == nil {
		return "API rate limit exceeded for 127.0.0.1."
	}
	return fmt.Sprintf("API rate limit exceeded for user ID %d.", actor.id)
}
