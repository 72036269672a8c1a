package sandbox

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

type pullProposal struct {
	Title, Body, Head, Base string
	Draft                   bool
}

var aboutPull = errorDetail{Resource: "PullRequest"}

func (by act) createPull(r *repository, proposal pullProposal) (*issue, error) {
	head := strings.TrimPrefix(proposal.Head, r.owner.login+":")
	p := &pull{head: head, base: proposal.Base, draft: proposal.Draft}
	p.headSHA, p.baseSHA = r.branch(p.head), r.branch(p.base)
	switch {
	case r.barsFromPulls(by.actor):
		return nil, forbidden("GitHub Actions is not permitted to create or approve pull requests.")
	case by.actor.role == roleNone:
		return nil, unprocessable("must be a collaborator")
	case p.headSHA == "":
		return nil, unprocessable("Head ref must be a branch; there is no %q", proposal.Head)
	case p.baseSHA == "":
		return nil, unprocessable("Base ref must be a branch; there is no %q", proposal.Base)
	case r.hasOpenPull(p):
		return nil, aboutPull.invalid("A pull request already exists for %s:%s.", r.owner.login, p.head)
	case r.git.isAncestor(p.headSHA, p.baseSHA):
		return nil, aboutPull.invalid("No commits between %s and %s", p.base, p.head)
	}
	if err := checkText(proposal.Title, proposal.Body); err != nil {
		return nil, err
	}
	i := by.insertIssue(r, &issue{title: proposal.Title, pull: p}, proposal.Body)
	by.relink(i)
	return i, i.moveHead(p.headSHA)
}

func (r *repository) hasOpenPull(like *pull) bool {
	return slices.ContainsFunc(r.pulls, func(i *issue) bool {
		return isOpen(i) && !i.pull.fromFork && i.pull.head == like.head && i.pull.base == like.base
	})
}

// reattachBranches catches a closed pull request up with its branches.
func (i *issue) reattachBranches() error {
	p := i.pull
	head, base := i.repo.branch(p.head), i.repo.branch(p.base)
	if p.fromFork {
		head = p.headSHA
	}
	if head == "" || base == "" {
		return unprocessable("state cannot be changed. The branch has been deleted.")
	}
	if !p.fromFork && i.repo.hasOpenPull(p) {
		return unprocessable("A pull request already exists for %s:%s.", i.repo.owner.login, p.head)
	}
	p.baseSHA = base
	return i.moveHead(head)
}

func (by act) setBase(i *issue, base string) error {
	if err := i.requireAuthorOr(by.actor, roleWrite); err != nil || base == i.pull.base {
		return err
	}
	sha := i.repo.branch(base)
	if sha == "" || !isOpen(i) {
		return unprocessable("Cannot change the base branch to %q", base)
	}
	i.pull.base, i.pull.baseSHA = base, sha
	i.touch(by.at)
	by.relink(i)
	return nil
}

func (by act) setDraft(i *issue, draft bool) error {
	if err := i.requireAuthorOr(by.actor, roleWrite); err != nil || draft == i.pull.draft {
		return err
	}
	kind := eventReady
	if i.pull.draft = draft; draft {
		kind = eventDrafted
	}
	by.record(i, event{kind: kind})
	return nil
}

func (i *issue) mergedAt() any {
	if i.state != stateMerged {
		return nil
	}
	return i.closedAt
}

const (
	mergeableYes     = "MERGEABLE"
	mergeableNo      = "CONFLICTING"
	mergeableUnknown = "UNKNOWN"
)

func (i *issue) mergeable() string {
	if !isOpen(i) {
		return mergeableUnknown
	}
	pair := mergePair{i.pull.baseSHA, i.pull.headSHA}
	if _, known := i.repo.conflicts[pair]; !known {
		tree, err := i.repo.git.mergeTree(pair)
		if err != nil {
			return mergeableUnknown
		}
		i.repo.conflicts[pair] = tree == ""
	}
	if i.repo.conflicts[pair] || i.pull.conflictingSHA == pair.head {
		return mergeableNo
	}
	return mergeableYes
}

// askMergeable answers a client. After the base has moved, the first question only starts the test merge.
func (i *issue) askMergeable() string {
	if i.pull.baseMoved {
		i.pull.baseMoved = false
		return mergeableUnknown
	}
	return i.mergeable()
}

func (i *issue) mergeState() string {
	rollup := rollupState(i.repo.checks[i.pull.headSHA])
	switch mergeable := i.mergeable(); {
	case mergeable == mergeableUnknown:
		return "UNKNOWN"
	case mergeable == mergeableNo:
		return "DIRTY"
	case i.pull.draft:
		return "DRAFT"
	case !isOneOf(rollup, "", "SUCCESS"):
		return "UNSTABLE"
	}
	return "CLEAN"
}

type mergeRequest struct {
	Method       string `json:"merge_method"`
	Title        string `json:"commit_title"`
	Message      string `json:"commit_message"`
	ExpectedHead string `json:"sha"`
}

func (by act) merge(i *issue, request mergeRequest) error {
	r, p := i.repo, i.pull
	method := cmp.Or(strings.ToLower(request.Method), "merge")
	if err := r.require(by.actor, roleWrite); err != nil {
		return err
	}
	switch {
	case !isOneOf(method, "merge", "squash", "rebase"):
		return unprocessable("merge_method must be merge, squash or rebase")
	case !isOpen(i) || i.mergeable() == mergeableNo:
		return refusal(http.StatusMethodNotAllowed, "Pull Request is not mergeable")
	case p.draft:
		return refusal(http.StatusMethodNotAllowed, "Pull Request is still a draft")
	case slices.Contains(r.rulesFor(by.actor, branchRef(p.base)), ruleUpdate):
		return refusal(http.StatusMethodNotAllowed, "Repository rule violations found\n\n%s",
			ruleViolations[ruleUpdate])
	case !isOneOf(request.ExpectedHead, "", p.headSHA):
		return refusal(http.StatusConflict, "Head branch was modified. Review and try the merge again.")
	}
	tree, err := r.git.mergeTree(mergePair{p.baseSHA, p.headSHA})
	if err != nil {
		return err
	}
	commit := []string{"commit-tree", tree, "-p", p.baseSHA}
	if method == "merge" {
		commit = append(commit, "-p", p.headSHA)
	} else if request.Message == "" {
		request.Message = strings.Join(r.git.messages(p.baseSHA, p.headSHA), "\n\n")
	}
	title := cmp.Or(request.Title, fmt.Sprintf("%s (#%d)", i.title, i.number))
	message := strings.TrimSpace(title+"\n\n"+request.Message) + "\n"
	sha, err := r.git.with([]byte(message), by.gitIdentity()...).output(commit...)
	if err != nil {
		return err
	}
	update := refUpdate{branchRef(p.base), p.baseSHA, sha}
	if !r.git.move(update) {
		return refusal(http.StatusMethodNotAllowed, "Base branch was modified. Review and try the merge again.")
	}
	by.markMerged(i, sha)
	by.closeLinked(i)
	return by.refMoved(r, "pr_merge", update)
}

func (by act) markMerged(i *issue, sha string) {
	by.record(i, event{kind: eventMerged})
	by.close(i, "")
	i.state, i.pull.mergedBy, i.pull.mergeSHA = stateMerged, by.actor, sha
}
