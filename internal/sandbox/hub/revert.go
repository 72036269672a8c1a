package hub

import (
	"cmp"
	"fmt"

	"example.com/gh-wake/internal/sandbox/gitrepo"
)

var errNoRevert = Unprocessable("This pull request couldn't be reverted automatically. " +
	"It may have already been reverted, or the content may have changed since it was merged.")

// Revert opens a pull request that undoes a merge which GitHub has made. The proposal's branches are ignored.
func (p *Pull) Revert(by Act, proposal PullProposal) (*Issue, error) {
	r, git := p.Repo, p.Repo.gitAs(by.Actor, by.At)
	tip := r.Commit(gitrepo.BranchRef(p.Base))
	if err := r.Require(by.Actor, RoleWrite); err != nil {
		return nil, err
	} else if !p.mergedIn || tip == nil {
		return nil, errNoRevert
	}
	tree, err := git.Apply(tip.SHA, p.MergeSHA, p.BaseSHA)
	if err != nil || tree == "" || tree == r.Tree(tip) {
		return nil, cmp.Or(err, errNoRevert)
	}
	title, branch := `Revert "`+p.Title+`"`, fmt.Sprintf("revert-%d-%s", p.Number, p.Head)
	sha, err := git.Commit(tree, title, tip.SHA)
	if err != nil {
		return nil, err
	}
	proposal.Title = cmp.Or(proposal.Title, title)
	proposal.Body = cmp.Or(proposal.Body, fmt.Sprintf("Reverts %s#%d", r.FullName, p.Number))
	// What GitHub does when the name is taken is not known. This is the worst for a client that repeats itself.
	proposal.Base, proposal.Head = p.Base, branch
	for n := 2; r.Branch(proposal.Head) != ""; n++ {
		proposal.Head = fmt.Sprintf("%s-%d", branch, n)
	}
	update := gitrepo.RefUpdate{Ref: gitrepo.BranchRef(proposal.Head), Before: gitrepo.ZeroSHA, After: sha}
	if err := refuseRef(r.BrokenPattern(by.Actor, update, r.Git)); err != nil {
		return nil, err
	} else if err := r.MoveRef(by, update.Ref, sha); err != nil {
		return nil, err
	}
	return r.CreatePull(by, proposal)
}
