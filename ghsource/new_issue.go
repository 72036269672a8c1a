package ghsource

import (
	"context"
	"fmt"
	"net/http"

	"github.com/google/go-github/v62/github"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
)

// FileIssue opens the issue of a write, unless an earlier attempt has, and links it to its parent and blockers.
// The receipt names the issue also when a link has failed.
func (c *Client) FileIssue(
	ctx context.Context, w model.Write, issue model.NewIssue, body string,
) (sent wake.Sent, err error) {
	repo := w.Item.Repo
	var made restPost
	var found bool
	if w.Repeats() {
		made, found, err = c.searchKey(ctx, w, c.at(repo, newestIssues), true)
	}
	if err == nil && !found {
		request := github.IssueRequest{Title: &issue.Title, Body: &body}
		if len(issue.Labels) > 0 {
			request.Labels = &issue.Labels
		}
		err = c.at(repo, "/issues").post(ctx, request, &made)
	}
	if err != nil {
		return sent, wrap(refusal(err), "opening an issue in %s", repo)
	}
	sent = made.receiptIn(repo, false)
	err = c.linkIssue(ctx, sent.Made, made.ID, issue)
	if hasStatus(err, http.StatusNotFound, http.StatusUnprocessableEntity) {
		return sent, fmt.Errorf("%s is open, but lacks a link, as %w: %w; add it by hand", sent.Made,
			model.ErrPointless, plain(err))
	}
	return sent, wrap(err, "linking %s", sent.Made)
}

// receiptIn is that of a write that has made this issue or pull request.
func (p restPost) receiptIn(repo model.Repo, opened bool) wake.Sent {
	return wake.Sent{Made: model.Ref{Repo: repo, Number: p.Number}, Opened: opened, URL: p.HTMLURL, At: p.CreatedAt}
}

func (c *Client) linkIssue(ctx context.Context, ref model.Ref, id int64, issue model.NewIssue) error {
	if !issue.Parent.IsZero() {
		if err := c.link(ctx, issue.Parent, "sub_issues", "sub_issue_id", id); err != nil {
			return err
		}
	}
	for _, blocker := range issue.BlockedBy {
		other, err := c.getIssue(ctx, blocker)
		if err == nil {
			err = c.link(ctx, ref, "dependencies/blocked_by", "issue_id", other.GetID())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// link adds an issue to one of another's lists. It looks first, as GitHub refuses a link that is there.
func (c *Client) link(ctx context.Context, owner model.Ref, list, field string, id int64) error {
	links := c.at(owner.Repo, "/issues/%d/%s", owner.Number, list)
	_, linked, err := search(ctx, links, func(p restPost) (is, past bool) { return p.ID == id, false })
	if err != nil || linked {
		return err
	}
	return links.post(ctx, map[string]int64{field: id}, nil)
}
