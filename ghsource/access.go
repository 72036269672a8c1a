package ghsource

import (
	"context"
	"net/http"
	"strings"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
	"github.com/google/go-github/v62/github"
)

// Access is what the tokens may do.
type Access struct {
	// Scopes are those of a classic or OAuth token. They are nil for other kinds.
	Scopes        []string
	ProjectScopes []string // of the token that reads Projects
	Push          bool     // the account's role allows it; a fine-grained token may still lack it
	Archived      bool
	PullsOff      bool
}

// Access reads what the tokens may do.
func (c *Client) Access(ctx context.Context) (Access, error) {
	var repo struct {
		Archived    bool
		HasPulls    *bool `json:"has_pull_requests"` // older servers do not say
		Permissions struct{ Push bool }
	}
	resp, err := c.at(c.Site.Repo, "").get(ctx, &repo)
	if err != nil {
		return Access{}, wrap(err, "reading the token's rights")
	}
	access := Access{Scopes: scopesOf(resp), Push: repo.Permissions.Push, Archived: repo.Archived}
	access.PullsOff = repo.HasPulls != nil && !*repo.HasPulls
	if c.projects != c.home {
		if resp, err = (endpoint{api: c.projects}).get(ctx, nil); err != nil {
			return Access{}, wrap(err, "reading the rights of the token for Projects")
		}
	}
	access.ProjectScopes = scopesOf(resp)
	return access, nil
}

func scopesOf(resp *github.Response) []string {
	header := resp.Header.Values("X-OAuth-Scopes")
	if header == nil {
		return nil
	}
	return append([]string{}, strings.Fields(strings.ReplaceAll(header[0], ",", " "))...)
}

func (c *Client) isWriter(ctx context.Context, member model.RepoLogin) (bool, error) {
	level, _, err := c.apiFor(member.Repo).rest.Repositories.GetPermissionLevel(ctx, member.Repo.Owner(),
		member.Repo.Name(), string(member.Login))
	switch {
	case hasStatus(err, http.StatusNotFound), hasStatus(err, http.StatusForbidden) && !c.isHome(member.Repo):
		return false, nil // an agent could not push there either
	case hasStatus(err, http.StatusForbidden):
		return false, fault.Denied.Errorf("this token may not ask who can write to %s, which takes push access; "+
			"use a token that can push", member.Repo)
	}
	return level.GetPermission() == "admin" || level.GetPermission() == "write",
		wrap(err, "reading who can write to %s", member.Repo)
}
