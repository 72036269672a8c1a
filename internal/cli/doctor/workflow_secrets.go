package doctor

import (
	"context"
	"slices"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/workflow"
)

// ciSecrets looks at what CI would give an agent's branch.
func (x *exam) ciSecrets(ctx context.Context) {
	workflows, err := x.engine.Workflows(ctx, x.home.Repo)
	switch exposures := workflow.ExposuresOf(workflows, "", x.settings.Base); {
	case err != nil && x.settings.CISecrets:
		x.noteError(Warning, err)
	case err != nil:
		x.fail(err)
	case len(exposures) == 0 && x.unseenByActions(workflows):
	case len(exposures) == 0:
		x.pass("no workflow would run an agent's branch with a secret or a token that can write")
	case x.settings.CISecrets:
		x.pass("%s, as ci-secrets allows", exposures)
	default:
		for _, exposure := range exposures {
			x.broken(fault.Misused, exposures.Cure(), "no turn that builds starts, as %s", exposure)
		}
	}
}

// unseenByActions warns where hosted agents depend on default permissions, which a workflow's token cannot read.
func (x *exam) unseenByActions(workflows model.Workflows) bool {
	workflows.DefaultToken = model.TokenUnknown
	exposures := workflow.ExposuresOf(workflows, "", x.settings.Base)
	if len(exposures) == 0 || x.settings.CISecrets || !x.hasWorker() {
		return false
	}
	x.warn(exposures.Cure(), "a tick in Actions starts no turn that builds, as %s", exposures)
	return true
}

func (x *exam) hasWorker() bool {
	return slices.ContainsFunc(x.settings.Agents, func(agent model.Agent) bool {
		return agent.Status == model.Active && agent.Route != nil && agent.Route.Adapter == model.HostedWorkflow
	})
}

// actionsPulls checks that Actions may open pull requests. If not, a worker's turn is paid for and opens none.
func (x *exam) actionsPulls(ctx context.Context) {
	if !x.hasWorker() {
		return
	}
	switch settings, known, err := x.source.TokenSettings(ctx, x.home.Repo); {
	case err != nil:
		x.noteError(Warning, err)
	case known && !settings.OpenPulls:
		x.warn("switch on Settings > Actions > General > Allow GitHub Actions to create and approve pull requests, "+
			"or give the worker another token",
			"a workflow's own token may not open pull requests here, and hosted agents need that")
	}
}
