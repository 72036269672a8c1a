package ghsource

import (
	"cmp"
	"context"
	"slices"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// epicScope says where a person may have put a sub-issue, so that it does not follow its epic.
type epicScope struct {
	board       []model.Card // all cards of the release's board
	boards      []project    // those that could hold a release
	byMilestone bool
}

// withSubIssues adds to a release the open sub-issues of its epics, at any depth, that are in no other release.
// Each follows its epic in the order. It costs nothing while the scan has shown them all.
func (c *Client) withSubIssues(ctx context.Context, cards []model.Card, scope epicScope) ([]model.Card, error) {
	scanned, inRelease := map[model.NodeID][]model.Card{}, map[model.NodeID]bool{}
	for _, card := range cards {
		inRelease[card.ItemID] = true
	}
	if scope.board == nil {
		scope.board = cards
	}
	for _, card := range scope.board {
		if card.Open && card.Parent != "" {
			scanned[card.Parent] = append(scanned[card.Parent], card)
		}
	}
	added := map[model.NodeID][]model.Card{}
	for epics := cards; len(epics) > 0; {
		epics = list.Only(epics, func(e model.Card) bool { return e.Pending() && e.Revision.OpenSubIssues > 0 })
		unseen, err := c.unseenSubIssues(ctx, list.Only(epics, func(epic model.Card) bool {
			return len(scanned[epic.ItemID]) < epic.Revision.OpenSubIssues
		}), scope.boards)
		if err != nil {
			return nil, err
		}
		var found []model.Card
		for _, epic := range epics {
			for _, child := range slices.Concat(scanned[epic.ItemID], unseen[epic.ItemID]) {
				if inRelease[child.ItemID] || child.Release != "" ||
					scope.byMilestone && child.Milestone != "" && child.Milestone != epic.Milestone {
					continue
				}
				if child.ID == "" {
					child.Status, child.StatusAt = epic.Status, epic.StatusAt
				}
				child.Epic, child.Priority = epic.Item, cmp.Or(child.Priority, epic.Priority)
				inRelease[child.ItemID] = true
				added[epic.ItemID], found = append(added[epic.ItemID], child), append(found, child)
			}
		}
		epics = found
	}
	return afterTheirEpics(cards, added), nil
}

func afterTheirEpics(cards []model.Card, children map[model.NodeID][]model.Card) (all []model.Card) {
	if len(children) == 0 {
		return cards // a large board is not copied
	}
	for _, card := range cards {
		all = append(append(all, card), afterTheirEpics(children[card.ItemID], children)...)
	}
	return all
}

// unseenSubIssues reads, by epic, the open sub-issues in the epic's repository that are on none of some boards.
func (c *Client) unseenSubIssues(
	ctx context.Context, epics []model.Card, boards []project,
) (map[model.NodeID][]model.Card, error) {
	type epic struct {
		Issue struct {
			itemRef
			SubIssues nodes[listedIssue] `graphql:"subIssues(first: 100)"`
		} `graphql:"... on Issue"`
	}
	api, children := c.home, map[model.NodeID][]model.Card{}
	if boards != nil {
		api = c.projects
	}
	var cards []model.Card
	// Each epic costs a point, and GitHub allows half a million nodes in a query.
	for batch := range slices.Chunk(list.Map(epics, func(e model.Card) model.NodeID { return e.ItemID }), 20) {
		found, err := queryNodes[epic](ctx, api, batch, variables{}, graphError.hidden)
		if err != nil {
			return nil, err
		}
		for _, node := range found {
			cards = append(cards, list.Only(list.Map(node.Issue.SubIssues.Nodes, listedIssue.card),
				func(card model.Card) bool { return card.Open && card.Item.Repo == node.Issue.ref().Repo })...)
		}
	}
	for batch := range slices.Chunk(cards, maxPage) {
		placed, err := c.onBoards(ctx, batch, boards)
		if err != nil {
			return nil, err
		}
		for _, card := range list.Without(batch, func(card model.Card) bool { return placed[card.ItemID] }) {
			children[card.Parent] = append(children[card.Parent], card)
		}
	}
	return children, nil
}

// onBoards tells which issues have a card on one of some boards, archived or not.
func (c *Client) onBoards(ctx context.Context, issues []model.Card, boards []project) (map[model.NodeID]bool, error) {
	if boards == nil {
		return nil, nil
	}
	type node struct {
		Issue struct {
			ID           model.NodeID
			ProjectItems nodes[witness] `graphql:"projectItems(first: 20, includeArchived: true)"`
		} `graphql:"... on Issue"`
	}
	ids := list.Map(issues, func(card model.Card) model.NodeID { return card.ItemID })
	found, err := queryNodes[node](ctx, c.projects, ids, variables{}, graphError.hidden)
	placed := map[model.NodeID]bool{}
	for _, n := range found {
		placed[n.Issue.ID] = slices.ContainsFunc(n.Issue.ProjectItems.Nodes, func(card witness) bool {
			return slices.ContainsFunc(boards, func(p project) bool { return p.ID == card.Project.ID })
		})
	}
	return placed, err
}
