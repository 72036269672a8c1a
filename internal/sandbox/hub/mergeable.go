package hub

import (
	"fmt"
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
				return git.Words("rev-list", "--reverse", pair.base+".."+pair.head)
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

// Mergeability is what one read learns of whether a pull request merges.
type Mergeability struct {
	pull                 *Pull
	baseMoved, headMoved bool
}

// ReadMergeability is one such read. The first after a move only starts GitHub's test merge, and learns nothing.
func (p *Pull) ReadMergeability() Mergeability {
	t := Mergeability{p, p.baseMoved, p.headMoved}
	p.baseMoved, p.headMoved = false, false
	return t
}

func (t Mergeability) Mergeable() string {
	if t.baseMoved {
		return MergeableUnknown
	}
	return t.pull.mergeable()
}

// Status is the same for those who may bypass the rules, and passes over a draft.
func (t Mergeability) Status() string {
	p := t.pull
	switch mergeable, rules := t.Mergeable(), p.Repo.BranchRules(p.Base); {
	case mergeable == MergeableUnknown || t.headMoved:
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
func (p *Pull) isBehind(rules worldfile.Ruleset) bool {
	return rules.UpToDate && !rules.Has(worldfile.RuleQueue) && p.Compared().behind()
}

// violation describes a rule that keeps it from merging, and from the merge queue too.
func (p *Pull) violation(rules worldfile.Ruleset) string {
	check, failed := p.Repo.unmetCheck(p.HeadSHA, rules.RequiredChecks)
	switch decision := p.decision(rules); {
	case rules.Has(worldfile.RuleUpdate):
		return worldfile.RuleViolations[worldfile.RuleUpdate]
	case decision == "CHANGES_REQUESTED":
		return "1 review requesting changes by reviewers with write access."
	case decision == "REVIEW_REQUIRED":
		return fmt.Sprintf("At least %d approving review is required by reviewers with write access.", rules.Approvals)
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
func (p *Pull) ReviewDecision() string { return p.decision(p.Repo.BranchRules(p.Base)) }

func (p *Pull) decision(rules worldfile.Ruleset) string {
	count := func(state string) int {
		return lists.Count(p.Opinions(true), func(r *Review) bool { return r.State == state && r.Author != p.Author })
	}
	switch {
	case !rules.Has(worldfile.RulePullRequest):
	case count("CHANGES_REQUESTED") > 0:
		return "CHANGES_REQUESTED"
	case count("APPROVED") < rules.Approvals:
		return "REVIEW_REQUIRED"
	case rules.Approvals > 0:
		return "APPROVED"
	}
	return ""
}
