package ghsource

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/rollup"
)

// rollupNode is GitHub's rollup of a pull request's head, with the first page of what is in it.
type rollupNode struct {
	State    string
	Contexts connection[checkNode] `graphql:"contexts(first: 100)"`
}

// checkNode is empty for a check run that the token may not see.
type checkNode struct {
	Run struct {
		DatabaseID                      int64 `graphql:"databaseId"`
		Name, Status, Conclusion, Title string
		StartedAt, CompletedAt          time.Time
		CheckSuite                      suiteOrigin
	} `graphql:"... on CheckRun"`
	Status struct {
		Context, State, Description string
	} `graphql:"... on StatusContext"`
}

// suiteOrigin has no run outside Actions, nor for a token without actions: read.
type suiteOrigin struct {
	DatabaseID  int64 `graphql:"databaseId"`
	WorkflowRun struct {
		Event    string
		Workflow struct{ ResourcePath string }
	}
}

type suiteNode struct {
	suiteOrigin
	Status, Conclusion string
}

func (o suiteOrigin) report(state model.Checks) rollup.Report {
	_, file := path.Split(o.WorkflowRun.Workflow.ResourcePath)
	return rollup.Report{State: state, Suite: o.DatabaseID, Workflow: file, Event: o.WorkflowRun.Event}
}

func (n checkNode) report() rollup.Report {
	run, status := n.Run, n.Status
	report := run.CheckSuite.report(checkState(cmp.Or(status.State, run.Conclusion, run.Status)))
	report.ID, report.Started, report.Ended = run.DatabaseID, run.StartedAt, run.CompletedAt
	report.Name = markdown.VisibleLine(run.Name + status.Context)
	report.Says = markdown.VisibleLine(run.Title + status.Description)
	return report
}

// checkState reads a conclusion, a status's state, or the status of what has no conclusion yet.
func checkState(word string) model.Checks {
	switch strings.ToUpper(word) {
	case "FAILURE", "ERROR", "TIMED_OUT", "STARTUP_FAILURE":
		return model.ChecksFailed
	case "SUCCESS":
		return model.ChecksPassed
	case "SKIPPED", "NEUTRAL":
		return model.ChecksSkipped
	case "CANCELLED", "STALE":
		return model.ChecksCancelled
	case "ACTION_REQUIRED", "WAITING":
		return model.ChecksHeld
	}
	return model.ChecksPending
}

// unstarted lists the workflows' runs that have no job in the rollup, and so are not in it either.
func unstarted(suites []suiteNode, jobs []rollup.Report) (reports []rollup.Report) {
	for _, suite := range suites {
		report := suite.report(checkState(cmp.Or(suite.Conclusion, suite.Status)))
		switch {
		case suite == suiteNode{}:
			report.State = model.ChecksUnreadable
		case slices.ContainsFunc(jobs, func(job rollup.Report) bool { return job.Suite == report.Suite }):
			continue
		case report.State == model.ChecksHeld:
		case report.Workflow == "" || report.State == model.ChecksPassed || report.State == model.ChecksSkipped:
			continue // every App gets a suite, which stays queued if it has nothing to say
		case report.State == model.ChecksFailed:
			report.State = model.ChecksCancelled // it could not start, which leaves an agent nothing to go by
		}
		reports = append(reports, report)
	}
	return reports
}

// sumUp judges the checks of a listed pull request.
func (c *Client) sumUp(ctx context.Context, repo model.Repo, n pullNode) (sum rollup.Sum, err error) {
	checks := n.StatusCheckRollup.Contexts.Nodes
	if n.StatusCheckRollup.Contexts.PageInfo.HasNextPage {
		if checks, err = c.apiFor(repo).allChecks(ctx, n.ID); err != nil {
			return sum, err
		}
	}
	seen := list.Without(checks, func(check checkNode) bool { return check == checkNode{} })
	reports := list.Map(seen, checkNode.report)
	for _, head := range n.Commits.Nodes {
		reports = append(reports, unstarted(head.Commit.CheckSuites.Nodes, reports)...)
	}
	// Of what the token cannot see, GitHub's own word is all there is, and its success may be the relay's.
	if len(seen) < len(checks) {
		unseen := checkState(n.StatusCheckRollup.State)
		if unseen == model.ChecksPassed {
			unseen = model.ChecksUnreadable
		}
		reports = append(reports, rollup.Report{State: unseen})
	}
	required, err := c.requirementOf(ctx, repo, n.BaseRefName)
	sum = rollup.Of(reports, required.checks)
	sum.Failing = list.Without(sum.Failing, func(check model.Check) bool { return check.Name == "" })
	return sum, err
}

func (a *api) allChecks(ctx context.Context, pull model.NodeID) ([]checkNode, error) {
	type page struct {
		Node struct {
			Pull struct {
				StatusCheckRollup struct {
					Contexts connection[checkNode] `graphql:"contexts(first: $size, after: $after)"`
				}
			} `graphql:"... on PullRequest"`
		} `graphql:"node(id: $id)"`
	}
	return allPages(ctx, a, maxPage, variables{"id": graphID(pull)}, hiddenIn("nodes"),
		func(q page) connection[checkNode] { return q.Node.Pull.StatusCheckRollup.Contexts })
}
