package ghsource

import (
	"context"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// actionsBot is any workflow, also the one that posts agents' reviews.
const actionsBot model.Login = "github-actions" + model.BotSuffix

// ReviewBots lists the Apps that have given more than an approval on home's latest pull requests.
func (c *Client) ReviewBots(ctx context.Context) (bots []model.Login, err error) {
	type review struct {
		Author actor
		State  string
	}
	type repository struct {
		PullRequests nodes[struct {
			Reviews nodes[review] `graphql:"reviews(first: 10)"`
		}] `graphql:"pullRequests(first: 30, orderBy: {field: CREATED_AT, direction: DESC})"`
	}
	found, err := queryRepo[repository](ctx, c, c.Site.Repo, nil, nil)
	if err != nil {
		return nil, wrap(err, "reading the reviews of %s", c.Site.Repo)
	}
	for _, pull := range found.PullRequests.Nodes {
		for _, given := range pull.Reviews.Nodes {
			if login := given.Author.login(); login.IsBot() && login != actionsBot &&
				verdicts[given.State] != model.Approve {
				bots = append(bots, login)
			}
		}
	}
	return list.SortedSet(bots), nil
}
