package doctor

import (
	"context"
	"slices"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/statebranch"
	"example.com/gh-wake/wake/fault"
)

func (x *exam) stateBranch(ctx context.Context) {
	branch := x.settings.StateBranch
	result, err := x.dryRun.Preview(ctx)
	if err != nil {
		x.fail(err)
		return
	}
	x.state, x.branchExists = &result.State, result.Head != ""
	for _, warning := range result.Warnings {
		x.warn("run gh wake tick, and see what waits for you in gh wake status", "%s", warning)
	}
	switch {
	case x.branchExists:
		x.pass("%s is readable", branch)
	case len(result.Warnings) == 0:
		x.pass("%s does not exist yet; the first write makes it", branch)
	}
	if called := x.engine.Site.Repo; !called.Is(x.home.Repo) {
		x.warn("nothing, unless another repository is to get the old name; before that, leave and join again with -R "+
			string(x.home.Repo), "%s is now called %s, and is reached by GitHub's redirect", called, x.home.Repo)
	}
}

// The rules that refuse an ordinary push of an unsigned commit.
var forbidsPushes = []string{
	"update", "pull_request", "required_signatures", "required_status_checks", "required_deployments", "merge_queue",
	"workflows", "code_scanning",
}

func (x *exam) rulesets(ctx context.Context) {
	branch := x.settings.StateBranch
	rules, err := x.source.Rules(ctx, branch)
	if err != nil {
		x.noteError(Warning, err)
		return
	}
	cure := "exclude " + branch + " from that ruleset, add each account that runs gh-wake to its bypass list, " +
		"or name another branch under state-branch in " + config.RepoPath
	before := len(x.report.Findings)
	judged := map[string]string{
		"branch_name_pattern": branch, "commit_message_pattern": statebranch.PlainSubject,
		"commit_author_email_pattern": statebranch.Email, "committer_email_pattern": statebranch.Email,
	}
	for _, rule := range rules {
		text, hasPattern := judged[rule.Type]
		forbids := slices.Contains(forbidsPushes, rule.Type) || rule.Type == "creation" && !x.branchExists ||
			hasPattern && rule.Pattern.Refuses(text)
		switch {
		case forbids && rule.Bypassed:
			x.warn(cure, "%s bypasses the rule %s of %q on %s, but the workflow and other accounts may not",
				x.home.Viewer, rule.Type, rule.Ruleset, branch)
		case forbids:
			x.broken(fault.Denied, cure, "the rule %s of %q refuses pushes to %s", rule.Type, rule.Ruleset, branch)
		case rule.Type == "non_fast_forward" && !rule.Bypassed:
			x.warn(cure, "%q forbids force pushes, so the history of %s is never compacted", rule.Ruleset, branch)
		}
	}
	if protected, err := x.source.Protected(ctx, branch); err != nil {
		x.noteError(Warning, err)
	} else if protected {
		x.warn("narrow its pattern under Settings > Branches, or name another branch under state-branch in "+
			config.RepoPath, "a branch protection rule covers %s, and may refuse the pushes of all but admins", branch)
	}
	if len(x.report.Findings) == before {
		x.pass("none is in the way of %s", branch)
	}
}
