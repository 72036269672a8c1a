package sandbox

import (
	"fmt"
	"net/http"
	"time"
)

const (
	resourceCore    = "core"
	resourceGraphQL = "graphql"

	secondaryLimitMessage = "You have exceeded a secondary rate limit. Please wait a few minutes before you try again."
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
		for name, value := range w.json().with(fields{"resource": w.name}) {
			answer.with("X-RateLimit-"+name, value)
		}
	}
	return answer
}

func (w *window) json() fields {
	return fields{"limit": w.limit, "used": w.used, "remaining": w.remaining(), "reset": w.reset.Unix()}
}

// throttle charges the secondary limits. It returns a refusal if one is hit.
func (l *limiter) throttle(actor *account, resource string, writes, creates bool) *reply {
	windows, costs := []*window{l.window(actor, burstBudgets[resource])}, []int{1}
	if writes {
		costs[0] = 5
	}
	if creates {
		for _, b := range contentBudgets {
			windows, costs = append(windows, l.window(actor, b)), append(costs, 1)
		}
	}
	for index, w := range windows {
		if costs[index] > w.remaining() {
			seconds := max(1, int(w.reset.Sub(l.now()).Seconds()))
			return errorJSON(http.StatusForbidden, secondaryLimitMessage).with("Retry-After", seconds)
		}
	}
	for index, w := range windows {
		w.used += costs[index]
	}
	return nil
}

func primaryLimitMessage(actor *account) string {
	if actor == nil {
		return "API rate limit exceeded for 127.0.0.1."
	}
	return fmt.Sprintf("API rate limit exceeded for user ID %d.", actor.id)
}
