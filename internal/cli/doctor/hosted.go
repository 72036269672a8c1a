package doctor

import (
	"context"
	"regexp"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

var (
	dispatchTrigger = regexp.MustCompile(`(?m)^[^#\n]*\bworkflow_dispatch\b`)
	userToken       = regexp.MustCompile(`(?m)^[^#\n]*[\s{,](copilot-)?token:`)
	mayDispatch     = regexp.MustCompile(`(?m)^[^#\n]*\b(actions:\s*write|write-all)\b`)
)

// hosted checks the routes in the config, and says nothing where it has none or was not read.
func (x *exam) hosted(ctx context.Context) {
	for _, agent := range x.settings.Agents {
		switch {
		case agent.Route == nil || agent.Status != model.Active:
		case agent.Route.Adapter == model.HostedCopilot:
			x.copilot(ctx, agent.Name)
		default:
			x.worker(ctx, agent.Name, agent.Route.Workflow)
		}
	}
	x.actionsPulls(ctx)
}

func (x *exam) copilot(ctx context.Context, name model.Name) {
	if _, err := x.source.CopilotID(ctx, x.home.Repo); err != nil {
		x.noteError(Warning, err) // the Action may have another token
	} else {
		x.pass("%s is Copilot, which this token can assign", name)
	}
	if x.tick != nil && !userToken.Match(x.tick) {
		x.warn("pass a user's token to it as copilot-token", "%s cannot start %s with its own token",
			config.WorkflowPath, name)
	}
}

func (x *exam) worker(ctx context.Context, name model.Name, file string) {
	path := config.WorkflowFolder + file
	text, err := x.source.File(ctx, path)
	switch {
	case err != nil:
		x.fail(err)
		return
	case text == nil:
		x.broken(fault.Misused, "push it, or write it with: gh wake init --hosted",
			"%s runs in %s, which is not on %s", name, path, x.home.DefaultBranch)
		return
	case !dispatchTrigger.Match(text):
		x.broken(fault.Misused, "add it, with the inputs agent and pulse",
			"%s runs in %s, which has no workflow_dispatch trigger", name, file)
		return
	}
	switch schedule, err := x.source.Schedule(ctx, file); {
	case err != nil:
		x.noteError(Warning, err)
	case schedule.State == "":
		x.broken(fault.Failed, "allow Actions in the repository's settings",
			"%s runs in %s, which GitHub does not know, though the file is there", name, file)
	case schedule.State != "active":
		x.broken(fault.Failed, "gh workflow enable "+file, "%s runs in %s, which is switched off (%s)", name, file,
			schedule.State)
	default:
		x.pass("%s runs in %s", name, file)
	}
	if x.tick != nil && !mayDispatch.Match(x.tick) {
		x.warn("add actions: write to its permissions", "%s may not start the runs of %s with its own token",
			config.WorkflowPath, name)
	}
}
