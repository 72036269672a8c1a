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

type MergeRequest struct {
	Method       string `json:"merge_method"`
	Title        string `json:"commit_title"`
	Message      string `json:"commit_message"`
	ExpectedHead string `json:"sha"`
}

var (
	errNotMergeable = Refuse(http.StatusMethodNotAllowed, "Pull Request is not mergeable")
	errNoRebase     = Refuse(http.StatusMethodNotAllowed, "This branch can't be rebased")
	errBaseMoved    = Refuse(http.StatusMethodNotAllowed, "Base branch was modified. Review and try the merge again.")
	errHeadMoved    = Refuse(http.StatusConflict, "Head branch was modified. Review and try the merge again.")
)

var methodNouns = map[string]string{
	worldfile.ByMerge: "Merge commits", worldfile.BySquash: "Squash merges", worldfile.ByRebase: "Rebase merges",
}

func violated(words string) error {
	return Refuse(http.StatusMethodNotAllowed, violationsFound, words)
}

// DefaultMethod is the one that an account has last used, or else the first that the settings allow.
func (r *Repository) DefaultMethod(a *Account) string {
	return cmp.Or(r.lastMethods[a], r.firstAllowed(worldfile.MergeMethods))
}

func (r *Repository) firstAllowed(methods []string) string {
	return lists.Find(methods, func(method string) bool { return slices.Contains(r.MergeMethods, method) })
}

// checkMerge has the refusals that a merge and the merge queue share.
func (p *Pull) checkMerge(by Act, rules worldfile.Ruleset, expectedHead string) error {
	if err := p.Repo.Require(by.Actor, RoleWrite); err != nil {
		return err
	}
	switch violation := p.violation(rules); {
	case !IsOpen(p.Issue) || p.mergeable() == MergeableNo:
		return errNotMergeable
	case p.Draft:
		return Refuse(http.StatusMethodNotAllowed, "Pull Request is still a draft")
	case violation != "":
		return violated(violation)
	case !lists.IsOneOf(expectedHead, "", p.HeadSHA):
		return errHeadMoved
	}
	return nil
}

// Merge lets an actor past the rulesets that it may bypass, without being asked to.
func (p *Pull) Merge(by Act, request MergeRequest) error {
	r, rules := p.Repo, p.Repo.RulesFor(by.Actor, gitrepo.BranchRef(p.Base))
	request.Method = cmp.Or(strings.ToLower(request.Method), worldfile.ByMerge)
	switch noun, err := methodNouns[request.Method], p.checkMerge(by, rules, request.ExpectedHead); {
	case noun == "":
		return Unprocessable("merge_method must be merge, squash or rebase")
	case err != nil:
		return err
	case rules.Has(worldfile.RuleQueue):
		return violated(worldfile.RuleViolations[worldfile.RuleQueue])
	case !slices.Contains(r.MergeMethods, request.Method) || !slices.Contains(rules.MergeMethods, request.Method):
		return Refuse(http.StatusMethodNotAllowed, "%s are not allowed on this repository.", noun)
	}
	sha, err := p.writeMerge(by, p.BaseSHA, request)
	if err != nil {
		return err
	}
	r.lastMethods[by.Actor] = request.Method
	return p.moveBase(by, "pr_merge", sha)
}

// writeMerge makes the commits of a merge onto a commit, and returns the last. It moves no ref.
func (p *Pull) writeMerge(by Act, onto string, request MergeRequest) (string, error) {
	git := p.Repo.gitAs(by.Actor, by.At)
	tree, err := git.MergeTree(onto, p.HeadSHA)
	if err != nil || tree == "" {
		return "", cmp.Or(err, errNotMergeable)
	}
	switch request.Method {
	case worldfile.BySquash:
		title := cmp.Or(request.Title, fmt.Sprintf("%s (#%d)", p.Title, p.Number))
		body := cmp.Or(request.Message, strings.Join(git.Messages(onto, p.HeadSHA), "\n\n"))
		return p.Repo.gitAs(cmp.Or(p.Author, by.Actor), by.At).Commit(tree, title+"\n\n"+body, onto)
	case worldfile.ByRebase:
		tip, err := git.Rebase(onto, p.HeadSHA)
		// The trees differ if a merge commit, which a rebase leaves out, has changes of its own.
		if err == nil && (tip == "" || git.Entry(tip, "").SHA != tree) {
			err = errNoRebase
		}
		return tip, err
	}
	title := cmp.Or(request.Title,
		fmt.Sprintf("Merge pull request #%d from %s", p.Number, strings.Replace(p.HeadLabel(), ":", "/", 1)))
	return git.Commit(tree, title+"\n\n"+cmp.Or(request.Message, p.Title), onto, p.HeadSHA)
}

// moveBase puts a merge that was written on the base's newest commit onto the base.
func (p *Pull) moveBase(by Act, kind, sha string) error {
	update := gitrepo.RefUpdate{Ref: gitrepo.BranchRef(p.Base), Before: p.BaseSHA, After: sha}
	if !p.Repo.Git.Move(update) {
		return errBaseMoved
	}
	p.markMerged(by, sha)
	p.mergedIn = true
	p.closeLinked(by)
	return p.Repo.RefMoved(by, kind, update)
}

func (p *Pull) markMerged(by Act, sha string) {
	p.record(by, Event{Kind: EventMerged})
	p.close(by, "")
	p.State, p.MergedBy, p.MergeSHA = Merged, by.Actor, sha
}

// UpdateBranch merges the base into the head, or rebases onto it. The head moves once the world's lag has passed.
func (p *Pull) UpdateBranch(by Act, expectedHead string, rebase bool) error {
	r, head := p.Repo, p.HeadSHA
	switch err := r.Require(by.Actor, RoleWrite); {
	case err != nil:
		return err
	case p.FromFork:
		return Forbidden("user doesn't have permission to update head repository")
	case !lists.IsOneOf(expectedHead, "", head):
		return Unprocessable("expected head sha didn't match current head ref.")
	case !IsOpen(p.Issue) || !p.Compared().behind():
		return Unprocessable("There are no new commits on the base branch.")
	case p.mergeable() == MergeableNo:
		return Unprocessable("merge conflict between base and head")
	}
	sha, err := p.writeUpdate(r.gitAs(by.Actor, by.At), rebase)
	if err != nil || sha == "" {
		return cmp.Or(err, Unprocessable("rebase conflict between base and head"))
	}
	ref := gitrepo.BranchRef(p.Head)
	if err := refuseRef(r.BrokenRule(by.Actor, gitrepo.RefUpdate{Ref: ref, Before: head, After: sha})); err != nil {
		return err
	}
	by.later(func(by Act) {
		if r.Refs[ref] == head {
			_ = r.MoveRef(by, ref, sha) // GitHub tells nobody if a push gets there first.
		}
	})
	return nil
}

func (p *Pull) writeUpdate(git gitrepo.Repo, rebase bool) (string, error) {
	if rebase {
		return git.Rebase(p.BaseSHA, p.HeadSHA)
	}
	tree, err := git.MergeTree(p.HeadSHA, p.BaseSHA)
	if err != nil {
		return "", err
	}
	return git.Commit(tree, fmt.Sprintf("Merge branch '%s' into %s", p.Base, p.Head), p.HeadSHA, p.BaseSHA)
}
