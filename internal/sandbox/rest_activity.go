package sandbox

import (
	"net/http"
	"slices"
	"time"
)

var activityPeriods = map[string]time.Duration{
	"day": day, "week": 7 * day, "month": 30 * day, "quarter": 90 * day, "year": 365 * day,
}

// listActivity pages by cursor, not by number.
func listActivity(c *restCall) any {
	newestFirst := c.choice("direction", "desc", "asc") == "desc"
	period := c.choice("time_period", "", "day", "week", "month", "quarter", "year")
	if c.option("before") != "" {
		return notImplemented("paging backwards through activity")
	}
	ref := c.option("ref")
	all := sortedByTime(filter(c.repo.activity, func(a *activity) bool {
		return a.author.matches(c.option("actor")) && (isOneOf(ref, "", a.ref) || a.ref == branchRef(ref)) &&
			isOneOf(c.option("activity_type"), "", a.kind) &&
			(period == "" || c.at.Sub(a.createdAt) <= activityPeriods[period])
	}), createdAt, newestFirst)
	all = all[slices.IndexFunc(all, func(a *activity) bool { return a.nodeID == c.option("after") })+1:]
	shown := all[:min(len(all), c.pageSize())]
	answer := jsonReply(http.StatusOK, convert(shown, func(a *activity) fields {
		return a.json(fields{
			"before": a.before, "after": a.after, "ref": a.ref, "timestamp": a.createdAt, "activity_type": a.kind,
			"actor": c.optionalUserJSON(a.author),
		})
	}))
	if len(shown) < len(all) {
		answer.with("Link", c.link("next", "after", last(shown).nodeID))
	}
	return answer
}
