package ghsource

import (
	"cmp"
	"context"
	"errors"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
)

// ErrNoRelease matches the error of a backlog whose board or milestone is
// missing or ambiguous, which another config would cure.
var ErrNoRelease = errors.New("no current release")

type noRelease struct{ error }

func (e noRelease) Unwrap() error      { return e.error }
func (noRelease) Is(target error) bool { return target == ErrNoRelease }

// withReleases holds the latest releases. A version below all of them is too old
// for its board to be still open.
type withReleases struct {
	Releases nodes[struct {
		TagName               string
		IsDraft, IsPrerelease bool
	}] `graphql:"releases(first: 100, orderBy: {field: CREATED_AT, direction: DESC})"`
}

func (r withReleases) published() (tags []string) {
	for _, release := range r.Releases.Nodes {
		if !release.IsDraft && !release.IsPrerelease {
			tags = append(tags, release.TagName)
		}
	}
	return tags
}

func (c *Client) releases(ctx context.Context, repo model.Repo) ([]string, error) {
	found, err := queryRepo[withReleases](ctx, c, repo, nil, nil)
	return found.published(), wrap(err, "reading the releases of %s", repo)
}

// leftIn reads the open issues of an earlier release, whether or not its milestone or board has been closed.
func (c *Client) leftIn(
	ctx context.Context, repo model.Repo, id model.ReleaseID, config model.BacklogConfig,
) ([]model.Card, error) {
	const doing = "reading what the last release has left"
	if id.Source == model.SourceMilestone {
		backlog, err := c.milestoneIssues(ctx, repo, Candidate{Number: id.Number})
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
