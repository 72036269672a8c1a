package cli

import (
	"context"

	"example.com/gh-wake/internal/cli/setup"
	"github.com/spf13/cobra"
)

type initOptions struct {
	setup.Options
	yes bool
}

func (a *app) initCommand() *cobra.Command {
	var opts initOptions
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Set a repository up",
		Long: `Finds the backlog, writes .github/wake.yml and an hourly workflow at the top of the checkout,
and shows the queue that they give. On a terminal it asks; elsewhere it takes the likeliest answers.

A workflow needs an extra token to read a Project. The sources milestone and issues need none,
and neither does a bridge.

Where a workflow would run an agent's branch with a secret or a token that can write, init names it
and asks. --yes does not allow that; --ci-secrets allow does.`,
		Example: `  gh wake init
  gh wake init --yes --commit
  gh wake init --project 7 --status Ready
  gh wake init --source issues --bridge-only
  gh wake init --hosted`,
		RunE: runWith(a.setUp, &opts),
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.Source, "source", "", "the `kind` of backlog: project, milestone or issues")
	flags.StringVar(&opts.Project, "project", "", "the `board`: auto, a number, a URL or a part of its title")
	flags.StringSliceVar(&opts.Statuses, "status", nil, "the board's `columns` that are ready")
	flags.StringVar(&opts.Release, "milestone", "", "the `title` of the milestone that is the backlog")
	flags.StringVar(&opts.Action, "action", "",
		"where the workflow finds gh-wake, as `OWNER/REPO@REF` (default where it was installed from)")
	flags.BoolVar(&opts.BridgeOnly, "bridge-only", false, "write no workflow")
	flags.BoolVar(&opts.Hosted, "hosted", false, "add an agent that runs in GitHub Actions, with its worker workflow")
	flags.StringSliceVar(&opts.Chains, "chain", nil, "add an example chain by its `name`: sprint or evolve")
	flags.StringVar(&opts.CISecrets, "ci-secrets", "",
		"whether workflows may run agents' branches with secrets: allow or ask")
	flags.BoolVar(&opts.Commit, "commit", false, "commit only these files, and push them to the default branch")
	flags.BoolVar(&opts.Force, "force", false, "replace files that exist")
	flags.BoolVarP(&opts.yes, "yes", "y", false, "ask nothing, and take the defaults")
	return cmd
}

func (a *app) setUp(ctx context.Context, opts initOptions) error {
	e, err := a.engine()
	if err != nil {
		return err
	}
	wizard := setup.Wizard{Options: opts.Options, Engine: e, Screen: a.screen, Busy: a.busy, Asker: a.asker(opts.yes)}
	return wizard.Run(ctx)
}
