package sandbox

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

type pullProposal struct {
	Title string `json:"title"`
	Body  string `json:"body"`
	Head  string `json:"head"`
	Base  string `json:"base"`
	Draft bool   `json:"draft"`
}

func (h *hub) createPull(by act, r *repository, proposal pullProposal) (*issue, error) {
	head := strings.TrimPrefix(proposal.Head, r.owner.login+":")
	p := &pull{head: head, base: proposal.Base, draft: proposal.Draft}
	p.headSHA, p.baseSHA = r.refs[branchRef(p.head)], r.refs[branchRef(p.base)]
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
	i := h.insertIssue(&issue{
		repo: r, title: proposal.Title, body: proposal.Body, author: by.actor, createdAt: by.at, pull: p,
	})
	h.relink(i)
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
	head, base := i.repo.refs[branchRef(p.head)], i.repo.refs[branchRef(p.base)]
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

func (h *hub) setBase(by act, i *issue, base string) error {
	if err := i.requireAuthorOr(by.actor, roleWrite); err != nil || base == i.pull.base {
		return err
	}
	sha := i.repo.refs[branchRef(base)]
	if sha == "" || !isOpen(i) {
		return unprocessable("Cannot change the base branch to %q", base)
	}
	i.pull.base, i.pull.baseSHA = base, sha
	i.touch(by.at)
	h.relink(i)
	return nil
}

func (h *hub) setDraft(by act, i *issue, draft bool) error {
	if err := i.requireAuthorOr(by.actor, roleWrite); err != nil || draft == i.pull.draft {
		return err
	}
	kind := eventReady
	if i.pull.draft = draft; draft {
		kind = eventDrafted
	}
	h.record(by, i, event{kind: kind})
	return nil
}

func (i *issue) mergedAt() time.Time {
	if i.state != stateMerged {
		return time.Time{}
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
	case rollup != "" && rollup != "SUCCESS":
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

func (h *hub) merge(by act, i *issue, request mergeRequest) error {
	r, p := i.repo, i.pull
	method := cmp.Or(strings.ToLower(request.Method), "merge")
	if err := r.require(by.actor, roleWrite); err != nil {
		return err
	}
	switch {
	case !slices.Contains([]string{"merge", "squash", "rebase"}, method):
		return unprocessable("merge_method must be merge, squash or rebase")
	case !isOpen(i) || i.mergeable() == mergeableNo:
		return refusal(http.StatusMethodNotAllowed, "Pull Request is not mergeable")
	case p.draft:
		return refusal(http.StatusMethodNotAllowed, "Pull Request is still a draft")
	case slices.Contains(r.rulesFor(by.actor, branchRef(p.base)), ruleUpdate):
		return refusal(http.StatusMethodNotAllowed, "Repository rule violations found\n\n%s",
			ruleViolations[ruleUpdate])
	case request.ExpectedHead != "" && request.ExpectedHead != p.headSHA:
		return refusal(http.StatusConflict, "Head branch was modified. Review and try the merge again.")
	}
	tree, err := r.git.mergeTree(mergePair{p.baseSHA, p.headSHA})
	if err != nil {
		return err
	}
	parents := []string{p.baseSHA}
	if method == "merge" {
		parents = append(parents, p.headSHA)
	}
	title := cmp.Or(request.Title, fmt.Sprintf("%s (#%d)", i.title, i.number))
	if method != "merge" && request.Message == "" {
		request.Message = strings.Join(r.git.messages(p.baseSHA, p.headSHA), "\n\n")
	}
	sha, err := r.git.commitTree(by, tree, strings.TrimSpace(title+"\n\n"+request.Message), parents...)
	if err != nil {
		return err
	}
	update := refUpdate{branchRef(p.base), p.baseSHA, sha}
	if _, err := r.git.output("update-ref", update.ref, update.after, update.before); err != nil {
		return refusal(http.StatusMethodNotAllowed, "Base branch was modified. Review and try the merge again.")
	}
	h.markMerged(by, i, sha)
	h.closeLinked(by, i)
	return h.refMoved(by, r, "pr_merge", update)
}

func (h *hub) markMerged(by act, i *issue, sha string) {
	h.record(by, i, event{kind: eventMerged})
	h.close(by, i, "")
	i.state, i.pull.mergedBy, i.pull.mergeSHA = stateMerged, by.actor, sha
}
