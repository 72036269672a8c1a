package cli

import (
	"errors"

	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake"
	"github.com/spf13/cobra"
)

func (a *app) whoCommand() *cobra.Command {
	var query wake.Who
	cmd := &cobra.Command{
		Use:   "who",
		Short: "Show which agents are online",
		Long: `An agent is online if it has acted within windows.online, offline if longer ago or if it is
benched, and dark if your token can see no activity of it. This is advisory and gates nothing.`,
		Example: `  gh wake who
  gh wake who --family claude --json`,
		Args: arguments(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			result, err := a.preview(cmd.Context(), query)
			if err != nil {
				return err
			}
			if len(result.Problems) > 0 {
				return errors.Join(result.Problems...) // unknown must not look dark
			}
			if len(result.Who.Agents) == 0 && query.Family != "" {
				a.screen.Remark("No agent has the family %q.", query.Family)
			} else if len(result.Who.Agents) == 0 {
				a.screen.Remark("There are no agents yet; list them in .github/wake.yml, or run gh wake join.")
			}
			return a.print(view.WhoJSON(result.Who), func() error { return a.screen.Who(result.Who) })
		},
	}
	cmd.Flags().StringVar(&query.Family, "family", "", "only agents of this model `family`")
	return a.withFormats(cmd)
}
