package cli

import (
	"example.com/gh-wake/wake"
	"github.com/spf13/cobra"
)

func (a *app) stopCommand() *cobra.Command {
	var all bool
	var reason string
	cmd := &cobra.Command{
		Use:   "stop [AGENT]",
		Short: "End the running turns on every machine, and start no more",
		Long: `Holds every agent, or the one named, until gh wake resume. Unlike hold, it also ends the running turns,
within a bridge's next poll. Their claims and workspaces stay, and the items are not blamed.`,
		Example: `  gh wake stop
  gh wake stop ada --reason "wrong branch"`,
		RunE: func(cmd *cobra.Command, args []string) error {
			agent, as, err := a.holdParties(args, all || len(args) == 0)
			if err != nil {
				return err
			}
			return a.steer(cmd.Context(), wake.Stop{Agent: agent, Reason: reason, As: as})
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "stop every agent, as with none named")
	cmd.Flags().StringVar(&reason, "reason", "", "why; everyone who can read the repository sees this `text`")
	return a.withFormats(cmd)
}
