package ghsource

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"github.com/shurcooL/githubv4"
)

const (
	statusField    = "Status"
	milestoneField = "Milestone"
)

type statusValue struct {
	Select struct {
		Name      string
		OptionID  string `graphql:"optionId"`
		UpdatedAt githubv4.DateTime
	} `graphql:"... on ProjectV2ItemFieldSingleSelectValue"`
}

func (v statusValue) setOn(card *model.Card) {
	card.Status, card.StatusAt = model.Option{ID: v.Select.OptionID, Name: v.Select.Name}, v.Select.UpdatedAt.Time
}

type namedValue struct {
	Select    struct{ Name string }  `graphql:"... on ProjectV2ItemFieldSingleSelectValue"`
	Iteration struct{ Title string } `graphql:"... on ProjectV2ItemFieldIterationValue"`
	Shared    struct {
		IssueFieldValue struct {
			Select struct{ Name string } `graphql:"... on IssueFieldSingleSelectValue"`
		}
	} `graphql:"... on ProjectV2ItemIssueFieldValue"`
}

func (v namedValue) name() string {
	return cmp.Or(v.Select.Name, v.Iteration.Title, v.Shared.IssueFieldValue.Select.Name)
}

type effortValue struct {
	namedValue
	Number struct{ Number float64 } `graphql:"... on ProjectV2ItemFieldNumberValue"`
	Text   struct{ Text string }    `graphql:"... on ProjectV2ItemFieldTextValue"`
}

func (v effortValue) effort() string {
	if v.Number.Number != 0 {
		return strconv.FormatFloat(v.Number.Number, 'f', -1, 64)
	}
	return cmp.Or(v.name(), v.Text.Text)
}

type scannedCard struct {
	ID         model.NodeID
	Type       model.CardType
	IsArchived bool
	Status     statusValue `graphql:"status: fieldValueByName(name: $status) @include(if: $hasStatus)"`
	Priority   namedValue  `graphql:"priority: fieldValueByName(name: $priority) @include(if: $hasPriority)"`
	Release    namedValue  `graphql:"release: fieldValueByName(name: $release) @include(if: $hasRelease)"`
	Effort     effortValue `graphql:"effort: fieldValueByName(name: $effort) @include(if: $hasEffort)"`
	Content    struct {
		Issue scannedIssue `graphql:"... on Issue"`
	}
}

func (s scannedCard) card(byMilestone bool) model.Card {
	card, issue := model.Card{Type: s.Type}, s.Content.Issue
	if s.ID == "" || s.Type == model.CardIssue && issue.ID == "" {
		card.Type = model.CardRedacted
	} else if s.Type == model.CardIssue {
		card = issue.card()
	}
	card.ID, card.Archived, card.Priority, card.Release = s.ID, s.IsArchived, s.Priority.name(), s.Release.name()
	if byMilestone && issue.Milestone.State == string(model.Open) {
		card.Release = issue.Milestone.Title
	}
	card.Effort = s.Effort.effort()
	s.Status.setOn(&card)
	return card
}

// scan reads a whole board, at one point for a hundred cards.
func (c *Client) scan(ctx context.Context, p project, releaseField string) ([]model.Card, error) {
	status, hasStatus := p.field(statusField)
	priority, hasPriority := p.field("Priority")
	release, hasRelease := p.field(releaseField)
	byMilestone := !hasRelease && prose.SameName(releaseField, milestoneField)
	vars := variables{
		"id": graphID(p.ID), "status": githubv4.String(status.name()), "hasStatus": githubv4.Boolean(hasStatus),
		"priority": githubv4.String(priority.name()), "hasPriority": githubv4.Boolean(hasPriority),
		"release": githubv4.String(release.name()), "hasRelease": githubv4.Boolean(hasRelease),
		"effort": githubv4.String(p.effortField()), "hasEffort": githubv4.Boolean(p.effortField() != ""),
	}
	var cards []model.Card
	seen := map[model.NodeID]bool{} // a card that moves between two pages shows twice
	type page struct {
		Node struct {
			Project struct {
				ID    model.NodeID
				Items connection[scannedCard] `graphql:"items(first: $size, after: $after, orderBy: {field: POSITION, direction: ASC})"`
			} `graphql:"... on ProjectV2"`
		} `graphql:"node(id: $id)"`
	}
	var vanished error
	hiddenContent := func(e graphError) bool { return e.hidden() && e.under("content") }
	err := eachPage(ctx, c.projects, maxPage, vars, hiddenContent, func(q page) pageInfo {
		if q.Node.Project.ID == "" {
			vanished = errors.New("the Project vanished while it was read; try again")
		}
		for _, node := range q.Node.Project.Items.Nodes {
			if !seen[node.ID] || node.ID == "" {
				seen[node.ID], cards = true, append(cards, node.card(byMilestone))
			}
		}
		return q.Node.Project.Items.PageInfo
	})
	return cards, cmp.Or(err, vanished)
}

// cards reads the Status of some cards again. One that is gone reads as archived.
func (c *Client) cards(ctx context.Context, ids []model.NodeID) ([]model.Card, error) {
	var q struct {
		Nodes []struct {
			Card struct {
				ID         model.NodeID
				IsArchived bool
				Status     statusValue `graphql:"status: fieldValueByName(name: $status) @include(if: $hasStatus)"`
			} `graphql:"... on ProjectV2Item"`
		} `graphql:"nodes(ids: $ids)"`
	}
	c.mu.Lock()
	vars := variables{
		"ids": nodeIDs(ids), "status": githubv4.String(c.statusField),
		"hasStatus": githubv4.Boolean(c.statusField != ""),
	}
	c.mu.Unlock()
	if err := c.projects.query(ctx, &q, vars, graphError.missing); err != nil {
		return nil, fmt.Errorf("reading cards: %w", err)
	}
	if len(q.Nodes) != len(ids) {
		return nil, fmt.Errorf("reading cards: asked for %d and got %d", len(ids), len(q.Nodes))
	}
	cards := make([]model.Card, len(ids))
	for i, node := range q.Nodes {
		cards[i] = model.Card{ID: ids[i], Archived: node.Card.IsArchived || node.Card.ID == ""}
		node.Card.Status.setOn(&cards[i])
	}
	return cards, nil
}
