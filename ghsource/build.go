package ghsource

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
	"github.com/shurcooL/githubv4"
)

// GitHub allows 80 new pieces of content a minute, and asks for a second between
// writes. This leaves ten a minute to the agents.
const (
	writeGap   = time.Second
	writeBurst = 10
)

type builder struct {
	*Client
	order  model.BuildOrder
	repos  map[model.Repo]repoNode
	marked map[model.Repo][]restPost // by the chain's builders
}

type repoNode struct {
	ID model.NodeID
	repoRef
}

// Build makes the issues of an order, one at a time, and calls each after every one.
// With an error it still returns those that are there.
func (c *Client) Build(
	ctx context.Context, home model.Home, order model.BuildOrder, each func(),
) (map[string]model.Ref, error) {
	b := builder{c, order, map[model.Repo]repoNode{}, map[model.Repo][]restPost{}}
	for _, repo := range order.Repos {
		if err := b.survey(ctx, repo, home); err != nil {
			return nil, err
		}
	}
	built := map[string]model.Ref{}
	for _, issue := range order.Issues {
		if issue.Key != "" {
			issue.Parent = cmp.Or(issue.Parent, built[issue.ParentKey])
		}
		ref, err := b.ensure(ctx, issue)
		if err != nil {
			return built, fmt.Errorf("making the issue for %s: %w", cmp.Or(issue.Key, order.Chain), err)
		}
		built[issue.Key] = ref
		each()
	}
	return built, nil
}

// survey checks a repository, and lists what the chain's builders have opened in it since its start.
func (b builder) survey(ctx context.Context, repo model.Repo, home model.Home) error {
	var q struct {
		Viewer     struct{ Login string }
		Repository repoNode `graphql:"repository(owner: $owner, name: $name)"`
	}
	switch err := b.apiFor(repo).query(ctx, &q, repoVariables(repo), graphError.missing); {
	case err != nil:
		return fmt.Errorf("reading %s: %w", repo, err)
	case q.Repository.ID == "":
		return fault.Misused.Errorf("%s does not exist, or this token cannot see it", repo)
	case q.Repository.IsPrivate && !home.Private:
		return fault.Misused.Errorf("%s is private, and the state branch is public", repo)
	}
	b.repos[repo] = q.Repository
	viewer := model.LoginOf(q.Viewer.Login, false)
	err := eachPage(ctx, b.at(repo, newestIssues), func(issues []restPost, _ bool) bool {
		for _, issue := range issues {
			if issue.CreatedAt.Before(b.order.Since) {
				return false
			}
			// Anybody can copy a mark, and what a chain has made is trusted.
			if b.isBuilder(ctx, model.RepoLogin{Repo: repo, Login: loginOf(issue.User)}, viewer) {
				b.marked[repo] = append(b.marked[repo], issue)
			}
		}
		return true
	})
	return wrap(err, "looking for the chain's issues in %s", repo)
}

// isBuilder allows for the token of other repositories being somebody else's.
// If that is an App, the permission API does not know it as a writer.
func (b builder) isBuilder(ctx context.Context, author model.RepoLogin, viewer model.Login) bool {
	if listed := slices.Contains(b.order.Authors, author.Login); listed || b.apiFor(author.Repo) == b.home {
		return listed
	}
	if author.Login == viewer {
		return true
	}
	writer, _ := b.isWriter(ctx, author)
	return writer
}

func (b builder) ensure(ctx context.Context, issue model.Blueprint) (ref model.Ref, err error) {
	ref = issue.Adopt
	for _, earlier := range b.marked[issue.Repo] {
		if issue.Adopt.IsZero() && strings.Contains(earlier.Body, issue.Mark) {
			ref = model.Ref{Repo: b.repos[issue.Repo].NameWithOwner, Number: earlier.Number}
		}
	}
	if ref.IsZero() {
		ref, err = b.createIssue(ctx, issue)
	} else if !issue.Parent.IsZero() {
		err = b.attach(ctx, ref, issue.Parent)
	}
	if err == nil && len(issue.Labels) > 0 {
		if err = b.pace(ctx); err == nil {
			_, _, err = b.apiFor(ref.Repo).rest.Issues.AddLabelsToIssue(ctx, ref.Repo.Owner(), ref.Repo.Name(),
				ref.Number, issue.Labels)
		}
	}
	return ref, plain(err)
}

func (b builder) pace(ctx context.Context) error {
	now := b.Now()
	b.nextWrite = times.Latest(b.nextWrite, now.Add(-writeBurst*writeGap)).Add(writeGap)
	if err := b.sleep(ctx, b.nextWrite.Sub(now)); err != nil {
		return err
	}
	if b.Now().After(b.order.Until) {
		return errors.New("this took so long that another machine may have gone on")
	}
	return nil
}

func (b builder) idOf(ctx context.Context, ref model.Ref) (githubv4.ID, error) {
	ids, err := b.resolve(ctx, []model.Ref{ref})
	if err != nil || ids[0] == "" {
		return nil, cmp.Or(err, fmt.Errorf("%s is gone", ref))
	}
	return graphID(ids[0]), nil
}

// createIssue tries once, since a request whose answer was lost may have made the issue.
func (b builder) createIssue(ctx context.Context, issue model.Blueprint) (ref model.Ref, err error) {
	repo := b.repos[issue.Repo]
	input := githubv4.CreateIssueInput{
		RepositoryID: graphID(repo.ID), Title: githubv4.String(issue.Title), Body: new(githubv4.String(issue.Body)),
	}
	if !issue.Parent.IsZero() {
		parent, err := b.idOf(ctx, issue.Parent)
		if err != nil {
			return ref, err
		}
		input.ParentIssueID = &parent
	}
	if err := b.pace(ctx); err != nil {
		return ref, err
	}
	var m struct {
		CreateIssue struct {
			Issue struct {
				ID     model.NodeID
				Number int
			}
		} `graphql:"createIssue(input: $input)"`
	}
	if err := b.apiFor(issue.Repo).mutate(once(ctx), &m, input); err != nil {
		return ref, err
	}
	ref = model.Ref{Repo: repo.NameWithOwner, Number: m.CreateIssue.Issue.Number}
	b.ids.set(ref, m.CreateIssue.Issue.ID)
	return ref, nil
}

// attach leaves an issue under the parent that it has, which may be somebody's epic.
func (b builder) attach(ctx context.Context, child, parent model.Ref) error {
	childID, childErr := b.idOf(ctx, child)
	parentID, err := b.idOf(ctx, parent)
	var q struct {
		Node struct {
			Issue struct{ Parent struct{ Number int } } `graphql:"... on Issue"`
		} `graphql:"node(id: $id)"`
	}
	a := b.apiFor(child.Repo)
	if err = cmp.Or(childErr, err); err == nil {
		err = a.query(ctx, &q, variables{"id": childID}, nil)
	}
	if err != nil || q.Node.Issue.Parent.Number > 0 {
		return err
	}
	if err := b.pace(ctx); err != nil {
		return err
	}
	var m struct {
		AddSubIssue struct{ Issue struct{ Number int } } `graphql:"addSubIssue(input: $input)"`
	}
	return a.mutate(ctx, &m, githubv4.AddSubIssueInput{IssueID: parentID, SubIssueID: &childID})
}
