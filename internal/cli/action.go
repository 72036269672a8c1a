package cli

import (
	"example.com/gh-wake/internal/action"
	"example.com/gh-wake/wake/fault"
	"github.com/spf13/cobra"
)

func (a *app) actionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "action",
		Short: "Tick, or run a hosted agent's turn, as the GitHub Action",
		Long: "Reads the Action's inputs from the environment, and writes its outputs and the step summary. " +
			"action.yml calls this.",
		Example: `  GITHUB_REPOSITORY=acme/app INPUT_DRY_RUN=true gh wake action`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := action.Run(cmd.Context(), a.screen.Out); err != nil {
				return exitStatus(fault.Of(err))
			}
			return nil
		},
	}
}
