package ghsource

import (
	"context"
	"fmt"
	"time"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
	"github.com/google/go-github/v62/github"
	"github.com/shurcooL/githubv4"
)

// Revert opens the pull request that undoes a merged one, unless an earlier attempt has or a person's is open.
// The body gets the write's key if it lacks it. What GitHub cannot revert is [model.ErrPointless].
func (c *Client) Revert(ctx context.Context, w model.Write, ref model.Ref, title, body string) (wake.Sent, error) {
	w.Item = ref // earlier attempts are looked for in its repository
	pull, err := c.getPull(ctx, ref)
	if err == nil && !pull.GetMerged() {
		err = fmt.Errorf("%w: it is not merged", model.ErrPointless)
	}
	var sent wake.Sent
	if err == nil {
		sent, err = c.findRevert(ctx, w, pull)
	}
	if err == nil && sent.Made.IsZero() {
		if !markdown.HasKey(body, w.Key) {
			body += "\n\n" + markdown.KeyMark(w.Key) + "\n"
		}
		sent, err = c.openRevert(ctx, ref.Repo, pull, title, body)
	}
	return sent, wrap(refusal(err), "reverting %s", ref)
}

func (c *Client) findRevert(ctx context.Context, w model.Write, pull *github.PullRequest) (wake.Sent, error) {
	repo := w.Item.Repo
	branch := fmt.Sprintf("revert-%d-%s", pull.GetNumber(), pull.GetHead().GetRef())
	if found, err := c.pullOfBranch(ctx, w, branch); err != nil || found == nil && !w.Repeats() {
		return wake.Sent{}, err
	} else if found != nil {
		return pullReceipt(repo, found, markdown.HasKey(found.GetBody(), w.Key)), nil
	}
	// Where that branch was taken, GitHub may have chosen another name.
	made, found, err := c.searchKey(ctx, w, c.at(repo, newestIssues), true)
	if !found {
		return wake.Sent{}, err
	}
	return made.receiptIn(repo, true), nil
}

func (c *Client) openRevert(
	ctx context.Context, repo model.Repo, pull *github.PullRequest, title, body string,
) (wake.Sent, error) {
	var m struct {
		Payload struct {
			RevertPullRequest struct {
				Number    int
				URL       string
				CreatedAt time.Time
			}
		} `graphql:"revertPullRequest(input: $input)"`
	}
	err := c.apiFor(repo).mutate(once(ctx), &m, githubv4.RevertPullRequestInput{
		PullRequestID: pull.GetNodeID(), Title: new(githubv4.String(title)), Body: new(githubv4.String(body)),
	})
	switch {
	case isUnprocessable(err) && says(err, "rule violations"):
		return wake.Sent{}, fault.Misused.Errorf("%w", err)
	case isUnprocessable(err): // GitHub does not document its words for a conflict
		return wake.Sent{}, fmt.Errorf("%w: %w; revert it by hand", model.ErrPointless, err)
	case err != nil:
		return wake.Sent{}, err
	}
	made := m.Payload.RevertPullRequest
	return wake.Sent{
		Made: model.Ref{Repo: repo, Number: made.Number}, Opened: true, URL: made.URL, At: made.CreatedAt,
	}, nil
}
