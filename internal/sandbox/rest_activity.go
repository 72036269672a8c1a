package sandbox

import (
	"cmp"
	"net/http"
	"slices"
	"time"
)

type activityJSON struct {
	ID        int64     `json:"id"`
	NodeID    string    `json:"node_id"`
	Before    string    `json:"before"`
	After     string    `json:"after"`
	Ref       string    `json:"ref"`
	Timestamp time.Time `json:"timestamp"`
	Type      string    `json:"activity_type"`
	Actor     *userJSON `json:"actor"`
}

var activityPeriods = map[string]time.Duration{
	"day": day, "week": 7 * day, "month": 30 * day, "quarter": 90 * day, "year": 365 * day,
}

// listActivity pages by cursor, not by number.
func (c *restCall) listActivity() (*reply, error) {
	period, periodErr := c.choice("time_period", "", "day", "week", "month", "quarter", "year")
	direction, err := c.choice("direction", "desc", "asc")
	if err = cmp.Or(err, periodErr); err != nil {
		return nil, err
	}
	if c.option("before") != "" {
		return nil, notImplemented("paging backwards through activity")
	}
	actor, ref, kind, now := c.option("actor"), c.option("ref"), c.option("activity_type"), c.now()
	all := sortedByTime(filter(c.repo.activity, func(a *activity) bool {
		return (actor == "" || a.actor.is(actor)) && (ref == "" || a.ref == ref || a.ref == branchRef(ref)) &&
			(kind == "" || a.kind == kind) && (period == "" || now.Sub(a.at) <= activityPeriods[period])
	}), func(a *activity) time.Time { return a.at }, direction == "desc")
	if after := c.option("after"); after != "" {
		all = all[slices.IndexFunc(all, func(a *activity) bool { return a.nodeID == after })+1:]
	}
	shown := all[:min(len(all), c.pageSize())]
	answer := jsonReply(http.StatusOK, convert(shown, func(a *activity) activityJSON {
		return activityJSON{a.id, a.nodeID, a.before, a.after, a.ref, a.at, a.kind, c.optionalUserJSON(a.actor)}
	}))
	if len(shown) < len(all) {
		answer.header.Set("Link", c.link("next", "after", shown[len(shown)-1].nodeID))
	}
	return answer, nil
}
