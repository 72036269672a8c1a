package hub

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"time"

	"example.com/gh-wake/internal/sandbox/gitrepo"
	"example.com/gh-wake/internal/sandbox/lists"
)

// No relation here moves an issue's updatedAt: on GitHub none does. The caller checks for the triage role.

const (
	maxSubIssues    = 100
	maxDependencies = 50
	maxNesting      = 8
)

func (i *Issue) setParent(parent *Issue) {
	if i.Parent != nil {
		lists.Remove(&i.Parent.SubIssues, i)
	}
	if i.Parent = parent; parent != nil {
		lists.Add(&parent.SubIssues, i)
	}
}

func (i *Issue) AddSubIssue(child *Issue, replaceParent bool) error {
	switch {
	case i.Pull != nil || child.Pull != nil:
		return Unprocessable("A sub-issue and its parent may only be issues")
	case child.Parent == i || child.Parent != nil && !replaceParent:
		return Unprocessable("Issue may not contain duplicate sub-issues and Sub issue may only have one parent")
	case i.Repo.Owner != child.Repo.Owner:
		return Unprocessable("Sub issue must have the same owner as the parent")
	case len(i.SubIssues) >= maxSubIssues:
		return Unprocessable("Parent cannot have more than %d sub-issues", maxSubIssues)
	}
	for ancestor, depth := i, 1; ancestor != nil; ancestor, depth = ancestor.Parent, depth+1 {
		if ancestor == child || depth >= maxNesting {
			return Unprocessable("Sub issue may not create a circular dependency or more than %d levels", maxNesting)
		}
	}
	child.setParent(i)
	return nil
}

func (i *Issue) RemoveSubIssue(child *Issue) error {
	if child.Parent != i {
		return ErrNotFound
	}
	child.setParent(nil)
	return nil
}

func (i *Issue) blockOn(blocker *Issue) {
	lists.Include(&i.BlockedBy, blocker)
	lists.Include(&blocker.Blocking, i)
}

func (i *Issue) AddBlocker(blocker *Issue) error {
	switch {
	case i.Pull != nil || blocker.Pull != nil:
		return Unprocessable("Only issues can have dependencies")
	case slices.Contains(i.BlockedBy, blocker):
		return Unprocessable("Target issue has already been taken")
	case i == blocker || slices.Contains(blocker.BlockedBy, i):
		return Unprocessable("This dependency would create a cycle")
	case len(i.BlockedBy) >= maxDependencies || len(blocker.Blocking) >= maxDependencies:
		return Unprocessable("An issue cannot have more than %d dependencies in one direction", maxDependencies)
	}
	i.blockOn(blocker)
	return nil
}

func (i *Issue) RemoveBlocker(blocker *Issue) error {
	if !slices.Contains(i.BlockedBy, blocker) {
		return ErrNotFound
	}
	lists.Remove(&i.BlockedBy, blocker)
	lists.Remove(&blocker.Blocking, i)
	return nil
}

// SubIssuesSummary takes the name that REST and GraphQL spell differently.
func (by Act) SubIssuesSummary(i *Issue, percentCompleted string) map[string]any {
	recent := func(at time.Time) bool { return by.lag > 0 && by.At.Sub(at) < by.lag }
	counted := lists.Filter(i.SubIssues, func(child *Issue) bool { return !recent(child.CreatedAt) })
	total := len(counted)
	completed := total - lists.Count(counted, func(child *Issue) bool {
		return IsOpen(child) || recent(child.ClosedAt)
	})
	return map[string]any{"total": total, "completed": completed, percentCompleted: 100 * completed / max(1, total)}
}

// DependenciesSummary takes the names that REST and GraphQL spell differently.
func (i *Issue) DependenciesSummary(blockedBy, totalBlockedBy, totalBlocking string) map[string]any {
	return map[string]any{
		blockedBy: lists.Count(i.BlockedBy, IsOpen), totalBlockedBy: len(i.BlockedBy),
		"blocking": lists.Count(i.Blocking, IsOpen), totalBlocking: len(i.Blocking),
	}
}

var closingKeyword = regexp.MustCompile(`(?i)\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+` +
	`(?:([\w.-]+/[\w.-]+)?#|gh-|https?://[^/\s]+/([\w.-]+/[\w.-]+)/(?:issues|pull)/)(\d+)\b`)

// Reference names an item. Repo is empty for the repository at hand.
type Reference struct {
	Repo   string
	Number int
}

// ClosingReferences returns what a pull request's body or a commit's message says that it closes.
func ClosingReferences(text string) (found []Reference) {
	for _, match := range closingKeyword.FindAllStringSubmatch(text, -1) {
		number, _ := strconv.Atoi(match[3])
		found = append(found, Reference{cmp.Or(match[1], match[2]), number})
	}
	return found
}

// closedByText returns the items that a text in r closes, among those that its author can see.
func (h *Hub) closedByText(r *Repository, author *Account, text string) (targets []*Issue) {
	for _, ref := range ClosingReferences(text) {
		other := h.anyRepository(cmp.Or(ref.Repo, r.FullName))
		if other != nil && (other == r || other.visibleTo(author)) && other.ByNumber[ref.Number] != nil {
			targets = append(targets, other.ByNumber[ref.Number])
		}
	}
	return targets
}

// relink works out which issues a pull request closes. Keywords count only
// into the default branch.
func (p *Pull) relink(by Act) {
	targets := p.linkedByHand
	if p.Base == gitrepo.DefaultBranch {
		targets = slices.Concat(targets, by.closedByText(p.Repo, p.Author, p.Body))
	}
	for _, old := range p.Closes {
		lists.Remove(&old.ClosedBy, p.Issue)
	}
	p.Closes = nil
	for _, target := range targets {
		if target != nil && IsIssue(target) && lists.Include(&p.Closes, target) {
			lists.Add(&target.ClosedBy, p.Issue)
		}
	}
}

// closeLinked also closes a pull request that the body names, although it is never listed as linked.
func (p *Pull) closeLinked(by Act) {
	if p.Base == gitrepo.DefaultBranch {
		by.later(func(by Act) { by.closeAll(slices.Concat(p.Closes, by.closedByText(p.Repo, p.Author, p.Body))) })
	}
}

func (by Act) closeAll(targets []*Issue) {
	for _, target := range targets {
		if IsOpen(target) {
			target.close(by, "")
		}
	}
}
