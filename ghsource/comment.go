package ghsource

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
	"github.com/google/go-github/v62/github"
)

// React shows on a comment that its commands were applied or refused. GitHub keeps one reaction of a kind for each
// login.
func (c *Client) React(ctx context.Context, item model.Ref, reply model.Reply) error {
	react := c.home.rest.Reactions.CreateIssueCommentReaction
	if strings.HasPrefix(reply.Comment, inlinePrefix) {
		react = c.home.rest.Reactions.CreatePullRequestCommentReaction
	}
	reaction := "+1"
	if reply.Refused {
		reaction = "confused"
	}
	id, err := numberOf(reply.Comment)
	if err == nil {
		_, _, err = react(ctx, item.Repo.Owner(), item.Repo.Name(), id, reaction)
	}
	// The comment may have been deleted.
	return wrap(refusal(unless(err, http.StatusNotFound)), "reacting to a command in %s", item)
}

func numberOf(remark string) (int64, error) {
	return strconv.ParseInt(strings.TrimLeft(remark, commentPrefix+inlinePrefix), 10, 64)
}

// Post posts the comment of a write, unless an earlier attempt has.
func (c *Client) Post(ctx context.Context, w model.Write, body string) (wake.Sent, error) {
	if sent, done, err := c.sentBefore(ctx, w, commentList); done {
		return sent, err
	}
	sent, err := c.create(ctx, w.Item, commentList, github.IssueComment{Body: &body})
	return sent, wrap(refusal(err), "commenting in %s", w.Item)
}

// PostInThread is [Client.Post] for an answer to a comment on the diff.
func (c *Client) PostInThread(ctx context.Context, w model.Write, thread, body string) (wake.Sent, error) {
	sent, done, err := c.sentBefore(ctx, w, inlineList)
	if done {
		return sent, err
	}
	var answered *github.PullRequestComment
	id, err := numberOf(thread)
	if repo := w.Item.Repo; err == nil {
		answered, _, err = c.apiFor(repo).rest.PullRequests.GetComment(ctx, repo.Owner(), repo.Name(), id)
	}
	if err == nil {
		// GitHub takes a reply only to a thread's first comment.
		reply := variables{"body": body, "in_reply_to": cmp.Or(answered.GetInReplyTo(), id)}
		sent, err = c.create(ctx, w.Item, inlineList, reply)
	}
	return sent, wrap(refusal(err), "answering a review comment in %s", w.Item)
}

var reviewEvents = map[model.Verdict]string{model.Approve: "APPROVE", model.RequestChanges: "REQUEST_CHANGES"}

// PostReview is [Client.Post] for a verdict. It is a real review only under the agent's own login.
func (c *Client) PostReview(
	ctx context.Context, w model.Write, review model.AgentReview, body string,
) (wake.Sent, error) {
	sent, done, err := c.sentBefore(ctx, w, commentList, reviewList)
	if done {
		return sent, err
	}
	login, err := c.loginIn(ctx, w)
	asComment := err == nil
	if review.As != "" && review.As == login {
		sent, err = c.create(ctx, w.Item, reviewList, github.PullRequestReviewRequest{
			CommitID: &review.Head, Body: &body, Event: new(reviewEvents[review.Verdict]),
		})
		// GitHub refuses one of a commit that a force push has removed, and a workflow's approval.
		asComment = hasStatus(err, http.StatusUnprocessableEntity)
	}
	if asComment {
		sent, err = c.create(ctx, w.Item, commentList, github.IssueComment{Body: &body})
	}
	return sent, wrap(refusal(err), "reviewing %s", w.Item)
}

// Pin replaces the comment with a mark that one of the authors has on a write's item, or posts the first.
func (c *Client) Pin(ctx context.Context, w model.Write, mark string, authors []model.Login, body string) error {
	item := w.Item
	viewer, err := c.loginIn(ctx, w)
	if err != nil {
		return err
	}
	authors = slices.Concat(authors, w.Logins(), []model.Login{viewer})
	pinned, found, err := search(ctx, c.postsOf(item, commentList), func(p restPost) (is, past bool) {
		return strings.HasPrefix(strings.ReplaceAll(p.Body, "\r", ""), mark) &&
			slices.Contains(authors, loginOf(p.User)), false
	})
	switch comment := (&github.IssueComment{Body: &body}); {
	case err == nil && found && pinned.Body != body:
		_, _, err = c.apiFor(item.Repo).rest.Issues.EditComment(ctx, item.Repo.Owner(), item.Repo.Name(), pinned.ID,
			comment)
	case err == nil && !found:
		_, err = c.create(ctx, item, commentList, comment)
	}
	return wrap(refusal(err), "commenting in %s", item)
}
