package doctor

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/workflow"
)

// proof says what shows that an agent's change works.
func (x *exam) proof(ctx context.Context) {
	const cure = "name the commands that test a change under verify: in " + config.RepoPath +
		"; gh wake init proposes them"
	out, _ := x.engine.Git("").Run(ctx, nil, "version") // the check of the state branch tells of a missing git
	var major, minor int
	if _, err := fmt.Sscanf(string(out), "git version %d.%d", &major, &minor); err == nil && major*1000+minor < 2038 {
		x.broken(fault.Failed, "install git 2.38 or later",
			"git %d.%d cannot merge without a checkout, so nothing is proven or landed on this machine", major, minor)
		return
	}
	if len(x.settings.Verify) > 0 {
		x.pass("each change is proven by: %s", strings.Join(x.settings.Verify, ", then "))
		return
	}
	base := cmp.Or(x.settings.Base, x.home.DefaultBranch)
	workflows, _ := x.engine.Workflows(ctx, x.home.Repo) // the check of ci-secrets tells of a failure
	switch health, err := x.source.Health(ctx, x.home.Repo, base); {
	case workflow.AnyRuns(workflows, base) || len(health.Checks) > 0:
		x.pass("your CI proves each change; with verify: in the config, gh-wake would also prove them together")
	case err != nil:
		x.fail(err)
	default:
		x.warn(cure, "there is no proof at all: the config has no verify, and no check runs on a pull request")
	}
}
