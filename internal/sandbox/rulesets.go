package sandbox

import (
	"path"
	"slices"
	"strings"
)

const (
	ruleCreation    = "creation"
	ruleUpdate      = "update"
	ruleDeletion    = "deletion"
	ruleNoForce     = "non_fast_forward"
	rulePullRequest = "pull_request"
)

var ruleViolations = map[string]string{
	ruleCreation:    "Cannot create ref due to creations being restricted.",
	ruleUpdate:      "Cannot update this protected ref.",
	ruleDeletion:    "Cannot delete this branch",
	ruleNoForce:     "Cannot force-push to this branch",
	rulePullRequest: "Changes must be made through a pull request.",
}

func (set Ruleset) covers(branch string) bool {
	return len(set.Branches) == 0 || slices.ContainsFunc(set.Branches, func(pattern string) bool {
		matched, _ := path.Match(pattern, branch)
		return matched || pattern == "~ALL" || pattern == "~DEFAULT_BRANCH" && branch == defaultBranch
	})
}

func (set Ruleset) bypassedBy(actor *account) bool {
	return actor != nil && slices.Contains(convert(set.Bypass, accountKey), accountKey(actor.login))
}

// rulesFor lists the rules that bind actor on ref. A nil actor bypasses none.
func (r *repository) rulesFor(actor *account, ref string) []string {
	var rules []string
	branch, isBranch := strings.CutPrefix(ref, branchPrefix)
	for _, set := range r.rulesets {
		if isBranch && !set.bypassedBy(actor) && set.covers(branch) {
			rules = append(rules, set.Rules...)
		}
	}
	return rules
}

// brokenRule names a rule that forbids the update, force pushes aside.
func (r *repository) brokenRule(actor *account, update refUpdate) string {
	relevant := []string{ruleUpdate, rulePullRequest}
	switch zeroSHA {
	case update.before:
		relevant = []string{ruleCreation}
	case update.after:
		relevant = []string{ruleDeletion}
	}
	return find(r.rulesFor(actor, update.ref), func(rule string) bool { return slices.Contains(relevant, rule) })
}
