package ghsource

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/shurcooL/githubv4"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
)

type commentNode struct {
	written
	CreatedAt time.Time
}

func (n commentNode) post(ref model.Ref, prefix string) model.Post {
	return model.Post{Body: n.Body, Remark: model.Remark{
		ID: prefix + n.FullDatabaseID, Kind: model.Comment, Item: ref, URL: n.URL,
		Author: n.Author.login(), At: n.CreatedAt, Speech: markdown.ParseSpeech(n.Body),
	}}
}

// counted is one page of a list, and the length of the whole.
type counted[T any] struct {
	TotalCount int
	Nodes      []T
}

func (c counted[T]) unread() int { return c.TotalCount - len(c.Nodes) }

type wordsNode struct {
	Body string
	editable
	Comments counted[struct {
		commentNode
		LastEditedAt time.Time
		IsMinimized  bool
	}] `graphql:"comments(last: 100)"`
}

type pullWordsNode struct {
	wordsNode
	pullBranch
	// Each answer in a thread is a review of its own.
	Reviews counted[reviewWordsNode] `graphql:"reviews(last: 100)"`
}

type reviewWordsNode struct {
	reviewNode
	Comments counted[struct {
		commentNode
		Path    string
		Line    int
		ReplyTo struct {
			FullDatabaseID string `graphql:"fullDatabaseId"`
		}
	}] `graphql:"comments(first: 50)"`
}

// text reads the words of one item, for one point.
func (c *Client) text(ctx context.Context, ref model.Ref) (model.Text, error) {
	type repository struct {
		Item struct {
			Issue wordsNode     `graphql:"... on Issue"`
			Pull  pullWordsNode `graphql:"... on PullRequest"`
		} `graphql:"issueOrPullRequest(number: $number)"`
	}
	found, err := queryRepo[repository](ctx, c, ref.Repo, variables{"number": githubv4.Int(ref.Number)},
		missingOrHiddenIn("closingIssuesReferences"))
	// githubv4 fills a field in every fragment that selects it.
	return found.Item.Pull.text(ref), wrap(err, "reading the text of %s", ref)
}

func (n pullWordsNode) text(ref model.Ref) model.Text {
	text := model.Text{
		Body: n.Body, EditedAt: n.LastEditedAt, Editor: n.Editor.login(), Branch: n.branch(ref.Repo),
		Older:  n.Comments.unread() + n.Reviews.unread(),
		Labels: list.Map(list.Map(n.Labels.Nodes, named.name), markdown.VisibleLine),
	}
	for _, comment := range n.Comments.Nodes {
		post := comment.post(ref, commentPrefix)
		post.EditedAt, post.Folded = comment.LastEditedAt, comment.IsMinimized
		text.Posts = append(text.Posts, post)
	}
	for _, review := range n.Reviews.Nodes {
		text.Posts = append(text.Posts, review.posts(ref)...)
		text.Older += review.Comments.unread()
	}
	slices.SortStableFunc(text.Posts, func(a, b model.Post) int { return a.At.Compare(b.At) })
	return text
}

func (n pullWordsNode) branch(repo model.Repo) model.Branch {
	branch := model.Branch{
		Head: markdown.VisibleLine(n.HeadRefName), Commit: n.HeadRefOid, Base: n.BaseRefName,
		Draft: n.IsDraft, Conflicting: n.Mergeable == "CONFLICTING", Closes: visibleRefs(n.Closes.Nodes),
	}
	for _, issue := range n.Closes.Nodes {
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
		post.Finds = post.Thread == post.ID
		posts = append(posts, post)
	}
	return posts
}
