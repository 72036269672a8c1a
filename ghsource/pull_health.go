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

// failure is a closer look at a failed rollup.
type failure struct {
	onlyCancelled bool
	checks        []model.Check
}

var failedStates = []string{"FAILURE", "ERROR", "TIMED_OUT", "STARTUP_FAILURE"}

// failures looks into failed rollups. Where the token may not, a failure is taken at its word.
func (a *api) failures(ctx context.Context, ids []model.NodeID) ([]failure, error) {
	type tally struct {
		State string
		Count int
	}
	var q struct {
		Nodes []struct {
			Pull struct {
				StatusCheckRollup struct {
					Contexts struct {
						CheckRunCountsByState      []tally
						StatusContextCountsByState []tally
						Nodes                      []checkNode
					} `graphql:"contexts(first: 100)"`
				}
			} `graphql:"... on PullRequest"`
		} `graphql:"nodes(ids: $ids)"`
	}
	if err := a.query(ctx, &q, variables{"ids": nodeIDs(ids)}, graphError.hidden); err != nil {
		return nil, err
	}
	found := make([]failure, min(len(ids), len(q.Nodes)))
	for i := range found {
		contexts := q.Nodes[i].Pull.StatusCheckRollup.Contexts
		has := func(states ...string) bool {
			return slices.ContainsFunc(slices.Concat(contexts.CheckRunCountsByState,
				contexts.StatusContextCountsByState), func(t tally) bool {
				return t.Count > 0 && slices.Contains(states, t.State)
			})
		}
		found[i].onlyCancelled = has("CANCELLED", "ACTION_REQUIRED", "STALE") && !has(failedStates...)
		for _, check := range contexts.Nodes {
			if slices.Contains(failedStates, check.Run.Conclusion+check.Status.State) {
				name, says := check.Run.Name+check.Status.Context, check.Run.Title+check.Status.Description
				found[i].checks = append(found[i].checks, model.Check{
					Name: markdown.VisibleLine(name), Says: markdown.VisibleLine(says),
				})
			}
		}
	}
	return found, nil
}

// lookCloser reads what a list leaves open: why checks failed, and conflicts that were not yet known.
func (c *Client) lookCloser(ctx context.Context, repo model.Repo, nodes []pullNode, pulls []model.Pull) error {
	var failed, unsettled []model.NodeID
	byID := map[model.NodeID]*model.Pull{}
	for i, node := range nodes {
		if byID[node.ID] = &pulls[i]; pulls[i].Checks == model.ChecksFailed {
			failed = append(failed, node.ID)
		}
		if node.Mergeable == "UNKNOWN" {
			unsettled = append(unsettled, node.ID)
		}
	}
	for ids := range slices.Chunk(failed, maxPage) {
		found, err := c.apiFor(repo).failures(ctx, ids)
		if err != nil {
			return err
		}
		for i, failure := range found {
			if byID[ids[i]].Failing = failure.checks; failure.onlyCancelled {
				byID[ids[i]].Checks = model.ChecksCancelled
			}
		}
	}
	for ids := range slices.Chunk(unsettled, maxPage) {
		if err := c.sleep(ctx, testMergeWait); err != nil {
			return err
		}
		conflicting, err := c.apiFor(repo).conflicts(ctx, ids)
		if err != nil {
			return err
		}
		for _, id := range conflicting {
			byID[id].Conflicting = true
		}
	}
	return nil
}

// conflicts asks a second time. Once a base has moved, the first asking only
// starts GitHub's test merge, so an hourly tick might never see a conflict.
func (a *api) conflicts(ctx context.Context, ids []model.NodeID) (conflicting []model.NodeID, err error) {
	var q struct {
		Nodes []struct {
			Pull struct{ Mergeable string } `graphql:"... on PullRequest"`
		} `graphql:"nodes(ids: $ids)"`
	}
	err = a.query(ctx, &q, variables{"ids": nodeIDs(ids)}, graphError.hidden)
	for i, node := range q.Nodes[:min(len(ids), len(q.Nodes))] {
		if node.Pull.Mergeable == "CONFLICTING" {
			conflicting = append(conflicting, ids[i])
		}
	}
	return conflicting, err
}
