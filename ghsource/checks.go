package ghsource

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/material"
	"example.com/gh-wake/wake/model"
	"github.com/google/go-github/v62/github"
)

// One read of a commit's checks takes this much at most.
const (
	maxCheckPages   = 5
	maxLogs         = 5
	maxAnnotations  = 10
	maxSummaryBytes = 2000
)

// checks reads a commit's checks, those that failed first, with what tells why. It costs no points.
func (c *Client) checks(ctx context.Context, commit model.Commit) ([]model.CheckResult, error) {
	api, owner, name := c.apiFor(commit.Repo), commit.Repo.Owner(), commit.Repo.Name()
	runs, err := api.checkRuns(ctx, commit)
	if hasStatus(err, http.StatusForbidden) {
		return nil, fault.Denied.Errorf("this token may not read the checks of %s; "+
			"give it checks: read, which a fine-grained token cannot have", commit.Repo)
	}
	var statuses *github.CombinedStatus
	if err == nil {
		page := &github.ListOptions{PerPage: maxPage}
		statuses, _, err = api.rest.Repositories.GetCombinedStatus(ctx, owner, name, commit.SHA, page)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the checks of %s: %w", commit.Repo, plain(err))
	}
	var failed, others []model.CheckResult
	add := func(check model.CheckResult) {
		check.Name, check.Says = markdown.VisibleLine(check.Name), markdown.VisibleLine(check.Says)
		if check.State == model.ChecksFailed {
			failed = append(failed, check)
		} else {
			others = append(others, check)
		}
	}
	for _, run := range runs {
		check := model.CheckResult{
			Name: run.GetName(), State: checkState(run.GetConclusion()), Says: run.GetOutput().GetTitle(),
		}
		if check.State == model.ChecksFailed && len(failed) < maxLogs {
			api.explainFailure(ctx, commit.Repo, run, &check)
		} else if check.State == model.ChecksFailed {
			check.LogUnreadable = fmt.Sprintf("only those of the first %d failed checks are read", maxLogs)
		}
		add(check)
	}
	for _, status := range statuses.Statuses {
		check := model.CheckResult{
			Name: status.GetContext(), State: checkState(status.GetState()), Says: status.GetDescription(),
		}
		if check.State == model.ChecksFailed {
			check.LogUnreadable = notOnGitHub
		}
		add(check)
	}
	return append(failed, others...), nil
}

const notOnGitHub = "it ran outside GitHub Actions, so GitHub does not have it"

func checkState(conclusion string) model.Checks {
	switch conclusion = strings.ToUpper(conclusion); {
	case slices.Contains(failedStates, conclusion):
		return model.ChecksFailed
	case conclusion == "SUCCESS" || conclusion == "NEUTRAL":
		return model.ChecksPassed
	case conclusion == "SKIPPED":
		return model.ChecksSkipped
	case conclusion == "CANCELLED" || conclusion == "STALE":
		return model.ChecksCancelled
	}
	return model.ChecksPending
}

func (a *api) checkRuns(ctx context.Context, commit model.Commit) (runs []*github.CheckRun, err error) {
	options := &github.ListCheckRunsOptions{ListOptions: github.ListOptions{PerPage: maxPage}}
	for range maxCheckPages {
		page, resp, err := a.rest.Checks.ListCheckRunsForRef(ctx, commit.Repo.Owner(), commit.Repo.Name(),
			commit.SHA, options)
		if err != nil {
			return nil, err
		}
		if runs, options.Page = append(runs, page.CheckRuns...), resp.NextPage; options.Page == 0 {
			break
		}
	}
	return runs, nil
}

func (a *api) explainFailure(ctx context.Context, repo model.Repo, run *github.CheckRun, check *model.CheckResult) {
	check.Summary = firstBytes(run.GetOutput().GetSummary(), maxSummaryBytes)
	if run.GetOutput().GetAnnotationsCount() > 0 {
		// They only add to the log, so it does no harm if they cannot be read.
		page := &github.ListOptions{PerPage: maxPage}
		notes, _, _ := a.rest.Checks.ListCheckRunAnnotations(ctx, repo.Owner(), repo.Name(), run.GetID(), page)
		for _, note := range notes {
			if note.GetAnnotationLevel() == "failure" && len(check.Annotations) < maxAnnotations {
				check.Annotations = append(check.Annotations, model.Annotation{
					Path: markdown.VisibleLine(note.GetPath()), Line: note.GetStartLine(),
					Message: markdown.VisibleLine(firstBytes(cmp.Or(note.GetMessage(), note.GetTitle()),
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

func firstBytes(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
