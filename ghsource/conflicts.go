package ghsource

import (
	"context"
	"slices"
	"time"

	"example.com/gh-wake/wake/model"
)

// How long GitHub is given for a test merge.
const testMergeWait = time.Second

type conflictNode struct {
	Pull struct{ Mergeable string } `graphql:"... on PullRequest"`
}

// conflicts asks a second time. Once a base has moved, the first asking only
// starts GitHub's test merge, so an hourly tick might never see a conflict.
func (a *api) conflicts(ctx context.Context, ids []model.NodeID) ([]conflictNode, error) {
	return queryNodes[conflictNode](ctx, a, ids, variables{}, graphError.hidden)
}

// settleConflicts reads those that were not yet known. The pulls are in step with the nodes that listed them.
func (c *Client) settleConflicts(ctx context.Context, a *api, listed []pullNode, pulls []model.Pull) error {
	var unsettled []model.NodeID
	byID := map[model.NodeID]*model.Pull{}
	for i, node := range listed {
		if byID[node.ID] = &pulls[i]; node.Mergeable == "UNKNOWN" {
			unsettled = append(unsettled, node.ID)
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
