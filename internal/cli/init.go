package cli

import (
	"example.com/gh-wake/internal/cli/setup"
	"example.com/gh-wake/internal/verbs"
)

var initCommand = command{
	Group: verbs.SetUp, Run: initOptions{}, NoJSON: true,
	Use:   "init",
	Short: "Set a repository up",
	Long: `Finds the backlog, writes .github/wake.yml and an hourly workflow at the top of the checkout,
and shows the queue that they give. On a terminal it asks; elsewhere it takes the likeliest answers.

It proposes the commands that prove a change, for Go, npm, pnpm, yarn, Python, Cargo, Maven, Gradle and
Make, and runs them once, confined, on the default branch.
A workflow needs an extra token to read a Project. The sources milestone and issues need none,
and neither does a bridge.

Where a workflow would run an agent's branch with a secret or a token that can write, init names it
and asks. --yes does not allow that; --ci-secrets allow does.`,
	Example: `  gh wake init
  gh wake init --yes --commit
  gh wake init --project 7 --status Ready
  gh wake init --source issues --bridge-only
  gh wake init --setup 'npm ci' --verify 'npm test'
  gh wake init --hosted`,
}

type initOptions struct {
	setup.Options
	Yes bool `flag:"yes,y" help:"ask nothing, and take the defaults"`
}

func (opts initOptions) run(a *app) error {
	wizard := setup.Wizard{Options: opts.Options, Engine: a.Engine, Screen: a.Screen, Asker: a.asker(opts.Yes)}
	return wizard.Run(a.Ctx)
}
