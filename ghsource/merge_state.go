package ghsource

import (
	"cmp"
	"context"

	"example.com/gh-wake/wake/model"
	"github.com/shurcooL/githubv4"
)

type mergeNode struct {
	ID                                        model.NodeID
	State                                     model.ItemState
	BaseRefName, HeadRefOid, MergeStateStatus string
	IsDraft                                   bool
	MergeCommit                               struct{ Oid string }
	MergeQueueEntry                           struct{ ID model.NodeID }
}

var mergeStatuses = map[string]model.MergeStatus{
	"CLEAN": model.MergeReady, "HAS_HOOKS": model.MergeReady, "UNSTABLE": model.MergeReady,
	"BEHIND": model.MergeBehind, "BLOCKED": model.MergeBlocked, "DRAFT": model.MergeBlocked, "DIRTY": model.MergeDirty,
}

func (n mergeNode) state() model.MergeState {
	status := cmp.Or(mergeStatuses[n.MergeStateStatus], model.MergeUnknown)
	if n.IsDraft && status == model.MergeReady { // GitHub's verdict may pass over that
		status = model.MergeBlocked
	}
	return model.MergeState{
		State: cmp.Or(n.State, model.Missing), Head: n.HeadRefOid, Base: n.BaseRefName, Status: status,
		Queued: n.MergeQueueEntry.ID != "", Commit: n.MergeCommit.Oid,
	}
}

// mergeNodeOf reads how a pull request stands, for one point. The node is empty if there is no such pull request.
func (c *Client) mergeNodeOf(ctx context.Context, pull model.Ref) (mergeNode, error) {
	type repository struct {
		PullRequest mergeNode `graphql:"pullRequest(number: $number)"`
	}
	found, err := queryRepo[repository](ctx, c, pull.Repo, variables{"number": githubv4.Int(pull.Number)},
		func(e graphError) bool { return e.missing() && e.at("pullRequest") })
	return found.PullRequest, wrap(err, "reading whether %s can merge", pull)
}

func (c *Client) mergeState(ctx context.Context, pull model.Ref) (model.MergeState, error) {
	node, err := c.mergeNodeOf(ctx, pull)
	return node.state(), err
}
