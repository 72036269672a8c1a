package ghsource

import (
	"context"
	"fmt"
	"slices"
	"time"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"github.com/shurcooL/githubv4"
)

// A board's list of items comes from an index, which at times has nothing and gives no error. Believed, that
// would finish a release. A card's own id and its issue do not go through that index, so they can tell.

const (
	indexWait     = time.Second
	keptWitnesses = 10
)

// checkedScan is [Client.scan], but takes a board for finished only if nothing speaks against that.
func (c *Client) checkedScan(ctx context.Context, p project, releaseField string) ([]model.Card, error) {
	for attempt := 1; ; attempt++ {
		cards, err := c.scan(ctx, p, releaseField)
		var pending []model.NodeID
		for _, card := range cards {
			if card.Pending() && len(pending) < keptWitnesses {
				pending = append(pending, card.ID)
			}
		}
		lacking := false
		if err == nil && len(pending) == 0 {
			lacking, err = c.lacksCards(ctx, p.ID, cards)
		}
		switch {
		case err != nil:
			return nil, err
		case !lacking:
			c.witnesses.set(p.ID, pending)
			return cards, nil
		case attempt > 1:
			return nil, fmt.Errorf("GitHub lists Project %d without cards that are on it, "+
				"as happens while its index is behind; try again later", p.Number)
		}
		if err := c.sleep(ctx, indexWait); err != nil {
			return nil, err
		}
	}
}

type witness struct {
	ID         model.NodeID
	IsArchived bool
	Project    struct{ ID model.NodeID }
}

// lacksCards looks for a card that a scan has missed, for one point: on the board once more, among the open ones
// of the last scan, and on the hundred open issues that changed last, which a new process can do too.
func (c *Client) lacksCards(ctx context.Context, board model.NodeID, scanned []model.Card) (bool, error) {
	var q struct {
		Node struct {
			Project struct {
				Items nodes[witness] `graphql:"items(first: 1)"`
			} `graphql:"... on ProjectV2"`
		} `graphql:"node(id: $id)"`
		Nodes []struct {
			Card witness `graphql:"... on ProjectV2Item"`
		} `graphql:"nodes(ids: $ids)"`
		Repository struct {
			Issues nodes[struct {
				ProjectItems nodes[witness] `graphql:"projectItems(first: 20, includeArchived: false)"`
			}] `graphql:"issues(states: OPEN, first: 100, orderBy: {field: UPDATED_AT, direction: DESC})"`
		} `graphql:"repository(owner: $owner, name: $name)"`
	}
	vars := repoVariables(c.Site.Repo)
	vars["id"], vars["ids"] = graphID(board), append([]githubv4.ID{}, list.Map(c.witnesses.get(board), graphID)...)
	if err := c.projects.query(ctx, &q, vars, graphError.hidden); err != nil {
		return false, err
	}
	found := q.Node.Project.Items.Nodes
	for _, node := range q.Nodes {
		found = append(found, node.Card)
	}
	for _, issue := range q.Repository.Issues.Nodes {
		found = append(found, issue.ProjectItems.Nodes...)
	}
	return slices.ContainsFunc(found, func(w witness) bool {
		return w.Project.ID == board && !w.IsArchived &&
			!slices.ContainsFunc(scanned, func(card model.Card) bool { return card.ID == w.ID })
	}), nil
}
