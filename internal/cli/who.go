package cli

import (
	"example.com/gh-wake/internal/verbs"
	"github.com/spf13/cobra"
)

func (a *app) whoCommand() *cobra.Command {
	var query verbs.Who
	cmd := &cobra.Command{
		Use:   "who",
		Short: "Show which agents are online",
		Long: `An agent is online if it has acted within windows.online, offline if longer ago or if it is
benched, and dark if your token can see no activity of it. This is advisory and gates nothing.`,
		Example: `  gh wake who
  gh wake who --family claude --json`,
		RunE: runVerb(a, &query),
	}
	cmd.Flags().StringVar(&query.Family, "family", "", "only agents of this model `family`")
	return a.withFormats(cmd)
}
