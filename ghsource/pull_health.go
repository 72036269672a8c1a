package ghsource

import (
	"context"
	"slices"
	"time"

	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
)

// How long GitHub is given for a test merge.
const testMergeWait = time.Second

type checkNode struct {
	Run struct {
		Name, Conclusion, Title string
	} `graphql:"... on CheckRun"`
	Status struct {
		Context, State, Description string
	} `graphql:"... on StatusContext"`
}

var failedStates = []string{"FAILURE", "ERROR", "TIMED_OUT", "STARTUP_FAILURE"}

// failureNode is a closer look at a pull request whose checks have failed.
type failureNode struct {
	Pull struct {
		StatusCheckRollup struct {
			Contexts struct {
				CheckRunCountsByState, StatusContextCountsByState []tally
				Nodes                                             []checkNode
			} `graphql:"contexts(first: 100)"`
		}
	} `graphql:"... on PullRequest"`
}

type tally struct {
	State string
	Count int
}

// failures is empty where the token may not look, so that a failure is taken at its word.
func (a *api) failures(ctx context.Context, ids []model.NodeID) ([]failureNode, error) {
	return queryNodes[failureNode](ctx, a, ids, variables{}, graphError.hidden)
}

func (n failureNode) setOn(pull *model.Pull) {
	contexts := n.Pull.StatusCheckRollup.Contexts
	has := func(states ...string) bool {
		return slices.ContainsFunc(slices.Concat(contexts.CheckRunCountsByState, contexts.StatusContextCountsByState),
			func(t tally) bool { return t.Count > 0 && slices.Contains(states, t.State) })
	}
	if has("CANCELLED", "ACTION_REQUIRED", "STALE") && !has(failedStates...) {
		pull.Checks = model.ChecksCancelled
	}
	for _, check := range contexts.Nodes {
		if slices.Contains(failedStates, check.Run.Conclusion+check.Status.State) {
			pull.Failing = append(pull.Failing, model.Check{
				Name: markdown.VisibleLine(check.Run.Name + check.Status.Context),
				Says: markdown.VisibleLine(check.Run.Title + check.Status.Description),
			})
		}
	}
}

type conflictNode struct {
	Pull struct{ Mergeable string } `graphql:"... on PullRequest"`
}

// conflicts asks a second time. Once a base has moved, the first asking only
// starts GitHub's test merge, so an hourly tick might never see a conflict.
func (a *api) conflicts(ctx context.Context, ids []model.NodeID) ([]conflictNode, error) {
	return queryNodes[conflictNode](ctx, a, ids, variables{}, graphError.hidden)
}

// lookCloser reads what a list leaves open: why checks failed, and conflicts that were not yet known.
// The pulls are in step with the nodes that listed them.
func (c *Client) lookCloser(ctx context.Context, a *api, listed []pullNode, pulls []model.Pull) error {
	var failed, unsettled []model.NodeID
	byID := map[model.NodeID]*model.Pull{}
	for i, node := range listed {
		if byID[node.ID] = &pulls[i]; pulls[i].Checks == model.ChecksFailed {
			failed = append(failed, node.ID)
		}
		if node.Mergeable == "UNKNOWN" {
			unsettled = append(unsettled, node.ID)
		}
	}
	for ids := range slices.Chunk(failed, maxPage) {
		found, err := a.failures(ctx, ids)
		if err != nil {
			return err
		}
		for i, node := range found {
			node.setOn(byID[ids[i]])
		}
	}
	for ids := range slices.Chunk(unsettled, maxPage) {
		if err := c.sleep(ctx, testMergeWait); err != nil {
			return err
		}
		found, err := a.conflicts(ctx, ids)
		if err != nil {
			return err
		}
		for i, node := range found {
			byID[ids[i]].Conflicting = node.Pull.Mergeable == "CONFLICTING"
		}
	}
	return nil
}
