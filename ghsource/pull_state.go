package ghsource

import (
	"context"
	"net/http"

	"example.com/gh-wake/wake/model"
	"github.com/google/go-github/v62/github"
	"github.com/shurcooL/githubv4"
)

func (c *Client) getPull(ctx context.Context, ref model.Ref) (*github.PullRequest, error) {
	pull, _, err := c.apiFor(ref.Repo).rest.PullRequests.Get(ctx, ref.Repo.Owner(), ref.Repo.Name(), ref.Number)
	return pull, err
}

func (c *Client) editPull(ctx context.Context, ref model.Ref, edit github.PullRequest) error {
	_, _, err := c.apiFor(ref.Repo).rest.PullRequests.Edit(ctx, ref.Repo.Owner(), ref.Repo.Name(), ref.Number, &edit)
	return err
}

// SetDraft makes an open pull request a draft, or ready for review. Where a plan has no drafts, it stays ready.
func (c *Client) SetDraft(ctx context.Context, ref model.Ref, draft bool) error {
	pull, err := c.getPull(ctx, ref)
	if err == nil && isOpen(pull) && pull.GetDraft() != draft {
		err = c.apiFor(ref.Repo).setDraft(ctx, pull, draft)
	}
	if says(err, noDrafts) {
		return nil
	}
	return wrap(refusal(err), "changing whether %s is a draft", ref)
}

func (a *api) setDraft(ctx context.Context, pull *github.PullRequest, draft bool) error {
	type payload struct{ PullRequest struct{ IsDraft bool } }
	if draft {
		var m struct {
			Payload payload `graphql:"convertPullRequestToDraft(input: $input)"`
		}
		return a.mutate(ctx, &m, githubv4.ConvertPullRequestToDraftInput{PullRequestID: pull.GetNodeID()})
	}
	var m struct {
		Payload payload `graphql:"markPullRequestReadyForReview(input: $input)"`
	}
	return a.mutate(ctx, &m, githubv4.MarkPullRequestReadyForReviewInput{PullRequestID: pull.GetNodeID()})
}

const noDrafts = "Draft pull requests are not supported"

// ClosePull closes a pull request, if it is open.
func (c *Client) ClosePull(ctx context.Context, ref model.Ref) error {
	pull, err := c.getPull(ctx, ref)
	if err == nil && isOpen(pull) {
		err = c.editPull(ctx, ref, github.PullRequest{State: new("closed")})
	}
	if hasStatus(err, http.StatusUnprocessableEntity) { // it may have been merged since
		if now, readErr := c.getPull(ctx, ref); readErr == nil && !isOpen(now) {
			return nil
		}
	}
	return wrap(refusal(err), "closing %s", ref)
}
