package ghsource

import (
	"context"
	"fmt"
	"slices"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"github.com/google/go-github/v62/github"
	"github.com/shurcooL/githubv4"
)

// assigned lists the open issues of some logins in one repository, oldest first.
func (c *Client) assigned(ctx context.Context, members []model.RepoLogin) ([][]model.Ref, error) {
	repo := members[0].Repo
	vars, fields := repoVariables(repo), make([]string, len(members))
	for i, member := range members {
		vars[fmt.Sprint("login", i)] = githubv4.String(member.Login)
		fields[i] = fmt.Sprintf("issues(states: OPEN, first: 100, filterBy: {assignee: $login%d}, orderBy: {field: "+
			"CREATED_AT, direction: ASC})", i)
	}
	type issue struct {
		ID     model.NodeID
		Number int
	}
	answers, err := queryAliased[nodes[issue]](ctx, c.apiFor(repo), vars, fields, graphError.missing)
	refs := make([][]model.Ref, len(members))
	for i, issues := range answers {
		for _, issue := range issues.Nodes {
			if ref := (model.Ref{Repo: repo, Number: issue.Number}); issue.ID != "" {
				refs[i] = append(refs[i], ref)
				c.ids.set(ref, issue.ID)
			}
		}
	}
	return refs, wrap(err, "reading the assigned issues of %s", repo)
}

// subIssues reads the children of up to a page of issues of one repository, for one point.
func (c *Client) subIssues(ctx context.Context, parents []model.Ref) ([][]model.Ref, error) {
	var found []family
	ids, err := c.resolve(ctx, parents)
	if err == nil {
		found, err = c.apiFor(parents[0].Repo).families(ctx, existing(ids))
	}
	children := make([][]model.Ref, len(parents))
	for _, node := range found {
		if i := slices.Index(ids, node.Issue.ID); i >= 0 {
			refs := list.Map(node.Issue.SubIssues.Nodes, func(child subIssue) itemRef { return child.itemRef })
			children[i] = visibleRefs(refs)
		}
	}
	return children, wrap(err, "reading sub-issues in %s", parents[0].Repo)
}

type family struct {
	Issue struct {
		ID               model.NodeID
		SubIssuesSummary struct{ Total int }
		SubIssues        nodes[subIssue] `graphql:"subIssues(first: 100)"`
	} `graphql:"... on Issue"`
}

type subIssue struct {
	itemRef
	State model.ItemState
}

func (a *api) families(ctx context.Context, parents []model.NodeID) ([]family, error) {
	if len(parents) == 0 {
		return nil, nil
	}
	return queryNodes[family](ctx, a, parents, variables{}, missingOrHiddenIn("subIssues"))
}

// labelled returns the newest open issues with a label. While they stand still this costs no quota.
func (c *Client) labelled(ctx context.Context, repo model.Repo, label string) (refs []model.Ref, err error) {
	issues, _, err := c.home.rest.Issues.ListByRepo(ctx, repo.Owner(), repo.Name(), &github.IssueListByRepoOptions{
		Labels: []string{label}, ListOptions: fullPage,
	})
	for _, issue := range issues {
		if !issue.IsPullRequest() {
			refs = append(refs, model.Ref{Repo: repo, Number: issue.GetNumber()})
		}
	}
	return refs, wrap(err, "reading the issues with the label %q", label)
}

// Labels returns the names of the repository's labels.
func (c *Client) Labels(ctx context.Context) (names []string, err error) {
	err = eachPage(ctx, c.at(c.Site.Repo, "/labels"), func(page []named, _ bool) bool {
		names = append(names, list.Map(page, named.name)...)
		return true
	})
	return names, wrap(err, "reading the labels of %s", c.Site.Repo)
}
