package ghsource

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
	"github.com/google/go-github/v62/github"
)

// PullText writes the words of a pull request.
type PullText interface {
	Pull(w model.Write, pull model.PullRequest) (body string)
	UpdatePull(w model.Write, pull model.PullRequest, title, body string) (newTitle, newBody string)
}

type publisher struct {
	*Client
	model.PullRequest
	write model.Write
	repo  model.Repo
	text  PullText
}

// Publish opens the pull request of a write, or brings the one that is open up to date.
func (c *Client) Publish(
	ctx context.Context, w model.Write, message model.PullRequest, text PullText,
) (wake.Sent, error) {
	p := publisher{c, message, w, w.Item.Repo, text}
	pull, err := p.find(ctx)
	if err == nil && pull == nil {
		if pull, err = p.open(ctx); err == nil {
			return pullReceipt(p.repo, pull, true), nil
		} else if says(err, "A pull request already exists") {
			if pull, err = p.find(ctx); err == nil && pull == nil {
				err = errors.New("GitHub says that there is one, but does not list it yet")
			}
		}
	}
	if err != nil {
		return wake.Sent{}, p.explain(err)
	}
	// Only gh-wake writes such marks: an agent's are disarmed, and a stranger's are not believed.
	ours := markdown.IsRelayed(pull.GetBody())
	if ours {
		ours, err = p.mayWrite(ctx, loginOf(pull.GetUser()))
	}
	if err == nil && isOpen(pull) {
		err = p.update(ctx, pull, ours)
	}
	if err != nil {
		return wake.Sent{}, fmt.Errorf("updating %s#%d: %w", p.repo, pull.GetNumber(), refusal(err))
	}
	return pullReceipt(p.repo, pull, ours), nil
}

func isOpen(pull *github.PullRequest) bool { return pull.GetState() == "open" }

func pullReceipt(repo model.Repo, pull *github.PullRequest, ours bool) wake.Sent {
	return wake.Sent{
		Made: model.Ref{Repo: repo, Number: pull.GetNumber()}, Opened: ours, URL: pull.GetHTMLURL(),
		At: pull.GetCreatedAt().Time,
	}
}

// mayWrite takes a bot's word too, as only one that may write can open a pull request from this repository's branch.
func (p publisher) mayWrite(ctx context.Context, author model.Login) (bool, error) {
	if author.IsBot() || slices.Contains(p.write.Logins(), author) {
		return true, nil
	}
	return p.isWriter(ctx, model.RepoLogin{Repo: p.repo, Login: author})
}

func (p publisher) find(ctx context.Context) (*github.PullRequest, error) {
	if p.Pull.IsZero() {
		return p.pullOfBranch(ctx, p.write, p.Branch)
	}
	return p.getPull(ctx, model.Ref{Repo: p.repo, Number: p.Pull.Number})
}

// pullOfBranch returns the open pull request, or the one that an earlier attempt opened and a person has closed since.
func (c *Client) pullOfBranch(ctx context.Context, w model.Write, branch string) (*github.PullRequest, error) {
	repo := w.Item.Repo
	pulls, _, err := c.apiFor(repo).rest.PullRequests.List(ctx, repo.Owner(), repo.Name(),
		&github.PullRequestListOptions{State: "all", Head: repo.Owner() + ":" + branch, ListOptions: fullPage})
	if open, found := list.Find(pulls, isOpen); found {
		return open, nil
	}
	for _, pull := range pulls {
		if markdown.HasKey(pull.GetBody(), w.Key) {
			if ours, err := c.isSender(ctx, w, loginOf(pull.GetUser())); ours || err != nil {
				return pull, err
			}
		}
	}
	return nil, err
}

func (p publisher) open(ctx context.Context) (*github.PullRequest, error) {
	rest, owner, name, base := p.apiFor(p.repo).rest, p.repo.Owner(), p.repo.Name(), p.Base
	if base == "" {
		repo, _, err := rest.Repositories.Get(ctx, owner, name)
		if err != nil {
			return nil, err
		}
		base = repo.GetDefaultBranch()
	}
	proposal := &github.NewPullRequest{
		Title: &p.Title, Head: &p.Branch, Base: &base, Body: new(p.text.Pull(p.write, p.PullRequest)),
		Draft: new(p.Draft || p.Stacked),
	}
	// This is safe to repeat at once, as GitHub refuses a second pull request of a branch.
	pull, _, err := rest.PullRequests.Create(ctx, owner, name, proposal)
	if says(err, noDrafts) {
		proposal.Draft = nil
		pull, _, err = rest.PullRequests.Create(ctx, owner, name, proposal)
	}
	return pull, err
}

func (p publisher) update(ctx context.Context, pull *github.PullRequest, ours bool) error {
	if title, body := p.text.UpdatePull(p.write, p.PullRequest, pull.GetTitle(), pull.GetBody()); ours &&
		body != pull.GetBody() {
		edit := github.PullRequest{Body: &body}
		if title != pull.GetTitle() {
			edit.Title = &title
		}
		if err := p.editPull(ctx, model.Ref{Repo: p.repo, Number: pull.GetNumber()}, edit); err != nil {
			return err
		}
	}
	if !pull.GetDraft() || len(p.Readies) == 0 || !ours && !slices.Contains(p.Readies, loginOf(pull.GetUser())) {
		return nil
	}
	return p.apiFor(p.repo).setDraft(ctx, pull, false)
}

func (p publisher) explain(err error) error {
	switch {
	case says(err, "No commits between"):
		return fmt.Errorf("%w: %s has no commit that its base lacks", model.ErrPointless, p.Branch)
	case says(err, "GitHub Actions is not permitted to create"):
		return fault.Denied.Errorf("workflows may not open pull requests in %s; under Settings, Actions, General, "+
			`switch on "Allow GitHub Actions to create and approve pull requests", `+
			`or run gh wake tick under your own login`, p.repo)
	}
	return fmt.Errorf("opening the pull request of %s: %w", p.Branch, refusal(err))
}
