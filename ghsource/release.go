package ghsource

import (
	"context"
	"errors"

	"example.com/gh-wake/wake/model"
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
	Releases struct {
		Nodes []struct {
			TagName      string
			IsDraft      bool
			IsPrerelease bool
		}
	} `graphql:"releases(first: 100, orderBy: {field: CREATED_AT, direction: DESC})"`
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
	var q inRepo[withReleases]
	err := c.apiFor(repo).query(ctx, &q, repoVariables(repo), nil)
	return q.Repository.published(), wrap(err, "reading the releases of %s", repo)
}
