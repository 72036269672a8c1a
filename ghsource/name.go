package ghsource

import (
	"context"

	"example.com/gh-wake/wake/model"
)

// NameOf returns what a repository is called now, or nothing if the name leads to none that the token can see.
func (c *Client) NameOf(ctx context.Context, repo model.Repo) (model.Repo, error) {
	found, err := c.lookUp(ctx, repo)
	return found.NameWithOwner, err
}

// IsPrivate reports whether a repository is known to be hidden from those without a token.
func (c *Client) IsPrivate(ctx context.Context, repo model.Repo) bool {
	found, _ := c.lookUp(ctx, repo)
	return found.IsPrivate
}

func (c *Client) lookUp(ctx context.Context, repo model.Repo) (repoRef, error) {
	var q inRepo[repoRef]
	err := c.apiFor(repo).query(ctx, &q, repoVariables(repo), graphError.missing)
	return q.Repository, wrap(err, "looking up %s", repo)
}
