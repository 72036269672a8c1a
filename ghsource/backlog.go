package ghsource

import (
	"context"
	"fmt"
	"time"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// Backlog reads the current release's cards.
func (c *Client) Backlog(
	ctx context.Context, home model.Home, config model.BacklogConfig,
) (backlog model.Backlog, err error) {
	switch config.Source {
	case model.SourceIssues:
		backlog, err = c.openIssues(ctx, home.Repo)
	case model.SourceMilestone:
		backlog, err = c.currentMilestone(ctx, home.Repo, config)
	default:
		backlog, err = c.currentProject(ctx, home, config)
	}
	if err != nil {
		return model.Backlog{}, fmt.Errorf("cannot read the backlog: %w", err)
	}
	backlog.Release.Source, backlog.ReleaseID.Source = config.Source, config.Source
	for _, card := range backlog.WithNext() {
		if card.Open {
			c.ids.set(card.Item, card.ItemID)
		}
	}
	return backlog, nil
}

// scannedIssue has no connection in it, so a hundred cost one point.
type scannedIssue struct {
	ID model.NodeID
	itemRef
	State     model.ItemState
	Milestone struct{ Title, State string }
	Parent    struct{ ID model.NodeID }
	changeMarks
}

// listedIssue has one connection, and a hundred still cost one point.
type listedIssue struct {
	scannedIssue
	Labels nodes[named] `graphql:"labels(first: 100)"`
}

func (i listedIssue) card() model.Card {
	card := i.scannedIssue.card()
	card.Labels = list.Map(i.Labels.Nodes, named.name)
	return card
}

type changeMarks struct {
	UpdatedAt                time.Time
	SubIssuesSummary         struct{ Total, Completed int }
	IssueDependenciesSummary struct{ Blocking, BlockedBy, TotalBlockedBy int }
}

func (r changeMarks) revision() model.Revision {
	return model.Revision{
		UpdatedAt: r.UpdatedAt.UTC(), Blockers: r.IssueDependenciesSummary.BlockedBy,
		OpenSubIssues: r.SubIssuesSummary.Total - r.SubIssuesSummary.Completed,
	}
}

func (i scannedIssue) card() model.Card {
	if i.ID == "" {
		return model.Card{Type: model.CardRedacted}
	}
	return model.Card{
		Type: model.CardIssue, Item: i.ref(), ItemID: i.ID,
		Open: i.State == model.Open, Private: i.Repository.IsPrivate, Unblocks: i.IssueDependenciesSummary.Blocking,
		Revision: i.revision(), Milestone: i.Milestone.Title, Parent: i.Parent.ID,
	}
}

type issuePage struct {
	Issues connection[listedIssue] `graphql:"issues(states: OPEN, first: $size, after: $after, orderBy: {field: CREATED_AT, direction: ASC})"`
}

func backlogOf(title string, issues []listedIssue) model.Backlog {
	return model.Backlog{Release: model.Release{Title: title}, Cards: list.Map(issues, listedIssue.card)}
}

func (c *Client) openIssues(ctx context.Context, repo model.Repo) (model.Backlog, error) {
	issues, err := allPages(ctx, c.home, maxPage, repoVariables(repo), hiddenIn("parent"),
		func(q inRepo[issuePage]) connection[listedIssue] { return q.Repository.Issues })
	return backlogOf("open issues", issues), err
}

// Candidate is a board or a milestone that could hold the backlog.
type Candidate struct {
	Number int
	Title  string
}
