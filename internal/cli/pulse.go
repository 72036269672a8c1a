package cli

import (
	"errors"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
	"github.com/spf13/cobra"
)

func (a *app) pulseCommand() *cobra.Command {
	var force bool
	cmd := &cobra.Command{
		Use:   "pulse AGENT",
		Short: "Wake one agent now",
		Long: "The agent must be idle and ready and have work, as for any pulse. " +
			"If it is not idle or ready, this exits with 1 and the reason.",
		Example: `  gh wake pulse ada
  gh wake pulse ada --force`,
		RunE: func(cmd *cobra.Command, args []string) error {
			agent, nameErr := model.ParseName(args[0])
			as, err := a.declared()
			if err = errors.Join(nameErr, err); err != nil {
				return err
			}
			return a.steer(cmd.Context(), wake.Nudge{Agent: agent, Force: force, As: as})
		},
	}
	cmd.Flags().BoolVar(&force, "force", false, "skip holds, and nothing else")
	return a.withFormats(cmd)
}
