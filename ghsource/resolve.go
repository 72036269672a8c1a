package ghsource

import (
	"context"
	"fmt"
	"slices"

	"example.com/gh-wake/wake/model"
)

// resolve returns the ids of some items of one repository; none for a missing one.
func (c *Client) resolve(ctx context.Context, refs []model.Ref) ([]model.NodeID, error) {
	ids := make([]model.NodeID, len(refs))
	var unknown []int
	var fields []string
	c.mu.Lock()
	for i, ref := range refs {
		if ids[i] = c.ids[ref]; ids[i] == "" {
			unknown, fields = append(unknown, i),
				append(fields, fmt.Sprintf("issueOrPullRequest(number: %d)", ref.Number))
		}
	}
	c.mu.Unlock()
	if len(unknown) == 0 {
		return ids, nil
	}
	type identified struct {
		Node struct{ ID model.NodeID } `graphql:"... on Node"`
	}
	nodes, err := queryAliased[identified](ctx, c.apiFor(refs[0].Repo), repoVariables(refs[0].Repo), fields,
		graphError.missing)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for j, i := range unknown {
		ids[i], c.ids[refs[i]] = nodes[j].Node.ID, nodes[j].Node.ID
	}
	return ids, nil
}

// existing drops the ids that resolve left empty.
func existing(ids []model.NodeID) []model.NodeID {
	return slices.DeleteFunc(slices.Clone(ids), func(id model.NodeID) bool { return id == "" })
}
