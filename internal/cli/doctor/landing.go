package doctor

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/signals"
)

var (
	tokenInput = regexp.MustCompile(`(?m)^\s*token:[^#\n]*`)
	ownToken   = regexp.MustCompile(`(?i)\bgithub[._]token\b`)
)

// landing finds tonight what would keep a proven pull request from merging in the morning.
func (x *exam) landing(ctx context.Context) {
	base, before := cmp.Or(x.settings.Base, x.home.DefaultBranch), len(x.report.Findings)
	demands, err := x.source.Demands(ctx, base)
	if err != nil {
		x.noteError(Warning, err)
		return
	}
	var agents []signals.AgentStatus
	if result, err := x.dryRun.Preview(ctx, wake.Status{}); err == nil { // or else the check called state has said so
		agents = wake.ReportOf[*explain.StatusReport](result.Plan).Agents
	}
	switch {
	case demands.Forbidden != "":
		x.warn("take that rule off, or merge by hand", "the rule %q lets nothing merge into %s but by a bypass, "+
			"which gh-wake never uses", demands.Forbidden, base)
	case demands.Method == "" && !demands.Queue:
		x.warn("allow one under Settings > General > Pull Requests that the rules allow, or use a token that can push",
			"no method of merging into %s is allowed, as far as this token can see", base)
	}
	if demands.Queue && slices.Contains(demands.Checks, model.ProofContext) {
		x.warn("take it out of the required checks", "%s has a merge queue and requires %s, which nothing sets on the "+
			"queue's commits, so nothing leaves the queue", base, model.ProofContext)
	}
	if demands.Approvals > 0 {
		x.approvers(ctx, base, demands.Approvals, agents)
	}
	bridged := slices.ContainsFunc(agents, func(a signals.AgentStatus) bool { return len(a.Routes) > 0 })
	if x.settings.Land != model.LandOff && x.tick != nil && !bridged && !passesToken(x.tick) {
		x.warn("give the Action an App's token as its input token, or join an agent and run gh wake bridge",
			"%s says land: %s, but only a workflow's own token ticks, and that never merges",
			config.RepoPath, x.settings.Land)
	}
	if len(x.report.Findings) == before {
		how := "the method " + string(demands.Method)
		if demands.Queue {
			how = "its merge queue"
		}
		x.pass("pull requests land on %s by %s", base, how)
	}
}

func passesToken(workflow []byte) bool {
	return slices.ContainsFunc(tokenInput.FindAll(workflow, -1), func(input []byte) bool {
		return !ownToken.Match(input)
	})
}

// approvers counts who could approve. A bridge opens pull requests under a writer's login, who then cannot.
func (x *exam) approvers(ctx context.Context, base string, required int, agents []signals.AgentStatus) {
	writers, err := x.source.Writers(ctx, required+1)
	if err != nil {
		x.noteError(Warning, err)
		return
	}
	others, why := len(writers), ""
	if !x.home.Viewer.IsBot() && (len(agents) == 0 || slices.ContainsFunc(agents, func(a signals.AgentStatus) bool {
		return a.Route == nil && !a.Login.IsBot()
	})) {
		others, why = others-1, ", and GitHub lets nobody approve a pull request that was opened under their own login"
	}
	if others < required {
		x.broken(fault.Failed, "require fewer approvals, add a writer, or run the agents under a login of their own",
			"the rules of %s require %s, but only %s can write%s", base, prose.Plural(required, "approval"),
			strings.Join(list.Map(writers, func(l model.Login) string { return string(l) }), " and "), why)
	}
}
