package ghsource

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/material"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"github.com/google/go-github/v62/github"
)

// One read of a commit's checks takes this much at most.
const (
	maxCheckRuns    = 500
	maxLogs         = 5
	maxAnnotations  = 10
	maxSummaryBytes = 2000
)

// checks reads a commit's checks, those that failed first, with what tells why. It costs no points.
func (c *Client) checks(ctx context.Context, commit model.Commit) ([]model.CheckResult, error) {
	api, repo := c.apiFor(commit.Repo), commit.Repo
	var runs []*github.CheckRun
	listed := c.at(repo, "/commits/%s/check-runs", url.PathEscape(commit.SHA))
	err := eachPage(ctx, listed, func(page github.ListCheckRunsResults, _ bool) bool {
		runs = append(runs, page.CheckRuns...)
		return len(page.CheckRuns) > 0 && len(runs) < maxCheckRuns
	})
	if hasStatus(err, http.StatusForbidden) {
		return nil, fault.Denied.Errorf("this token may not read the checks of %s; "+
			"give it checks: read, which a fine-grained token cannot have", repo)
	}
	var statuses *github.CombinedStatus
	if err == nil {
		statuses, _, err = api.rest.Repositories.GetCombinedStatus(ctx, repo.Owner(), repo.Name(), commit.SHA,
			&fullPage)
	}
	if err != nil {
		return nil, wrap(err, "reading the checks of %s", repo)
	}
	var failed, others []model.CheckResult
	add := func(name, state, says string, run *github.CheckRun) {
		check := model.CheckResult{
			Name: markdown.VisibleLine(name), State: checkState(state), Says: markdown.VisibleLine(says),
		}
		switch {
		case check.State != model.ChecksFailed:
			others = append(others, check)
			return
		case run != nil && len(failed) >= maxLogs:
			check.LogUnreadable = fmt.Sprintf("only those of the first %d failed checks are read", maxLogs)
		default:
			api.explainFailure(ctx, repo, run, &check)
		}
		failed = append(failed, check)
	}
	for _, run := range runs {
		add(run.GetName(), cmp.Or(run.GetConclusion(), run.GetStatus()), run.GetOutput().GetTitle(), run)
	}
	for _, status := range statuses.Statuses {
		add(status.GetContext(), status.GetState(), status.GetDescription(), nil)
	}
	return append(failed, others...), nil
}

const notOnGitHub = "it ran outside GitHub Actions, so GitHub does not have it"

// explainFailure takes a nil run for a commit status.
func (a *api) explainFailure(ctx context.Context, repo model.Repo, run *github.CheckRun, check *model.CheckResult) {
	check.Summary = prose.Cut(run.GetOutput().GetSummary(), maxSummaryBytes)
	if run.GetOutput().GetAnnotationsCount() > 0 {
		// They only add to the log, so it does no harm if they cannot be read.
		notes, _, _ := a.rest.Checks.ListCheckRunAnnotations(ctx, repo.Owner(), repo.Name(), run.GetID(), &fullPage)
		for _, note := range notes {
			if note.GetAnnotationLevel() == "failure" && len(check.Annotations) < maxAnnotations {
				check.Annotations = append(check.Annotations, model.Annotation{
					Path: markdown.VisibleLine(note.GetPath()), Line: note.GetStartLine(),
					Message: markdown.VisibleLine(prose.Cut(cmp.Or(note.GetMessage(), note.GetTitle()),
						maxSummaryBytes/4)),
				})
			}
		}
	}
	if run.GetApp().GetSlug() != "github-actions" {
		check.LogUnreadable = notOnGitHub
	} else if log, err := a.jobLog(ctx, repo, run.GetID()); err != nil {
		check.LogUnreadable = err.Error()
	} else {
		check.Log = material.LogExcerpt(log)
	}
}
