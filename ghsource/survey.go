package ghsource

import (
	"context"
	"fmt"

	"example.com/gh-wake/wake"
)

// Candidate is a board or a milestone that could hold the backlog.
type Candidate struct {
	Number int
	Title  string
}

// Boards lists the open Projects that are linked to the repository. A token
// that cannot read Projects may get none, and no error.
func (c *Client) Boards(ctx context.Context) ([]Candidate, error) {
	open, _, err := c.candidateProjects(ctx, c.Site.Repo, wake.ProjectSelector{})
	if err != nil {
		return nil, fmt.Errorf("listing the Projects of %s: %w", c.Site.Repo, err)
	}
	boards := make([]Candidate, len(open))
	for i, p := range open {
		boards[i] = Candidate{p.Number, p.Title}
	}
	return boards, nil
}

// Milestones lists the open milestones that have open issues.
func (c *Client) Milestones(ctx context.Context) ([]Candidate, error) {
	open, _, err := c.openMilestones(ctx, c.Site.Repo)
	if err != nil {
		return nil, fmt.Errorf("listing the milestones of %s: %w", c.Site.Repo, err)
	}
	var milestones []Candidate
	for _, m := range open {
		if m.Issues.TotalCount > 0 {
			milestones = append(milestones, Candidate{m.Number, m.Title})
		}
	}
	return milestones, nil
}
