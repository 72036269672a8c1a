package cli

import (
	"example.com/gh-wake/internal/cli/join"
	"example.com/gh-wake/internal/cli/setup"
	"example.com/gh-wake/internal/harness/catalog"
	"example.com/gh-wake/internal/journal"
	"example.com/gh-wake/internal/verbs"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/model"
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
and asks. --yes does not allow that; --ci-secrets allow does.
It ends with what will happen tonight, the most that this can cost, and what you must still do.`,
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
	wizard := setup.Wizard{
		Options: opts.Options, Engine: a.Engine, Screen: a.Screen, Asker: a.asker(opts.Yes), Machine: a.machineHere(),
	}
	return wizard.Run(a.Ctx)
}

// machineHere says which agents this machine has for the repository, and whether a bridge runs them.
func (a *app) machineHere() setup.Machine {
	e := a.Engine
	here := setup.Machine{Agents: map[model.Name]explain.Harness{}, Served: journal.Of(e).Served()}
	joined, _ := join.Joined(e) // join and the bridge report a broken config
	for _, sub := range joined {
		here.Agents[sub.Agent] = explain.Harness{
			Confined: sub.Confined(), Session: sub.Session, TellsCost: sub.HasWorkspaces() && catalog.Of(sub).TellsCost,
		}
	}
	return here
}
