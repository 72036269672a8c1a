package ghsource

import (
	"context"
	"fmt"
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
	if err != nil && !hasStatus(err, http.StatusNotFound) { // the comment was deleted
		return fmt.Errorf("reacting to a command in %s: %w", item, refusal(err))
	}
	return nil
}

func numberOf(remark string) (int64, error) {
	return strconv.ParseInt(strings.TrimLeft(remark, commentPrefix+inlinePrefix), 10, 64)
}

// Post posts the comment of a write, unless an earlier attempt has.
func (c *Client) Post(ctx context.Context, w model.Write, body string) (wake.Sent, error) {
	return c.createOnce(ctx, w, "commenting in", []postList{commentList}, func(ctx context.Context) (wake.Sent, error) {
		return c.create(ctx, w.Item, commentList, github.IssueComment{Body: &body})
	})
}

// PostInThread is [Client.Post] for an answer to a comment on the diff.
func (c *Client) PostInThread(ctx context.Context, w model.Write, thread, body string) (wake.Sent, error) {
	return c.createOnce(ctx, w, "answering a review comment in", []postList{inlineList},
		func(ctx context.Context) (wake.Sent, error) {
			repo := w.Item.Repo
			id, err := numberOf(thread)
			if err != nil {
				return wake.Sent{}, err
			}
			answered, _, err := c.apiFor(repo).rest.PullRequests.GetComment(ctx, repo.Owner(), repo.Name(), id)
			if err != nil {
				return wake.Sent{}, err
			}
			// GitHub takes a reply only to a thread's first comment.
			if first := answered.GetInReplyTo(); first != 0 {
				id = first
			}
			return c.create(ctx, w.Item, inlineList, struct {
				Body    string `json:"body"`
				ReplyTo int64  `json:"in_reply_to"`
			}{body, id})
		})
}

// PostReview is [Client.Post] for a verdict. It is a real review only under the agent's own login.
func (c *Client) PostReview(
	ctx context.Context, w model.Write, review model.AgentReview, body string,
) (wake.Sent, error) {
	return c.createOnce(ctx, w, "reviewing", []postList{commentList, reviewList},
		func(ctx context.Context) (wake.Sent, error) {
			login, err := c.loginIn(ctx, w)
			if err != nil {
				return wake.Sent{}, err
			}
			if review.As != "" && review.As == login {
				event := map[model.Verdict]string{
					model.Approve: "APPROVE", model.RequestChanges: "REQUEST_CHANGES",
				}[review.Verdict]
				sent, err := c.create(ctx, w.Item, reviewList, github.PullRequestReviewRequest{
					CommitID: &review.Head, Body: &body, Event: &event,
				})
				// GitHub refuses one of a commit that a force push has removed, and a workflow's approval.
				if !hasStatus(err, http.StatusUnprocessableEntity) {
					return sent, err
				}
			}
			return c.create(ctx, w.Item, commentList, github.IssueComment{Body: &body})
		})
}

// Pin replaces the comment with a mark that one of the authors has on a write's item, or posts the first.
func (c *Client) Pin(ctx context.Context, w model.Write, mark string, authors []model.Login, body string) error {
	item := w.Item
	viewer, err := c.loginIn(ctx, w)
	if err != nil {
		return err
	}
	authors = slices.Concat(authors, w.Logins(), []model.Login{viewer})
	pinned, found, err := c.search(ctx, item.Repo, commentList.address(item)+"?", func(p sentPost) (is, past bool) {
		return strings.HasPrefix(strings.ReplaceAll(p.Body, "\r", ""), mark) &&
			slices.Contains(authors, p.User.login()), false
	})
	switch comment := (&github.IssueComment{Body: &body}); {
	case err == nil && found && pinned.Body != body:
		_, _, err = c.apiFor(item.Repo).rest.Issues.EditComment(ctx, item.Repo.Owner(), item.Repo.Name(), pinned.ID,
			comment)
	case err == nil && !found:
		_, err = c.create(ctx, item, commentList, comment)
	}
	if err != nil {
		return fmt.Errorf("commenting in %s: %w", item, refusal(err))
	}
	return nil
}
