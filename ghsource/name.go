package ghsource

import (
	"context"

	"example.com/gh-wake/wake/model"
)

// NameOf returns what a repository is called now, or nothing if the name leads to none that the token can see.
func (c *Client) NameOf(ctx context.Context, repo model.Repo) (model.Repo, error) {
	var q inRepo[repoRef]
	err := c.apiFor(repo).query(ctx, &q, repoVariables(repo), graphError.missing)
	return q.Repository.NameWithOwner, wrap(err, "looking up %s", repo)
}

// IsPrivate reports whether a repository is known to be hidden from those without a token.
func (c *Client) IsPrivate(ctx context.Context, repo model.Repo) bool {
	var q inRepo[repoRef]
	return c.apiFor(repo).query(ctx, &q, repoVariables(repo), graphError.missing) == nil && q.Repository.IsPrivate
}
