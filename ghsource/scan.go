package ghsource

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"github.com/shurcooL/githubv4"
)

const (
	statusField    = "Status"
	priorityField  = "Priority"
	milestoneField = "Milestone"
)

// cardBasics is the part of a card that is read again before a claim.
type cardBasics struct {
	ID         model.NodeID
	IsArchived bool
	Status     struct {
		Select struct {
			Name      string
			OptionID  string `graphql:"optionId"`
			UpdatedAt time.Time
		} `graphql:"... on ProjectV2ItemFieldSingleSelectValue"`
	} `graphql:"status: fieldValueByName(name: $status) @include(if: $hasStatus)"`
}

func (b cardBasics) setOn(card *model.Card) {
	status := b.Status.Select
	card.Status, card.StatusAt = model.Option{ID: status.OptionID, Name: status.Name}, status.UpdatedAt
}

type namedValue struct {
	Select    named                  `graphql:"... on ProjectV2ItemFieldSingleSelectValue"`
	Iteration struct{ Title string } `graphql:"... on ProjectV2ItemFieldIterationValue"`
	Shared    struct {
		IssueFieldValue struct {
			Select named `graphql:"... on IssueFieldSingleSelectValue"`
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
	cardBasics
	Type     model.CardType
	Priority namedValue  `graphql:"priority: fieldValueByName(name: $priority) @include(if: $hasPriority)"`
	Release  namedValue  `graphql:"release: fieldValueByName(name: $release) @include(if: $hasRelease)"`
	Effort   effortValue `graphql:"effort: fieldValueByName(name: $effort) @include(if: $hasEffort)"`
	Content  struct {
		Issue scannedIssue `graphql:"... on Issue"`
	}
}

func (s scannedCard) card(byMilestone bool) model.Card {
	card, issue := model.Card{Type: s.Type}, s.Content.Issue
	if s.ID == "" {
		card.Type = model.CardRedacted
	} else if s.Type == model.CardIssue {
		card = issue.card()
	}
	card.ID, card.Archived, card.Priority, card.Release = s.ID, s.IsArchived, s.Priority.name(), s.Release.name()
	if byMilestone && issue.Milestone.State == string(model.Open) {
		card.Release = issue.Milestone.Title
	}
	card.Effort = s.Effort.effort()
	s.setOn(&card)
	return card
}

// askForField sets the two variables by which a query asks a card for a field, unless the board lacks that.
func askForField(vars variables, nameVariable, hasVariable, name string) {
	vars[nameVariable], vars[hasVariable] = githubv4.String(name), githubv4.Boolean(name != "")
}

// scan reads a whole board, at one point for a hundred cards.
func (c *Client) scan(ctx context.Context, p project, releaseField string) ([]model.Card, error) {
	vars, release := variables{"id": graphID(p.ID)}, p.field(releaseField).name()
	askForField(vars, "status", "hasStatus", p.field(statusField).name())
	askForField(vars, "priority", "hasPriority", p.field(priorityField).name())
	askForField(vars, "release", "hasRelease", release)
	askForField(vars, "effort", "hasEffort", p.effortField())
	type page struct {
		Node struct {
			Project struct {
				ID    model.NodeID
				Items connection[scannedCard] `graphql:"items(first: $size, after: $after, orderBy: {field: POSITION, direction: ASC})"`
			} `graphql:"... on ProjectV2"`
		} `graphql:"node(id: $id)"`
	}
	var vanished error
	var pages [][]model.Card
	byMilestone := release == "" && prose.SameName(releaseField, milestoneField)
	seen := map[model.NodeID]bool{} // a card that moves between two pages shows twice
	// Each page becomes cards at once, or a large board would be held twice.
	_, err := allPages(ctx, c.projects, maxPage, vars, hiddenIn("content"), func(q page) connection[scannedCard] {
		if q.Node.Project.ID == "" {
			vanished = errors.New("the Project vanished while it was read; try again")
		}
		var cards []model.Card
		for _, node := range q.Node.Project.Items.Nodes {
			if !seen[node.ID] || node.ID == "" {
				seen[node.ID], cards = true, append(cards, node.card(byMilestone))
			}
		}
		pages = append(pages, cards)
		return connection[scannedCard]{PageInfo: q.Node.Project.Items.PageInfo}
	})
	return slices.Concat(pages...), cmp.Or(err, vanished)
}

// cards reads the Status of some cards again. One that is gone reads as archived.
func (c *Client) cards(ctx context.Context, ids []model.NodeID) ([]model.Card, error) {
	type node struct {
		Card cardBasics `graphql:"... on ProjectV2Item"`
	}
	vars := variables{}
	askForField(vars, "status", "hasStatus", *c.statusField.Load())
	found, err := queryNodes[node](ctx, c.projects, ids, vars, graphError.missing)
	if err == nil && len(found) < len(ids) {
		err = fmt.Errorf("asked for %d and got %d", len(ids), len(found))
	}
	cards := make([]model.Card, len(ids))
	for i, node := range found {
		node.Card.setOn(&cards[i])
		cards[i].ID, cards[i].Archived = ids[i], node.Card.IsArchived || node.Card.ID == ""
	}
	return cards, wrap(err, "reading cards")
}
