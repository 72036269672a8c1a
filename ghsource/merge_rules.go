package ghsource

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"github.com/shurcooL/githubv4"
)

// mergeSettings is what a repository and the classic protection of one branch say about merging.
type mergeSettings struct {
	MergeCommitAllowed, SquashMergeAllowed, RebaseMergeAllowed bool
	ViewerDefaultMergeMethod                                   string

	MergeQueue struct{ ID model.NodeID } `graphql:"mergeQueue(branch: $branch)"`
	Ref        struct {
		RefUpdateRule struct {
			RequiresLinearHistory        bool
			RequiredApprovingReviewCount int
		}
		// Only an admin may read this one.
		BranchProtectionRule struct {
			RequiresLinearHistory, RequiresStatusChecks, RequiresStrictStatusChecks, LockBranch bool
		}
	} `graphql:"ref(qualifiedName: $ref)"`
}

// mergeRules reads how a branch of home is merged into. A rule counts also where the token could bypass it.
func (c *Client) mergeRules(ctx context.Context, branch string) (model.MergeRules, error) {
	settings, listed, err := c.mergeSettingsOf(ctx, branch)
	return settings.under(listed), err
}

func (c *Client) mergeSettingsOf(ctx context.Context, branch string) (mergeSettings, []listedRule, error) {
	vars := variables{"branch": githubv4.String(branch), "ref": githubv4.String("refs/heads/" + branch)}
	settings, err := queryRepo[mergeSettings](ctx, c, c.Site.Repo, vars,
		hiddenIn("branchProtectionRule", "refUpdateRule", "mergeQueue"))
	listed, rulesErr := c.listRules(ctx, c.Site.Repo, branch)
	if err := cmp.Or(err, unless(rulesErr, http.StatusForbidden)); err != nil {
		return mergeSettings{}, nil, wrap(err, "reading how %s is merged into", branch)
	}
	return settings, listed, nil
}

func (s mergeSettings) under(listed []listedRule) model.MergeRules {
	classic := s.Ref.BranchProtectionRule
	rules := model.MergeRules{
		Queue: s.MergeQueue.ID != "", UpToDate: classic.RequiresStatusChecks && classic.RequiresStrictStatusChecks,
	}
	if classic.LockBranch {
		rules.Forbidden = "Lock branch"
	}
	linear := classic.RequiresLinearHistory || s.Ref.RefUpdateRule.RequiresLinearHistory
	allowed := map[model.MergeMethod]bool{
		model.ByMerge: s.MergeCommitAllowed && !linear, model.BySquash: s.SquashMergeAllowed,
		model.ByRebase: s.RebaseMergeAllowed,
	}
	for _, rule := range listed {
		switch rule.Type {
		case "update":
			rules.Forbidden = "Restrict updates"
		case "merge_queue":
			rules.Queue = true
		case "required_linear_history":
			allowed[model.ByMerge] = false
		case "required_status_checks":
			rules.UpToDate = rules.UpToDate || rule.Parameters.UpToDate
		case "pull_request":
			only := rule.Parameters.Methods
			for method := range allowed {
				allowed[method] = allowed[method] && (only == nil || slices.Contains(only, method))
			}
		}
	}
	usual := model.MergeMethod(strings.ToLower(s.ViewerDefaultMergeMethod))
	rules.Method, _ = list.Find([]model.MergeMethod{usual, model.ByMerge, model.BySquash, model.ByRebase},
		func(method model.MergeMethod) bool { return allowed[method] })
	return rules
}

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
	err = eachPage(ctx, c.at(c.Site.Repo, "/collaborators"), func(page []collaborator, _ bool) bool {
		for _, one := range page {
			if one.Permissions.Push {
				writers = append(writers, one.Login)
			}
		}
		return len(writers) < enough
	})
	return writers, wrap(err, "reading who can write to %s", c.Site.Repo)
}
