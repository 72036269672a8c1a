package ghsource

import (
	"context"
	"fmt"
	"slices"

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
	type issues struct {
		Nodes []struct {
			ID     model.NodeID
			Number int
		}
	}
	lists, err := queryAliased[issues](ctx, c.apiFor(repo), vars, fields, graphError.missing)
	if err != nil {
		return nil, fmt.Errorf("reading the assigned issues of %s: %w", repo, err)
	}
	refs := make([][]model.Ref, len(members))
	c.mu.Lock()
	defer c.mu.Unlock()
	for i, list := range lists {
		for _, issue := range list.Nodes {
			if issue.ID == "" {
				continue
			}
			ref := model.Ref{Repo: repo, Number: issue.Number}
			refs[i], c.ids[ref] = append(refs[i], ref), issue.ID
		}
	}
	return refs, nil
}

// subIssues reads the children of up to a page of issues of one repository, for one point.
func (c *Client) subIssues(ctx context.Context, parents []model.Ref) ([][]model.Ref, error) {
	ids, err := c.resolve(ctx, parents)
	var q struct {
		Nodes []struct {
			Issue struct {
				ID        model.NodeID
				SubIssues struct{ Nodes []itemRef } `graphql:"subIssues(first: 100)"`
			} `graphql:"... on Issue"`
		} `graphql:"nodes(ids: $ids)"`
	}
	if found := existing(ids); err == nil && len(found) > 0 {
		err = c.apiFor(parents[0].Repo).query(ctx, &q, variables{"ids": nodeIDs(found)}, func(e graphError) bool {
			return e.Type == notFound || e.hidden() && e.under("subIssues")
		})
	}
	if err != nil {
		return nil, fmt.Errorf("reading sub-issues in %s: %w", parents[0].Repo, err)
	}
	children := make([][]model.Ref, len(parents))
	for _, node := range q.Nodes {
		for _, child := range node.Issue.SubIssues.Nodes {
			if i := slices.Index(ids, node.Issue.ID); i >= 0 && child.Number > 0 {
				children[i] = append(children[i], child.ref())
			}
		}
	}
	return children, nil
}

// labelled returns the newest open issues with a label. While they stand still this costs no quota.
func (c *Client) labelled(ctx context.Context, repo model.Repo, label string) (refs []model.Ref, err error) {
	issues, _, err := c.home.rest.Issues.ListByRepo(ctx, repo.Owner(), repo.Name(), &github.IssueListByRepoOptions{
		Labels: []string{label}, ListOptions: github.ListOptions{PerPage: maxPage},
	})
	if err != nil {
		return nil, fmt.Errorf("reading the issues with the label %q: %w", label, plain(err))
	}
	for _, issue := range issues {
		if !issue.IsPullRequest() {
			refs = append(refs, model.Ref{Repo: repo, Number: issue.GetNumber()})
		}
	}
	return refs, nil
}
