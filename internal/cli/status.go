package cli

import (
	"example.com/gh-wake/internal/verbs"
	"github.com/spf13/cobra"
)

func (a *app) statusCommand() *cobra.Command {
	return a.withFormats(&cobra.Command{
		Use:   "status",
		Short: "Show what waits for a person, then agents, claims and accounts",
		Long: "Claims and parked items are those of the last commit. " +
			"Each agent's reason is the one that a tick would give now.",
		Example: `  gh wake status
  gh wake status --jq '.waiting[].cure'`,
		RunE: runVerb(a, &verbs.Status{}),
	})
}
