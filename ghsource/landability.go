package ghsource

import (
	"context"
	"errors"
	"fmt"

	"example.com/gh-wake/wake/model"
)

// Demands is all that the rules of a branch of home ask of a merge, as far as the token may know.
type Demands struct {
	model.MergeRules
	Checks    []string
	Approvals int
}

// Demands reads them for doctor. A landing needs no count of classic approvals, as GitHub judges each pull request.
func (c *Client) Demands(ctx context.Context, branch string) (Demands, error) {
	settings, listed, settingsErr := c.mergeSettingsOf(ctx, branch)
	required, err := c.requirementOf(ctx, c.Site.Repo, branch)
	approvals := max(required.approvals, settings.Ref.RefUpdateRule.RequiredApprovingReviewCount)
	return Demands{settings.under(listed), required.checks, approvals}, errors.Join(settingsErr, err)
}

// Writers lists who can write to home, until it has enough of them.
func (c *Client) Writers(ctx context.Context, enough int) (writers []model.Login, err error) {
	type collaborator struct {
		Login       model.Login
		Permissions struct{ Push bool }
	}
	path := fmt.Sprintf("repos/%s/collaborators?", c.Site.Repo)
	err = eachPage(ctx, c.home, path, func(page []collaborator, _ bool) bool {
		for _, one := range page {
			if one.Permissions.Push {
				writers = append(writers, one.Login)
			}
		}
		return len(writers) < enough
	})
	return writers, wrap(err, "reading who can write to %s", c.Site.Repo)
}
