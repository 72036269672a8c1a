package hub

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"example.com/gh-wake/internal/sandbox/gitrepo"
	"example.com/gh-wake/internal/sandbox/lists"
	"example.com/gh-wake/internal/sandbox/worldfile"
)

func (p *Pull) MergedAt() any {
	if p.State != Merged {
		return nil
	}
	return p.ClosedAt
}

const (
	MergeableYes     = "MERGEABLE"
	MergeableNo      = "CONFLICTING"
	MergeableUnknown = "UNKNOWN"
)

type mergePair struct{ base, head string }

func (p *Pull) mergeable() string {
	if !IsOpen(p.Issue) {
		return MergeableUnknown
	}
	pair := mergePair{p.BaseSHA, p.HeadSHA}
	if _, known := p.Repo.conflicts[pair]; !known {
		tree, err := p.Repo.Git.MergeTree(p.BaseSHA, p.HeadSHA)
		if err != nil {
			return MergeableUnknown
		}
		p.Repo.conflicts[pair] = tree == ""
	}
	if p.Repo.conflicts[pair] || p.conflictingSHA == p.HeadSHA {
		return MergeableNo
	}
	return MergeableYes
}

// AskMergeable answers a client. After the base has moved, the first question only starts the test merge.
func (p *Pull) AskMergeable() string {
	if p.baseMoved {
		p.baseMoved = false
		return MergeableUnknown
	}
	return p.mergeable()
}

func (p *Pull) MergeState() string {
	rollup := RollupState(Latest(p.Repo.Checks[p.HeadSHA]))
	switch mergeable := p.mergeable(); {
	case mergeable == MergeableUnknown:
		return "UNKNOWN"
	case mergeable == MergeableNo:
		return "DIRTY"
	case p.Draft:
		return "DRAFT"
	case p.UnmetCheck(nil) != "":
		return "BLOCKED"
	case !lists.IsOneOf(rollup, "", "SUCCESS"):
		return "UNSTABLE"
	}
	return "CLEAN"
}

type MergeRequest struct {
	Method       string `json:"merge_method"`
	Title        string `json:"commit_title"`
	Message      string `json:"commit_message"`
	ExpectedHead string `json:"sha"`
}

func (p *Pull) Merge(by Act, request MergeRequest) error {
	r := p.Repo
	method := cmp.Or(strings.ToLower(request.Method), "merge")
	if err := r.Require(by.Actor, RoleWrite); err != nil {
		return err
	}
	switch {
	case !lists.IsOneOf(method, "merge", "squash", "rebase"):
		return Unprocessable("merge_method must be merge, squash or rebase")
	case !IsOpen(p.Issue) || p.mergeable() == MergeableNo:
		return Refuse(http.StatusMethodNotAllowed, "Pull Request is not mergeable")
	case p.Draft:
		return Refuse(http.StatusMethodNotAllowed, "Pull Request is still a draft")
	case slices.Contains(r.RulesFor(by.Actor, gitrepo.BranchRef(p.Base)), worldfile.RuleUpdate):
		return Refuse(http.StatusMethodNotAllowed, "Repository rule violations found\n\n%s",
			worldfile.RuleViolations[worldfile.RuleUpdate])
	case p.UnmetCheck(by.Actor) != "":
		return Refuse(http.StatusMethodNotAllowed, "Required status check %q is expected.", p.UnmetCheck(by.Actor))
	case !lists.IsOneOf(request.ExpectedHead, "", p.HeadSHA):
		return Refuse(http.StatusConflict, "Head branch was modified. Review and try the merge again.")
	}
	tree, err := r.Git.MergeTree(p.BaseSHA, p.HeadSHA)
	if err != nil {
		return err
	}
	commit := []string{"commit-tree", tree, "-p", p.BaseSHA}
	if method == "merge" {
		commit = append(commit, "-p", p.HeadSHA)
	} else if request.Message == "" {
		request.Message = strings.Join(r.Git.Messages(p.BaseSHA, p.HeadSHA), "\n\n")
	}
	title := cmp.Or(request.Title, fmt.Sprintf("%s (#%d)", p.Title, p.Number))
	message := strings.TrimSpace(title+"\n\n"+request.Message) + "\n"
	sha, err := r.Git.With([]byte(message), by.gitIdentity()...).Output(commit...)
	if err != nil {
		return err
	}
	update := gitrepo.RefUpdate{Ref: gitrepo.BranchRef(p.Base), Before: p.BaseSHA, After: sha}
	if !r.Git.Move(update) {
		return Refuse(http.StatusMethodNotAllowed, "Base branch was modified. Review and try the merge again.")
	}
	p.markMerged(by, sha)
	p.closeLinked(by)
	return r.RefMoved(by, "pr_merge", update)
}

func (p *Pull) markMerged(by Act, sha string) {
	p.record(by, Event{Kind: EventMerged})
	p.close(by, "")
	p.State, p.MergedBy, p.MergeSHA = Merged, by.Actor, sha
}
