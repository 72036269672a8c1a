package ghsource

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
	"github.com/shurcooL/githubv4"
)

type commentNode struct {
	written
	CreatedAt githubv4.DateTime
}

func (n commentNode) post(ref model.Ref, prefix string) model.Post {
	return model.Post{Body: n.Body, Remark: model.Remark{
		ID: prefix + n.FullDatabaseID, Kind: model.Comment, Item: ref, URL: n.URL,
		Author: n.Author.login(), At: n.CreatedAt.Time, Speech: markdown.ParseSpeech(n.Body),
	}}
}

type wordsNode struct {
	Body         string
	LastEditedAt *githubv4.DateTime
	Editor       actor
	Labels       struct{ Nodes []struct{ Name string } } `graphql:"labels(first: 100)"`
	Comments     struct {
		TotalCount int
		Nodes      []struct {
			commentNode
			LastEditedAt *githubv4.DateTime
			IsMinimized  bool
		}
	} `graphql:"comments(last: 100)"`
}

type pullWordsNode struct {
	wordsNode
	IsDraft                              bool
	HeadRefName, HeadRefOid, BaseRefName string
	Mergeable                            string
	Closes                               struct{ Nodes []itemRef } `graphql:"closingIssuesReferences(first: 10)"`
	// Each answer in a thread is a review of its own.
	Reviews struct {
		TotalCount int
		Nodes      []reviewWordsNode
	} `graphql:"reviews(last: 100)"`
}

type reviewWordsNode struct {
	reviewNode
	Comments struct {
		TotalCount int
		Nodes      []struct {
			commentNode
			Path    string
			Line    int
			ReplyTo struct {
				FullDatabaseID string `graphql:"fullDatabaseId"`
			}
		}
	} `graphql:"comments(first: 50)"`
}

// text reads the words of one item, for one point.
func (c *Client) text(ctx context.Context, ref model.Ref) (model.Text, error) {
	var q struct {
		Repository struct {
			Item struct {
				Issue wordsNode     `graphql:"... on Issue"`
				Pull  pullWordsNode `graphql:"... on PullRequest"`
			} `graphql:"issueOrPullRequest(number: $number)"`
		} `graphql:"repository(owner: $owner, name: $name)"`
	}
	vars := repoVariables(ref.Repo)
	vars["number"] = githubv4.Int(ref.Number)
	tolerated := func(e graphError) bool { return e.missing() || e.hidden() && e.under("closingIssuesReferences") }
	if err := c.apiFor(ref.Repo).query(ctx, &q, vars, tolerated); err != nil {
		return model.Text{}, fmt.Errorf("reading the text of %s: %w", ref, err)
	}
	// githubv4 fills a field in every fragment that selects it.
	return q.Repository.Item.Pull.text(ref), nil
}

func (n pullWordsNode) text(ref model.Ref) model.Text {
	text := model.Text{
		Body: n.Body, EditedAt: timeOf(n.LastEditedAt), Editor: n.Editor.login(), Branch: n.branch(ref.Repo),
		Older: n.Comments.TotalCount - len(n.Comments.Nodes) + n.Reviews.TotalCount - len(n.Reviews.Nodes),
	}
	for _, label := range n.Labels.Nodes {
		text.Labels = append(text.Labels, markdown.VisibleLine(label.Name))
	}
	for _, comment := range n.Comments.Nodes {
		post := comment.post(ref, commentPrefix)
		post.EditedAt, post.Folded = timeOf(comment.LastEditedAt), comment.IsMinimized
		text.Posts = append(text.Posts, post)
	}
	for _, review := range n.Reviews.Nodes {
		text.Posts = append(text.Posts, review.posts(ref)...)
		text.Older += review.Comments.TotalCount - len(review.Comments.Nodes)
	}
	slices.SortStableFunc(text.Posts, func(a, b model.Post) int { return a.At.Compare(b.At) })
	return text
}

func (n pullWordsNode) branch(repo model.Repo) model.Branch {
	branch := model.Branch{
		Head: markdown.VisibleLine(n.HeadRefName), Commit: n.HeadRefOid, Base: n.BaseRefName,
		Draft: n.IsDraft, Conflicting: n.Mergeable == "CONFLICTING",
	}
	for _, issue := range n.Closes.Nodes {
		if issue.Number > 0 {
			branch.Closes = append(branch.Closes, issue.ref())
		}
		if issue.Repository.IsPrivate && !issue.ref().Repo.Is(repo) {
			branch.PrivateKin = append(branch.PrivateKin, issue.ref())
		}
	}
	return branch
}

func (n reviewWordsNode) posts(pull model.Ref) []model.Post {
	remark, counts := n.remark(pull)
	if !counts {
		return nil
	}
	posts := []model.Post{{Remark: remark, Body: n.Body, Review: remark.ID}}
	for _, comment := range n.Comments.Nodes {
		post := comment.post(pull, inlinePrefix)
		post.Path, post.Line, post.Review = markdown.VisibleLine(comment.Path), comment.Line, remark.ID
		post.Thread = inlinePrefix + cmp.Or(comment.ReplyTo.FullDatabaseID, comment.FullDatabaseID)
		posts = append(posts, post)
	}
	return posts
}
