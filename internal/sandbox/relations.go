package sandbox

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// No relation here moves an issue's updatedAt: on GitHub none does.

const (
	maxSubIssues    = 100
	maxDependencies = 50
	maxNesting      = 8
)

func (i *issue) setParent(parent *issue) {
	if i.parent != nil {
		i.parent.subIssues = without(i.parent.subIssues, i)
	}
	if i.parent = parent; parent != nil {
		parent.subIssues = append(parent.subIssues, i)
	}
}

func (i *issue) addSubIssue(actor *account, child *issue, replaceParent bool) error {
	if err := i.repo.require(actor, roleTriage); err != nil {
		return err
	}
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

func (i *issue) removeSubIssue(actor *account, child *issue) error {
	if err := i.repo.require(actor, roleTriage); err != nil {
		return err
	}
	if child.parent != i {
		return errNotFound
	}
	child.setParent(nil)
	return nil
}

func (i *issue) blockOn(blocker *issue) {
	if !slices.Contains(i.blockedBy, blocker) {
		i.blockedBy, blocker.blocking = append(i.blockedBy, blocker), append(blocker.blocking, i)
	}
}

func (i *issue) addBlocker(actor *account, blocker *issue) error {
	if err := i.repo.require(actor, roleTriage); err != nil {
		return err
	}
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

func (i *issue) removeBlocker(actor *account, blocker *issue) error {
	if err := i.repo.require(actor, roleTriage); err != nil {
		return err
	}
	if !slices.Contains(i.blockedBy, blocker) {
		return errNotFound
	}
	i.blockedBy, blocker.blocking = without(i.blockedBy, blocker), without(blocker.blocking, i)
	return nil
}

type subIssuesSummary struct {
	Total            int `json:"total"`
	Completed        int `json:"completed"`
	PercentCompleted int `json:"percent_completed"`
}

func (i *issue) subIssuesSummary() subIssuesSummary {
	total := len(i.subIssues)
	completed := total - len(filter(i.subIssues, isOpen))
	return subIssuesSummary{total, completed, 100 * completed / max(1, total)}
}

type dependenciesSummary struct {
	BlockedBy      int `json:"blocked_by"`
	Blocking       int `json:"blocking"`
	TotalBlockedBy int `json:"total_blocked_by"`
	TotalBlocking  int `json:"total_blocking"`
}

func (i *issue) dependenciesSummary() dependenciesSummary {
	return dependenciesSummary{
		len(filter(i.blockedBy, isOpen)), len(filter(i.blocking, isOpen)), len(i.blockedBy), len(i.blocking),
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
		name := cmp.Or(ref.Repo, r.fullName())
		other := find(h.repos, func(r *repository) bool { return strings.EqualFold(r.fullName(), name) })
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
		old.closedBy = without(old.closedBy, i)
	}
	i.pull.closes = nil
	for _, target := range targets {
		if target != nil && isIssue(target) && !slices.Contains(i.pull.closes, target) {
			i.pull.closes, target.closedBy = append(i.pull.closes, target), append(target.closedBy, i)
		}
	}
}

// closeLinked also closes a pull request that the body names, although it is never listed as linked.
func (h *hub) closeLinked(by act, merged *issue) {
	if merged.pull.base == defaultBranch {
		h.closeAll(by, slices.Concat(merged.pull.closes, h.closedByText(merged.repo, merged.author, merged.body)))
	}
}

func (h *hub) closeAll(by act, targets []*issue) {
	for _, target := range targets {
		if isOpen(target) {
			h.close(by, target, "")
		}
	}
}
