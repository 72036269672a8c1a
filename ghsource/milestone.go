package ghsource

import (
	"context"
	"errors"
	"fmt"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/release"
	"github.com/shurcooL/githubv4"
)

type milestone struct {
	Number int
	Title  string
	DueOn  *githubv4.DateTime
	Issues struct{ TotalCount int } `graphql:"issues(states: OPEN, first: 1)"`
}

func (c *Client) openMilestones(
	ctx context.Context, repo model.Repo,
) (open []milestone, published []string, err error) {
	type page struct {
		withReleases
		Milestones connection[milestone] `graphql:"milestones(states: OPEN, first: $size, after: $after)"`
	}
	err = eachPage(ctx, c.home, maxPage, repoVariables(repo), nil, func(q inRepo[page]) pageInfo {
		open, published = append(open, q.Repository.Milestones.Nodes...), q.Repository.published()
		return q.Repository.Milestones.PageInfo
	})
	return open, published, err
}

func (c *Client) currentMilestone(ctx context.Context, repo model.Repo, pinned string) (model.Backlog, error) {
	open, published, err := c.openMilestones(ctx, repo)
	if err != nil {
		return model.Backlog{}, err
	}
	current, err := chooseMilestone(repo, open, release.Choice{Pattern: pinned, Published: published})
	if err != nil {
		return model.Backlog{}, noRelease{err}
	}
	return c.milestoneIssues(ctx, repo, current)
}

func (c *Client) milestoneIssues(ctx context.Context, repo model.Repo, m milestone) (model.Backlog, error) {
	backlog, vars := model.Backlog{Release: model.Release{Title: m.Title}}, repoVariables(repo)
	vars["number"] = githubv4.Int(m.Number)
	type page struct {
		Milestone issuePage `graphql:"milestone(number: $number)"`
	}
	err := eachPage(ctx, c.home, maxPage, vars, nil, func(q inRepo[page]) pageInfo {
		return q.Repository.Milestone.addTo(&backlog)
	})
	return backlog, err
}

func chooseMilestone(repo model.Repo, open []milestone, choice release.Choice) (milestone, error) {
	for _, m := range open {
		choice.Titles, choice.Due = append(choice.Titles, m.Title), append(choice.Due, timeOf(m.DueOn))
	}
	choice.HasOpenItems = func(i int) (bool, error) { return open[i].Issues.TotalCount > 0, nil }
	index, err := choice.Current()
	switch undecided, is := errors.AsType[release.Undecided](err); {
	case is && len(undecided) > 0:
		return milestone{}, fmt.Errorf("the current release is ambiguous among the milestones %w; "+
			"name one under backlog.release in .github/wake.yml", err)
	case is && choice.Pattern != "":
		return milestone{}, fmt.Errorf(
			"no open milestone of %s matches %q; change backlog.release in .github/wake.yml", repo, choice.Pattern)
	case is:
		return milestone{},
			fmt.Errorf("%s has no open milestone; create one, or set backlog.source: issues in .github/wake.yml", repo)
	case err != nil:
		return milestone{}, err
	}
	return open[index], nil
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
