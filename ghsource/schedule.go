package ghsource

import (
	"context"
	"fmt"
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
func (c *Client) Schedule(ctx context.Context, file string) (Schedule, error) {
	address := "repos/" + string(c.Site.Repo) + "/actions/workflows/" + url.PathEscape(file)
	var workflow struct{ State string }
	if _, err := c.home.get(ctx, address, &workflow); hasStatus(err, http.StatusNotFound) {
		return Schedule{}, nil
	} else if err != nil {
		return Schedule{}, fmt.Errorf("reading the workflow %s: %w", file, plain(err))
	}
	var page struct {
		Runs []Run `json:"workflow_runs"`
	}
	if _, err := c.home.get(ctx, address+"/runs?event=schedule&per_page=1", &page); err != nil {
		return Schedule{}, fmt.Errorf("reading the runs of %s: %w", file, plain(err))
	}
	schedule := Schedule{State: workflow.State}
	if len(page.Runs) > 0 {
		schedule.LastRun = &page.Runs[0]
	}
	return schedule, nil
}
