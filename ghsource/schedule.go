package ghsource

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"time"
)

// Schedule is how a workflow's cron stands.
type Schedule struct {
	State   string // active, or why not, as GitHub names it; empty if it knows no such workflow
	LastRun *Run   // nil before the first
}

// Run is a run of a workflow.
type Run struct {
	At         time.Time `json:"created_at"`
	Conclusion string    `json:"conclusion"` // empty while it runs
	URL        string    `json:"html_url"`
}

// Schedule reads a workflow, by its file's name, and its last scheduled run.
func (c *Client) Schedule(ctx context.Context, file string) (schedule Schedule, err error) {
	address := "repos/" + string(c.Site.Repo) + "/actions/workflows/" + url.PathEscape(file)
	if _, err := c.home.get(ctx, address, &schedule); err != nil {
		return schedule, wrap(unless(err, http.StatusNotFound), "reading the workflow %s", file)
	}
	var page struct {
		Runs []*Run `json:"workflow_runs"`
	}
	_, err = c.home.get(ctx, address+"/runs?event=schedule&per_page=1", &page)
	schedule.LastRun = cmp.Or(page.Runs...)
	return schedule, wrap(err, "reading the runs of %s", file)
}
