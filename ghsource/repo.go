package ghsource

import (
	"context"
	"fmt"
	"net/http"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

// Home reads the repository and who the token is.
func (c *Client) Home(ctx context.Context) (model.Home, error) {
	var q struct {
		Viewer struct {
			Login      string
			DatabaseID int64 `graphql:"databaseId"`
		}
		Repository struct {
			repoRef
			ID               model.NodeID
			IsFork           bool
			ViewerPermission string // null for an App
			DefaultBranchRef named
		} `graphql:"repository(owner: $owner, name: $name)"`
	}
	err := c.home.query(ctx, &q, repoVariables(c.Site.Repo), graphError.missing)
	if err != nil {
		return model.Home{}, fmt.Errorf("reading %s: %w", c.Site.Repo, err)
	}
	repo := q.Repository
	if repo.NameWithOwner == "" {
		return model.Home{}, fault.Denied.Errorf(
			"%s does not exist, or this token cannot see it; check the name and run: gh auth status", c.Site.Repo)
	}
	c.currentName.Store(repo.NameWithOwner)
	return model.Home{
		Repo: repo.NameWithOwner, ID: repo.ID, Private: repo.IsPrivate, Fork: repo.IsFork,
		DefaultBranch: repo.DefaultBranchRef.Name,
		Viewer:        model.LoginOf(q.Viewer.Login, repo.ViewerPermission == ""),
		ViewerID:      q.Viewer.DatabaseID,
		OnlyAppToken:  repo.ViewerPermission == "" && c.CopilotToken == nil,
	}, nil
}

// Head returns the commit of a branch, or nothing if there is no such branch.
// While the branch stands still this costs no quota.
func (c *Client) Head(ctx context.Context, branch string) (string, error) {
	ref, _, err := c.home.rest.Git.GetRef(polling(ctx), c.Site.Repo.Owner(), c.Site.Repo.Name(), "heads/"+branch)
	return ref.GetObject().GetSHA(), wrap(unless(err, http.StatusNotFound, http.StatusConflict), "polling %s", branch)
}

// NameOf returns what a repository is called now, or nothing if the name leads to none that the token can see.
func (c *Client) NameOf(ctx context.Context, repo model.Repo) (model.Repo, error) {
	found, err := c.lookUp(ctx, repo)
	return found.NameWithOwner, wrap(err, "looking up %s", repo)
}

// IsPrivate reports whether a repository is known to be hidden from those without a token.
func (c *Client) IsPrivate(ctx context.Context, repo model.Repo) bool {
	found, _ := c.lookUp(ctx, repo)
	return found.IsPrivate
}

func (c *Client) lookUp(ctx context.Context, repo model.Repo) (repoRef, error) {
	return queryRepo[repoRef](ctx, c, repo, nil, graphError.missing)
}
