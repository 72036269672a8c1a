package cli

import (
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake"
	"github.com/spf13/cobra"
)

func (a *app) statusCommand() *cobra.Command {
	return a.withFormats(&cobra.Command{
		Use:   "status",
		Short: "Show parked items, agents, claims and accounts",
		Long:  "Shows what the state branch says, as of the last tick.",
		Example: `  gh wake status
  gh wake status --jq '.claims[].item'`,
		Args: arguments(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			result, err := a.preview(cmd.Context(), wake.Status{})
			if err != nil {
				return err
			}
			if len(result.Status.Agents) == 0 {
				a.screen.Remark("There are no agents yet; list them in .github/wake.yml, or run gh wake join.")
			}
			return a.print(view.StatusJSON(result.Status), func() error { return a.screen.Status(result.Status) })
		},
	})
}
