package doctor

import (
	"context"
	"slices"
	"strings"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/model"
)

// team compares the config with the agents that exist, and says nothing where they agree.
func (x *exam) team(ctx context.Context) {
	result, err := x.dryRun.Preview(ctx, wake.Status{})
	if err != nil {
		return // the check called state has said so
	}
	var names []string
	families := map[string]bool{}
	for _, agent := range wake.ReportOf[*explain.StatusReport](result.Plan).Agents {
		names = append(names, string(agent.Name), strings.ToLower(string(agent.Login)))
		if agent.Family != "" {
			families[strings.ToLower(agent.Family)] = true
		}
	}
	for _, name := range x.settings.Targets.Names {
		if !slices.Contains(names, string(name)) {
			x.warn("mend the name, or run: "+joinLine(name), "targets in %s names %s, which is no agent",
				config.RepoPath, name)
		}
	}
	if x.settings.Reviews == model.ReviewsCrossFamily && len(families) < 2 {
		x.warn("give the agents a family, in "+config.RepoPath+" or with gh wake join --family",
			"reviews: cross-family takes agents of two model families, and there are %d", len(families))
	}
}
