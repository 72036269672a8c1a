package ghsource

import (
	"context"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// resolve returns the ids of some items of one repository; none for a missing one.
func (c *Client) resolve(ctx context.Context, refs []model.Ref) ([]model.NodeID, error) {
	unknown := list.Only(refs, func(ref model.Ref) bool { return c.ids.get(ref) == "" })
	if len(unknown) > 0 {
		type identified struct {
			Node struct{ ID model.NodeID } `graphql:"... on Node"`
		}
		found, err := queryByNumber[identified](ctx, c, unknown, graphError.missing)
		if err != nil {
			return nil, err
		}
		for i, ref := range unknown {
			c.ids.set(ref, found[i].Node.ID)
		}
	}
	return list.Map(refs, c.ids.get), nil
}

// existing drops the ids that resolve left empty.
func existing(ids []model.NodeID) []model.NodeID {
	return list.Without(ids, func(id model.NodeID) bool { return id == "" })
}
