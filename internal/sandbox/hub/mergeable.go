package hub

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"example.com/gh-wake/internal/sandbox/lists"
	"example.com/gh-wake/internal/sandbox/worldfile"
)

type mergePair struct{ base, head string }

// Comparison is what git says of a base and a head. Each part is worked out once, when it is first needed.
type Comparison struct {
	Commits   func() ([]string, error) // that only the head has, oldest first
	Stat      func() map[string]int
	conflicts func() (bool, error)
	behind    func() bool
}

func (p *Pull) Compared() *Comparison {
	git, pair := p.Repo.Git, mergePair{p.BaseSHA, p.HeadSHA}
	if p.Repo.compared[pair] == nil {
		p.Repo.compared[pair] = &Comparison{
			Commits: sync.OnceValues(func() ([]string, error) {
				out, err := git.Output("rev-list", "--reverse", pair.base+".."+pair.head)
				return strings.Fields(out), err
			}),
			Stat: sync.OnceValue(func() map[string]int { return git.DiffStat(pair.base, pair.head) }),
			conflicts: sync.OnceValues(func() (bool, error) {
				tree, err := git.MergeTree(pair.base, pair.head)
				return tree == "", err
			}),
			behind: sync.OnceValue(func() bool { return !git.IsAncestor(pair.base, pair.head) }),
		}
	}
	return p.Repo.compared[pair]
}

// MergeRules is what all rulesets of a branch ask of a merge.
type MergeRules struct {
	rules, Checks, methods []string
	approvals              int
	UpToDate               bool
}

// Approvals is how many they require.
func (r MergeRules) Approvals() int { return r.approvals }

// MergeRules sums up those that bind an actor. A nil actor bypasses none.
func (r *Repository) MergeRules(actor *Account, branch string) MergeRules {
	return sumUp(lists.Filter(r.Rulesets, func(set worldfile.Ruleset) bool {
		return set.Covers(branch) && !actor.Bypasses(set)
	}))
}

// ClassicRules sums up a branch's classic protection, if it has any.
func (r *Repository) ClassicRules(branch string) (rules MergeRules, protected bool) {
	sets := lists.Filter(r.Rulesets, func(set worldfile.Ruleset) bool { return set.Covers(branch) && set.Classic })
	return sumUp(sets), len(sets) > 0
}

func sumUp(sets []worldfile.Ruleset) MergeRules {
	sum := MergeRules{methods: worldfile.MergeMethods, Checks: []string{}}
	for _, set := range sets {
		sum.rules, sum.Checks = append(sum.rules, set.Rules...), append(sum.Checks, set.RequiredChecks...)
		sum.approvals, sum.UpToDate = max(sum.approvals, set.Approvals), sum.UpToDate || set.UpToDate
		sum.methods = lists.Filter(sum.methods, func(method string) bool {
			return (len(set.MergeMethods) == 0 || slices.Contains(set.MergeMethods, method)) &&
				(method != worldfile.ByMerge || !slices.Contains(set.Rules, worldfile.RuleLinear))
		})
	}
	return sum
}

func (m MergeRules) Has(rule string) bool { return slices.Contains(m.rules, rule) }

const (
	MergeableYes     = "MERGEABLE"
	MergeableNo      = "CONFLICTING"
	MergeableUnknown = "UNKNOWN"
)

func (p *Pull) mergeable() string {
	if !IsOpen(p.Issue) {
		return MergeableUnknown
	}
	switch conflicts, err := p.Compared().conflicts(); {
	case err != nil:
		return MergeableUnknown
	case conflicts || p.conflictingSHA == p.HeadSHA:
		return MergeableNo
	}
	return MergeableYes
}

// Question is one client's asking whether a pull request merges.
type Question struct {
	pull                 *Pull
	baseMoved, headMoved bool
}

// Ask starts a question. The first one after a move only starts the test merge.
func (p *Pull) Ask() Question {
	q := Question{p, p.baseMoved, p.headMoved}
	p.baseMoved, p.headMoved = false, false
	return q
}

func (q Question) Mergeable() string {
	if q.baseMoved {
		return MergeableUnknown
	}
	return q.pull.mergeable()
}

// Status is the same for those who may bypass the rules, and passes over a draft.
func (q Question) Status() string {
	p := q.pull
	switch mergeable, rules := q.Mergeable(), p.Repo.MergeRules(nil, p.Base); {
	case mergeable == MergeableUnknown || q.headMoved:
		return "UNKNOWN"
	case mergeable == MergeableNo:
		return "DIRTY"
	case p.isBehind(rules):
		return "BEHIND"
	case p.violation(rules) != "":
		return "BLOCKED"
	case !lists.IsOneOf(RollupState(Latest(p.Repo.Checks[p.HeadSHA])), "", "SUCCESS"):
		return "UNSTABLE"
	}
	return "CLEAN"
}

// isBehind is false under a merge queue, which tests on the newest base itself.
func (p *Pull) isBehind(rules MergeRules) bool {
	return rules.UpToDate && !rules.Has(worldfile.RuleQueue) && p.Compared().behind()
}

// violation words a rule that keeps it from merging, and from the merge queue too.
func (p *Pull) violation(rules MergeRules) string {
	check, failed := p.Repo.unmetCheck(p.HeadSHA, rules.Checks)
	switch decision := p.decision(rules); {
	case rules.Has(worldfile.RuleUpdate):
		return worldfile.RuleViolations[worldfile.RuleUpdate]
	case decision == "CHANGES_REQUESTED":
		return "1 review requesting changes by reviewers with write access."
	case decision == "REVIEW_REQUIRED":
		return fmt.Sprintf("At least %d approving review is required by reviewers with write access.", rules.approvals)
	case failed:
		return fmt.Sprintf("Required status check %q is failing.", check)
	case check != "":
		return fmt.Sprintf("Required status check %q is expected.", check)
	case p.isBehind(rules):
		return "The head branch is not up to date with the base branch."
	}
	return ""
}

// ReviewDecision is empty where no review is required.
func (p *Pull) ReviewDecision() string { return p.decision(p.Repo.MergeRules(nil, p.Base)) }

func (p *Pull) decision(rules MergeRules) string {
	count := func(state string) int {
		return lists.Count(p.Opinions(true), func(r *Review) bool { return r.State == state && r.Author != p.Author })
	}
	switch {
	case !rules.Has(worldfile.RulePullRequest):
	case count("CHANGES_REQUESTED") > 0:
		return "CHANGES_REQUESTED"
	case count("APPROVED") < rules.approvals:
		return "REVIEW_REQUIRED"
	case rules.approvals > 0:
		return "APPROVED"
	}
	return ""
}
