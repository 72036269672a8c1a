package hub

import (
	"slices"
	"strings"

	"example.com/gh-wake/internal/sandbox/gitrepo"
	"example.com/gh-wake/internal/sandbox/lists"
	"example.com/gh-wake/internal/sandbox/worldfile"
)

func (a *Account) Bypasses(set worldfile.Ruleset) bool {
	return a != nil && slices.Contains(lists.Map(set.Bypass, worldfile.AccountKey), worldfile.AccountKey(a.Login))
}

// rulesetsFor lists those that bind actor on ref. A nil actor bypasses none.
func (r *Repository) rulesetsFor(actor *Account, ref string) []worldfile.Ruleset {
	branch, isBranch := strings.CutPrefix(ref, gitrepo.BranchPrefix)
	return lists.Filter(r.Rulesets, func(set worldfile.Ruleset) bool {
		return isBranch && set.Covers(branch) && !actor.Bypasses(set)
	})
}

// RulesFor sums up the rulesets that bind actor on ref.
func (r *Repository) RulesFor(actor *Account, ref string) worldfile.Ruleset {
	return sumUp(r.rulesetsFor(actor, ref))
}

// BranchRules sums up all rulesets of a branch, whoever may bypass them.
func (r *Repository) BranchRules(branch string) worldfile.Ruleset {
	return r.RulesFor(nil, gitrepo.BranchRef(branch))
}

// ClassicRules sums up a branch's classic protection. Without any, it has no rules.
func (r *Repository) ClassicRules(branch string) worldfile.Ruleset {
	return sumUp(lists.Filter(r.Rulesets, func(set worldfile.Ruleset) bool {
		return set.Classic && set.Covers(branch)
	}))
}

// sumUp makes one ruleset that asks as much of a merge as all of them do.
func sumUp(sets []worldfile.Ruleset) worldfile.Ruleset {
	sum := worldfile.Ruleset{MergeMethods: worldfile.MergeMethods, RequiredChecks: []string{}}
	for _, set := range sets {
		sum.Rules = append(sum.Rules, set.Rules...)
		sum.RequiredChecks = append(sum.RequiredChecks, set.RequiredChecks...)
		sum.Approvals, sum.UpToDate = max(sum.Approvals, set.Approvals), sum.UpToDate || set.UpToDate
		sum.MergeMethods = lists.Filter(sum.MergeMethods, func(method string) bool {
			return slices.Contains(worldfile.MethodsOrAll(set.MergeMethods), method) &&
				(method != worldfile.ByMerge || !set.Has(worldfile.RuleLinear))
		})
	}
	return sum
}

const violationsFound = "Repository rule violations found\n\n%s"

// refuseRef is how an API refuses to move a ref against a rule. It is nil for the empty rule.
func refuseRef(rule string) error {
	if rule == "" {
		return nil
	}
	return Unprocessable(violationsFound, worldfile.RuleViolations[rule])
}

// BrokenRule names a rule that forbids the update, force pushes aside.
func (r *Repository) BrokenRule(actor *Account, update gitrepo.RefUpdate) string {
	relevant := []string{worldfile.RuleUpdate, worldfile.RulePullRequest, worldfile.RuleChecks, worldfile.RuleQueue}
	switch gitrepo.ZeroSHA {
	case update.Before:
		relevant = []string{worldfile.RuleCreation}
	case update.After:
		relevant = []string{worldfile.RuleDeletion}
	}
	binding := r.RulesFor(actor, update.Ref).Rules
	return lists.Find(binding, func(rule string) bool { return slices.Contains(relevant, rule) })
}

// commitFormats are git's placeholders for what each rule looks at.
var commitFormats = map[string]string{
	worldfile.RuleAuthor: "%ae", worldfile.RuleCommitter: "%ce", worldfile.RuleMessage: "%B",
}

// PatternsFor lists the rulesets with a pattern that binds actor on ref.
func (r *Repository) PatternsFor(actor *Account, ref string) []worldfile.Ruleset {
	return lists.Filter(r.rulesetsFor(actor, ref), func(set worldfile.Ruleset) bool {
		return set.Pattern.Operator != ""
	})
}

// BrokenPattern names a rule that a new branch's name or a new commit does not meet. The commits are in incoming.
func (r *Repository) BrokenPattern(actor *Account, update gitrepo.RefUpdate, incoming gitrepo.Repo) string {
	for _, set := range r.PatternsFor(actor, update.Ref) {
		for _, rule := range set.Rules {
			var texts []string
			if format := commitFormats[rule]; format != "" {
				// It fails for a ref that is deleted, which brings no commit.
				texts, _ = incoming.Log(format, update.After, "--not", "--all")
			} else if rule == worldfile.RuleBranchName && update.Before == gitrepo.ZeroSHA {
				texts = []string{strings.TrimPrefix(update.Ref, gitrepo.BranchPrefix)}
			}
			if slices.ContainsFunc(texts, func(text string) bool { return !set.Pattern.Admits(text) }) {
				return rule
			}
		}
	}
	return ""
}
