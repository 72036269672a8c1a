package cli

import (
	"example.com/gh-wake/internal/action"
	"example.com/gh-wake/internal/verbs"
	"example.com/gh-wake/wake/fault"
)

var actionCommand = command{
	Group: verbs.RunAgents, Run: actionOptions{}, NoRepo: true, NoJSON: true,
	Use:   "action",
	Short: "Tick, or run a hosted agent's turn, as the GitHub Action",
	Long: "Reads the Action's inputs from the environment, and writes its outputs and the step summary. " +
		"action.yml calls this.",
	Example: `  GITHUB_REPOSITORY=acme/app INPUT_DRY_RUN=true gh wake action`,
}

type actionOptions struct{}

func (actionOptions) run(a *app) error {
	if err := action.Run(a.Ctx, a.Screen.Out); err != nil {
		return exitStatus(fault.Of(err))
	}
	return nil
}
