package sandbox

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
)

// No relation here moves an issue's updatedAt: on GitHub none does. The caller checks for the triage role.

const (
	maxSubIssues    = 100
	maxDependencies = 50
	maxNesting      = 8
)

func (i *issue) setParent(parent *issue) {
	if i.parent != nil {
		remove(&i.parent.subIssues, i)
	}
	if i.parent = parent; parent != nil {
		add(&parent.subIssues, i)
	}
}

func (i *issue) addSubIssue(child *issue, replaceParent bool) error {
	switch {
	case i.pull != nil || child.pull != nil:
		return unprocessable("A sub-issue and its parent may only be issues")
	case child.parent == i || child.parent != nil && !replaceParent:
		return unprocessable("Issue may not contain duplicate sub-issues and Sub issue may only have one parent")
	case i.repo.owner != child.repo.owner:
		return unprocessable("Sub issue must have the same owner as the parent")
	case len(i.subIssues) >= maxSubIssues:
		return unprocessable("Parent cannot have more than %d sub-issues", maxSubIssues)
	}
	for ancestor, depth := i, 1; ancestor != nil; ancestor, depth = ancestor.parent, depth+1 {
		if ancestor == child || depth >= maxNesting {
			return unprocessable("Sub issue may not create a circular dependency or more than %d levels", maxNesting)
		}
	}
	child.setParent(i)
	return nil
}

func (i *issue) removeSubIssue(child *issue) error {
	if child.parent != i {
		return errNotFound
	}
	child.setParent(nil)
	return nil
}

func (i *issue) blockOn(blocker *issue) {
	include(&i.blockedBy, blocker)
	include(&blocker.blocking, i)
}

func (i *issue) addBlocker(blocker *issue) error {
	switch {
	case i.pull != nil || blocker.pull != nil:
		return unprocessable("Only issues can have dependencies")
	case slices.Contains(i.blockedBy, blocker):
		return unprocessable("Target issue has already been taken")
	case i == blocker || slices.Contains(blocker.blockedBy, i):
		return unprocessable("This dependency would create a cycle")
	case len(i.blockedBy) >= maxDependencies || len(blocker.blocking) >= maxDependencies:
		return unprocessable("An issue cannot have more than %d dependencies in one direction", maxDependencies)
	}
	i.blockOn(blocker)
	return nil
}

func (i *issue) removeBlocker(blocker *issue) error {
	if !slices.Contains(i.blockedBy, blocker) {
		return errNotFound
	}
	remove(&i.blockedBy, blocker)
	remove(&blocker.blocking, i)
	return nil
}

// subIssuesSummary takes the name that REST and GraphQL spell differently.
func (i *issue) subIssuesSummary(percentCompleted string) fields {
	total := len(i.subIssues)
	completed := total - count(i.subIssues, isOpen)
	return fields{"total": total, "completed": completed, percentCompleted: 100 * completed / max(1, total)}
}

// dependenciesSummary takes the names that REST and GraphQL spell differently.
func (i *issue) dependenciesSummary(blockedBy, totalBlockedBy, totalBlocking string) fields {
	return fields{
		blockedBy: count(i.blockedBy, isOpen), totalBlockedBy: len(i.blockedBy),
		"blocking": count(i.blocking, isOpen), totalBlocking: len(i.blocking),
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
func (h *hub) closedByText(r *repository, author *account, text string) (targets []*issue) {
	for _, ref := range ClosingReferences(text) {
		other := h.anyRepository(cmp.Or(ref.Repo, r.fullName))
		if other != nil && (other == r || other.visibleTo(author)) && other.byNumber[ref.Number] != nil {
			targets = append(targets, other.byNumber[ref.Number])
		}
	}
	return targets
}

// relink works out which issues a pull request closes. Keywords count only
// into the default branch.
func (h *hub) relink(i *issue) {
	if i.pull == nil {
		return
	}
	targets := slices.Clone(i.pull.linkedByHand)
	if i.pull.base == defaultBranch {
		targets = append(targets, h.closedByText(i.repo, i.author, i.body)...)
	}
	for _, old := range i.pull.closes {
		remove(&old.closedBy, i)
	}
	i.pull.closes = nil
	for _, target := range targets {
		if target != nil && isIssue(target) && include(&i.pull.closes, target) {
			add(&target.closedBy, i)
		}
	}
}

// closeLinked also closes a pull request that the body names, although it is never listed as linked.
func (by act) closeLinked(merged *issue) {
	if merged.pull.base == defaultBranch {
		by.closeAll(slices.Concat(merged.pull.closes, by.closedByText(merged.repo, merged.author, merged.body)))
	}
}

func (by act) closeAll(targets []*issue) {
	for _, target := range targets {
		if isOpen(target) {
			by.close(target, "")
		}
	}
}
