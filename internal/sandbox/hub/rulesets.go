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

// RulesFor lists the rules that bind actor on ref. A nil actor bypasses none.
func (r *Repository) RulesFor(actor *Account, ref string) []string {
	var rules []string
	branch, isBranch := strings.CutPrefix(ref, gitrepo.BranchPrefix)
	for _, set := range r.Rulesets {
		if isBranch && !actor.Bypasses(set) && set.Covers(branch) {
			rules = append(rules, set.Rules...)
		}
	}
	return rules
}

// BrokenRule names a rule that forbids the update, force pushes aside.
func (r *Repository) BrokenRule(actor *Account, update gitrepo.RefUpdate) string {
	relevant := []string{worldfile.RuleUpdate, worldfile.RulePullRequest, worldfile.RuleChecks}
	switch gitrepo.ZeroSHA {
	case update.Before:
		relevant = []string{worldfile.RuleCreation}
	case update.After:
		relevant = []string{worldfile.RuleDeletion}
	}
	return lists.Find(r.RulesFor(actor, update.Ref), func(rule string) bool { return slices.Contains(relevant, rule) })
}
