package ghsource

import (
	"context"
	"fmt"

	"example.com/gh-wake/wake/model"
	"github.com/shurcooL/githubv4"
)

// Backlog reads the current release's cards.
func (c *Client) Backlog(
	ctx context.Context, home model.Home, config model.BacklogConfig,
) (backlog model.Backlog, err error) {
	switch config.Source {
	case model.SourceIssues:
		backlog, err = c.openIssues(ctx, home.Repo)
	case model.SourceMilestone:
		backlog, err = c.currentMilestone(ctx, home.Repo, config.Release)
	default:
		backlog, err = c.currentProject(ctx, home, config)
	}
	if err != nil {
		return model.Backlog{}, fmt.Errorf("cannot read the backlog: %w", err)
	}
	backlog.Release.Source = config.Source
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, card := range backlog.Cards {
		if card.Open {
			c.ids[card.Item] = card.ItemID
		}
	}
	return backlog, nil
}

// scannedIssue has no connection in it, so a hundred cost one point.
type scannedIssue struct {
	ID model.NodeID
	itemRef
	State     model.ItemState
	Milestone struct {
		Title string
		State string
	}
	changeMarks
}

type changeMarks struct {
	UpdatedAt                githubv4.DateTime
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
	return model.Card{
		Type: model.CardIssue, Item: i.ref(), ItemID: i.ID,
		Open: i.State == model.Open, Private: i.Repository.IsPrivate, Unblocks: i.IssueDependenciesSummary.Blocking,
		Revision: i.revision(),
	}
}

type issuePage struct {
	Issues connection[scannedIssue] `graphql:"issues(states: OPEN, first: $size, after: $after, orderBy: {field: CREATED_AT, direction: ASC})"`
}

func (p issuePage) addTo(backlog *model.Backlog) pageInfo {
	for _, issue := range p.Issues.Nodes {
		card := issue.card()
		if issue.ID == "" {
			card = model.Card{Type: model.CardRedacted}
		}
		backlog.Cards = append(backlog.Cards, card)
	}
	return p.Issues.PageInfo
}

func (c *Client) openIssues(ctx context.Context, repo model.Repo) (model.Backlog, error) {
	backlog, vars := model.Backlog{Release: model.Release{Title: "open issues"}}, repoVariables(repo)
	err := eachPage(ctx, c.home, maxPage, vars, nil, func(q inRepo[issuePage]) pageInfo {
		return q.Repository.addTo(&backlog)
	})
	return backlog, err
}

// Candidate is a board or a milestone that could hold the backlog.
type Candidate struct {
	Number int
	Title  string
}
