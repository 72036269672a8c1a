package hub

import (
	"slices"
	"strings"
)

type PullProposal struct {
	Title, Body, Head, Base string
	Draft                   bool
}

var aboutPull = Detail{Resource: "PullRequest"}

var errNoDrafts = aboutPull.Invalid("Draft pull requests are not supported in this repository.")

func (r *Repository) CreatePull(by Act, proposal PullProposal) (*Issue, error) {
	head := strings.TrimPrefix(proposal.Head, r.Owner.Login+":")
	p := &Pull{Head: head, Base: proposal.Base, Draft: proposal.Draft}
	p.HeadSHA, p.BaseSHA = r.Branch(p.Head), r.Branch(p.Base)
	switch {
	case r.PullsOff:
		return nil, ErrNotFound
	case r.barsFromPulls(by.Actor):
		return nil, Forbidden("GitHub Actions is not permitted to create or approve pull requests.")
	case p.Draft && r.noDrafts:
		return nil, errNoDrafts
	case by.Actor.role == RoleNone:
		return nil, Unprocessable("must be a collaborator")
	case p.HeadSHA == "":
		return nil, Unprocessable("Head ref must be a branch; there is no %q", proposal.Head)
	case p.BaseSHA == "":
		return nil, Unprocessable("Base ref must be a branch; there is no %q", proposal.Base)
	case r.hasOpenPull(p):
		return nil, aboutPull.Invalid("A pull request already exists for %s:%s.", r.Owner.Login, p.Head)
	case r.Git.IsAncestor(p.HeadSHA, p.BaseSHA):
		return nil, aboutPull.Invalid("No commits between %s and %s", p.Base, p.Head)
	}
	if err := checkText(proposal.Title, proposal.Body); err != nil {
		return nil, err
	}
	i := r.insertIssue(by, &Issue{Title: proposal.Title, Pull: p}, proposal.Body)
	p.relink(by)
	return i, p.moveHead(p.HeadSHA)
}

func (r *Repository) hasOpenPull(like *Pull) bool {
	return slices.ContainsFunc(r.pulls, func(p *Pull) bool {
		return IsOpen(p.Issue) && !p.FromFork && p.Head == like.Head && p.Base == like.Base
	})
}

// reattachBranches catches a closed pull request up with its branches.
func (p *Pull) reattachBranches() error {
	head, base := p.Repo.Branch(p.Head), p.Repo.Branch(p.Base)
	if p.FromFork {
		head = p.HeadSHA
	}
	if head == "" || base == "" {
		return Unprocessable("state cannot be changed. The branch has been deleted.")
	}
	if head != p.HeadSHA && !p.Repo.Git.IsAncestor(p.HeadSHA, head) {
		return Unprocessable("state cannot be changed. The %s branch was force-pushed or recreated.", p.Head)
	}
	if !p.FromFork && p.Repo.hasOpenPull(p) {
		return Unprocessable("A pull request already exists for %s:%s.", p.Repo.Owner.Login, p.Head)
	}
	p.BaseSHA = base
	return p.moveHead(head)
}

func (p *Pull) SetBase(by Act, base string) error {
	if err := p.RequireAuthorOr(by.Actor, RoleWrite); err != nil || base == p.Base {
		return err
	}
	sha := p.Repo.Branch(base)
	if !IsOpen(p.Issue) {
		return Unprocessable("Cannot change the base branch of a closed pull request.")
	} else if sha == "" {
		return Unprocessable("Cannot change the base branch to %q", base)
	}
	p.Base, p.BaseSHA, p.baseMoved = base, sha, true
	p.Touch(by.At)
	p.relink(by)
	return nil
}

func (p *Pull) SetDraft(by Act, draft bool) error {
	if err := p.RequireAuthorOr(by.Actor, RoleWrite); err != nil || draft == p.Draft {
		return err
	}
	if !IsOpen(p.Issue) {
		return Unprocessable("The pull request is closed.")
	} else if draft && p.Repo.noDrafts {
		return errNoDrafts
	}
	kind := EventReady
	if p.Draft = draft; draft {
		kind = EventDrafted
	}
	p.record(by, Event{Kind: kind})
	return nil
}

func (p *Pull) HeadLabel() string {
	if p.FromFork {
		return p.Author.RESTLogin() + ":" + p.Head
	}
	return p.Repo.Owner.Login + ":" + p.Head
}
