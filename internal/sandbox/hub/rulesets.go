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
	relevant := []string{worldfile.RuleUpdate, worldfile.RulePullRequest, worldfile.RuleChecks, worldfile.RuleQueue}
	switch gitrepo.ZeroSHA {
	case update.Before:
		relevant = []string{worldfile.RuleCreation}
	case update.After:
		relevant = []string{worldfile.RuleDeletion}
	}
	return lists.Find(r.RulesFor(actor, update.Ref), func(rule string) bool { return slices.Contains(relevant, rule) })
}

// commitFormats are git's placeholders for what each rule looks at.
var commitFormats = map[string]string{
	worldfile.RuleAuthor: "%ae", worldfile.RuleCommitter: "%ce", worldfile.RuleMessage: "%B",
}

// PatternsFor lists the rulesets with a pattern that binds actor on ref.
func (r *Repository) PatternsFor(actor *Account, ref string) []worldfile.Ruleset {
	branch, isBranch := strings.CutPrefix(ref, gitrepo.BranchPrefix)
	return lists.Filter(r.Rulesets, func(set worldfile.Ruleset) bool {
		return isBranch && set.Pattern.Operator != "" && !actor.Bypasses(set) && set.Covers(branch)
	})
}

// BrokenPattern names a rule that a new branch's name or a new commit does not meet. The commits are in incoming.
func (r *Repository) BrokenPattern(actor *Account, update gitrepo.RefUpdate, incoming gitrepo.Repo) string {
	for _, set := range r.PatternsFor(actor, update.Ref) {
		for _, rule := range set.Rules {
			var texts []string
			if format := commitFormats[rule]; format != "" {
				// It fails for a ref that is deleted, which brings no commit.
				out, _ := incoming.Raw("log", "-z", "--format="+format, update.After, "--not", "--all")
				texts = strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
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
