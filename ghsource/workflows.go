package ghsource

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"example.com/gh-wake/wake/model"
)

// WorkflowFile is a workflow of a default branch.
type WorkflowFile struct {
	Path  string
	Text  string
	Whole bool // GitHub gave all of its text
}

// WorkflowFiles reads all of a repository's workflows, for one point.
func (c *Client) WorkflowFiles(
	ctx context.Context, repo model.Repo,
) (files []WorkflowFile, defaultBranch string, err error) {
	type repository struct {
		DefaultBranchRef named
		Folder           struct {
			Tree struct {
				Entries []struct {
					Name, Type string
					Object     struct {
						Blob struct {
							Text                  string
							IsTruncated, IsBinary bool
						} `graphql:"... on Blob"`
					}
				}
			} `graphql:"... on Tree"`
		} `graphql:"folder: object(expression: \"HEAD:.github/workflows\")"`
	}
	found, err := queryRepo[repository](ctx, c, repo, nil, nil)
	for _, entry := range found.Folder.Tree.Entries {
		if kind := strings.ToLower(path.Ext(entry.Name)); entry.Type == "blob" && (kind == ".yml" || kind == ".yaml") {
			blob := entry.Object.Blob
			files = append(files, WorkflowFile{
				".github/workflows/" + entry.Name, blob.Text, !blob.IsTruncated && !blob.IsBinary,
			})
		}
	}
	return files, found.DefaultBranchRef.Name, wrap(err, "reading the workflows of %s", repo)
}

// TokenSettings is what a repository lets the token of a workflow do.
type TokenSettings struct {
	Default   model.DefaultToken `json:"default_workflow_permissions"`
	OpenPulls bool               `json:"can_approve_pull_request_reviews"` // and approve them
}

// TokenSettings reads them. They are unknown, which is no error, to a token that is not an admin's.
func (c *Client) TokenSettings(ctx context.Context, repo model.Repo) (settings TokenSettings, known bool, err error) {
	_, err = c.at(repo, "/actions/permissions/workflow").get(ctx, &settings)
	return settings, err == nil,
		wrap(unless(err, http.StatusForbidden, http.StatusNotFound), "reading the settings of Actions in %s", repo)
}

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
	workflow := c.at(c.Site.Repo, "/actions/workflows/%s", url.PathEscape(file))
	if _, err := workflow.get(ctx, &schedule); err != nil {
		return schedule, wrap(unless(err, http.StatusNotFound), "reading the workflow %s", file)
	}
	var page struct {
		Runs []*Run `json:"workflow_runs"`
	}
	workflow.address += "/runs?event=schedule&per_page=1"
	_, err = workflow.get(ctx, &page)
	schedule.LastRun = cmp.Or(page.Runs...)
	return schedule, wrap(err, "reading the runs of %s", file)
}
