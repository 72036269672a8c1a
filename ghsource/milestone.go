package ghsource

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/shurcooL/githubv4"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/release"
)

type milestone struct {
	Candidate
	DueOn  time.Time
	Issues struct{ TotalCount int } `graphql:"issues(states: OPEN, first: 1)"`
}

func (m milestone) hasOpenIssues() bool { return m.Issues.TotalCount > 0 }

func (c *Client) openMilestones(
	ctx context.Context, repo model.Repo,
) (open []milestone, published []string, err error) {
	type page struct {
		withReleases
		Milestones connection[milestone] `graphql:"milestones(states: OPEN, first: $size, after: $after)"`
	}
	open, err = allPages(ctx, c.home, maxPage, repoVariables(repo), nil, func(q inRepo[page]) connection[milestone] {
		published = q.Repository.published()
		return q.Repository.Milestones
	})
	return open, published, err
}

func (c *Client) currentMilestone(
	ctx context.Context, repo model.Repo, config model.BacklogConfig,
) (model.Backlog, error) {
	pinned := config.Release
	open, published, err := c.openMilestones(ctx, repo)
	if err != nil {
		return model.Backlog{}, err
	}
	choice := release.Choice{
		Pattern: pinned, Published: published,
		HasOpenItems: func(i int) (bool, error) { return open[i].hasOpenIssues(), nil },
	}
	for _, m := range open {
		choice.Titles, choice.Due = append(choice.Titles, m.Title), append(choice.Due, m.DueOn)
	}
	index, err := choice.Current()
	switch undecided, is := errors.AsType[release.Undecided](err); {
	case err == nil:
		backlog, err := c.milestoneBacklog(ctx, repo, open[index])
		if after, found, _ := choice.After(index); found && err == nil { // only the pattern can fail, and it has not
			next := backlogOf(open[after].Title, nil)
			if config.NextRelease {
				next, err = c.milestoneBacklog(ctx, repo, open[after])
			}
			backlog.Next = &next
		}
		return backlog, err
	case len(undecided) > 0:
		err = fmt.Errorf("the current release is ambiguous among the milestones %w; "+
			"name one under backlog.release in .github/wake.yml", err)
	case is && pinned != "":
		err = fmt.Errorf("no open milestone of %s matches %q; change backlog.release in .github/wake.yml", repo, pinned)
	case is:
		err = fmt.Errorf("%s has no open milestone; create one, or set backlog.source: issues in .github/wake.yml",
			repo)
	}
	return model.Backlog{}, noRelease{err}
}

func (c *Client) milestoneBacklog(ctx context.Context, repo model.Repo, m milestone) (model.Backlog, error) {
	backlog, err := c.milestoneIssues(ctx, repo, m.Candidate)
	if backlog.ReleaseID.Number = m.Number; err == nil {
		backlog.Cards, err = c.withSubIssues(ctx, backlog.Cards, epicScope{byMilestone: true})
	}
	return backlog, err
}

func (c *Client) milestoneIssues(ctx context.Context, repo model.Repo, m Candidate) (model.Backlog, error) {
	vars := repoVariables(repo)
	vars["number"] = githubv4.Int(m.Number)
	type page struct {
		Milestone issuePage `graphql:"milestone(number: $number)"`
	}
	issues, err := allPages(ctx, c.home, maxPage, vars,
		func(e graphError) bool { return e.hiddenIn("parent") || e.missing() && e.at("milestone") },
		func(q inRepo[page]) connection[listedIssue] { return q.Repository.Milestone.Issues })
	return backlogOf(m.Title, issues), err
}

// Milestones lists the open milestones that have open issues.
func (c *Client) Milestones(ctx context.Context) ([]Candidate, error) {
	open, _, err := c.openMilestones(ctx, c.Site.Repo)
	return list.Map(list.Only(open, milestone.hasOpenIssues), func(m milestone) Candidate { return m.Candidate }),
		wrap(err, "listing the milestones of %s", c.Site.Repo)
}
