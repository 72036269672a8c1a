package ghsource

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
	"github.com/google/go-github/v62/github"
	"github.com/shurcooL/githubv4"
)

// Merge merges a pull request of home and returns its commit, or puts it into the merge queue and returns none.
// It is safe to repeat, also from two machines at once. An error that wraps [model.ErrMoved] asks for a new decision,
// a [fault.Misused] one is a rule's refusal, and a [fault.Failed] one may pass.
func (c *Client) Merge(ctx context.Context, m model.Merging) (commit string, err error) {
	if m.Head == "" || m.At == "" || m.Method == "" && !m.Queue {
		// GitHub would take any head, and its own default for a method.
		return "", fault.Misused.Errorf("merging %s needs its head, the commit of its base and a method", m.Pull)
	}
	before, err := c.mergeNodeOf(ctx, m.Pull)
	if err != nil {
		return "", err
	}
	if settled, err := before.settles(m); settled {
		return before.MergeCommit.Oid, err
	}
	if commit, err = c.mergeAt(ctx, m, before.ID); err == nil {
		return commit, nil
	}
	// The answer may be lost, or another machine was faster. GitHub's words tell neither apart from a refusal.
	after, readErr := c.mergeNodeOf(ctx, m.Pull)
	if readErr != nil {
		return "", fault.Failed.Errorf("merging %s: %w; then %w", m.Pull, plain(err), readErr)
	} else if settled, err := after.settles(m); settled {
		return after.MergeCommit.Oid, err
	}
	return "", fmt.Errorf("merging %s: %w", m.Pull, mergeRefusal(err))
}

// settles reports whether the pull request leaves nothing to send: the merging is done, or no longer fits it.
func (n mergeNode) settles(m model.Merging) (bool, error) {
	switch state := n.state(); {
	case state.State == model.Merged:
		return true, nil
	case state.State != model.Open:
		return true, fmt.Errorf("%w: %s is no longer open", model.ErrMoved, m.Pull)
	case n.BaseRefName != m.Base:
		return true, fmt.Errorf("%w: %s no longer goes into %s", model.ErrMoved, m.Pull, m.Base)
	case state.Head != m.Head:
		return true, fmt.Errorf("%w: %s is at %.7s, not at %.7s", model.ErrMoved, m.Pull, state.Head, m.Head)
	default:
		return state.Queued, nil
	}
}

// mergeAt sends the request right after a look at the base, as GitHub has a guard only for the head.
func (c *Client) mergeAt(ctx context.Context, m model.Merging, id model.NodeID) (commit string, err error) {
	if at, err := c.Head(ctx, m.Base); err != nil {
		return "", err
	} else if at != m.At {
		return "", fmt.Errorf("%w: %s is not at %.7s", model.ErrMoved, m.Base, m.At)
	}
	if ctx = nowOrNever(ctx); m.Queue {
		var enqueue struct {
			Payload struct {
				MergeQueueEntry struct{ ID model.NodeID }
			} `graphql:"enqueuePullRequest(input: $input)"`
		}
		return "", c.home.mutate(ctx, &enqueue, githubv4.EnqueuePullRequestInput{
			PullRequestID: graphID(id), ExpectedHeadOid: new(githubv4.GitObjectID(m.Head)),
		})
	}
	result, _, err := c.home.rest.PullRequests.Merge(ctx, m.Pull.Repo.Owner(), m.Pull.Repo.Name(), m.Pull.Number, "",
		&github.PullRequestOptions{SHA: m.Head, MergeMethod: string(m.Method)})
	if err == nil && !result.GetMerged() {
		err = errors.New("GitHub's answer names no merge; try again later")
	}
	return result.GetSHA(), err
}

// mergeRefusal sorts the error of a merge that has not happened.
func mergeRefusal(err error) error {
	words := plain(err)
	switch {
	case hasStatus(err, http.StatusConflict), says(err, "branch was modified"):
		return fmt.Errorf("%w: %w", model.ErrMoved, words)
	case hasStatus(err, http.StatusForbidden, http.StatusNotFound), says(err, "refusing to allow"):
		// The pull request has just been read, so a 404 hides a missing permission.
		return fault.Denied.Errorf("%w; merging needs a token with contents: write", words)
	case says(err, "not mergeable", "already in progress", "not yet"):
		return words // GitHub says these also while its test merge, or another merge, still runs
	case hasStatus(err, http.StatusMethodNotAllowed, http.StatusUnprocessableEntity), isUnprocessable(err):
		return fault.Misused.Errorf("%w", words)
	}
	return words
}
