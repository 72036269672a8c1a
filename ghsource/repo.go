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
			DefaultBranchRef struct{ Name string }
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
