package ghsource

import (
	"cmp"
	"context"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
)

// leftIn reads the open issues of an earlier release, whether or not its milestone or board has been closed.
func (c *Client) leftIn(
	ctx context.Context, repo model.Repo, id model.ReleaseID, config model.BacklogConfig,
) ([]model.Card, error) {
	const doing = "reading what the last release has left"
	if id.Source == model.SourceMilestone {
		backlog, err := c.milestoneIssues(ctx, repo, milestone{Candidate: Candidate{Number: id.Number}})
		return backlog.Cards, wrap(err, doing)
	}
	boards, _, err := c.candidateProjects(ctx, repo,
		model.ProjectSelector{Owner: config.Project.Owner, Number: id.Number})
	if err != nil || len(boards) == 0 {
		return nil, wrap(err, doing)
	}
	cards, err := c.scan(ctx, boards[0], id.Field)
	return list.Only(cards, func(card model.Card) bool {
		value := card.Release
		if prose.SameName(id.Field, milestoneField) {
			value = cmp.Or(value, card.Milestone)
		}
		return card.Pending() && (id.Field == "" || value != "" && model.ShortHash(value) == id.Value)
	}), wrap(err, doing)
}
