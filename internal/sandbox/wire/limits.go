package wire

import (
	"fmt"
	"net/http"
	"time"

	"example.com/gh-wake/internal/sandbox/hub"
	"example.com/gh-wake/internal/sandbox/lists"
)

const (
	ResourceCore    = "core"
	ResourceGraphQL = "graphql"

	SecondaryLimitMessage = "You have exceeded a secondary rate limit. Please wait a few minutes before you try again."
)

// budget is how much one account may spend in a period.
type budget struct {
	name   string
	Limit  int
	period time.Duration
}

var (
	burstBudgets = map[string]budget{
		ResourceCore:    {"REST points", 900, time.Minute},
		ResourceGraphQL: {"GraphQL points", 2000, time.Minute},
	}
	contentBudgets = []budget{{"content a minute", 80, time.Minute}, {"content an hour", 500, time.Hour}}
)

// Window is a budget's current period, which starts with its first use.
type Window struct {
	budget
	Used  int
	Reset time.Time
}

type windowKey struct {
	actor *hub.Account
	name  string
}

func (r *Request) window(b budget) *Window {
	key := windowKey{r.Actor, b.name}
	if w := r.windows[key]; w == nil || !r.At.Before(w.Reset) || r.NoLimits {
		r.windows[key] = &Window{budget: b, Reset: r.At.Add(b.period)}
	}
	return r.windows[key]
}

// Quota is the sender's hourly one for a resource.
func (r *Request) Quota(resource string) *Window {
	limit := 5000
	if r.Actor == nil {
		limit = 60
	} else if r.Actor.IsWorkflowToken() {
		limit = 1000
	}
	return r.window(budget{resource, limit, time.Hour})
}

func (w *Window) Remaining() int { return max(0, w.Limit-w.Used) }

// Stamp adds the rate-limit headers, which a server without limits leaves out.
func (r *Request) Stamp(answer *Reply, w *Window) *Reply {
	if !r.NoLimits {
		for name, value := range w.JSON().With(Fields{"resource": w.name}) {
			answer.With("X-RateLimit-"+name, value)
		}
	}
	return answer
}

func (w *Window) JSON() Fields {
	return Fields{"limit": w.Limit, "used": w.Used, "remaining": w.Remaining(), "reset": w.Reset.Unix()}
}

// Throttle charges the secondary limits. It returns a refusal if one is hit.
func (r *Request) Throttle(resource string, writes, creates bool) *Reply {
	budgets, costs := []budget{burstBudgets[resource]}, []int{1, 1, 1}
	if writes {
		costs[0] = 5
	}
	if creates {
		budgets = append(budgets, contentBudgets...)
	}
	windows := lists.Map(budgets, r.window)
	for index, w := range windows {
		if costs[index] > w.Remaining() {
			return Error(http.StatusForbidden, SecondaryLimitMessage).With("Retry-After", w.Reset.Unix()-r.At.Unix())
		}
	}
	for index, w := range windows {
		w.Used += costs[index]
	}
	return nil
}

func (r *Request) QuotaMessage() string {
	if r.Actor == nil {
		return "API rate limit exceeded for 127.0.0.1."
	}
	return fmt.Sprintf("API rate limit exceeded for user ID %d.", r.Actor.ID)
}
