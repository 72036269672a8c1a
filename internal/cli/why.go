package cli

import (
	"example.com/gh-wake/internal/verbs"
	"github.com/spf13/cobra"
)

func (a *app) whyCommand() *cobra.Command {
	return a.withFormats(&cobra.Command{
		Use:   "why {AGENT | ITEM}",
		Short: "Explain the verdict on an agent or an item",
		Long:  "Gives the verdict that a tick would give now, its evidence, and when it will change.",
		Example: `  gh wake why ada
  gh wake why 12`,
		Args: arguments("AGENT or ITEM"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.verb(cmd.Context(), verbs.Why{Subject: verbs.Subject(args[0])})
		},
	})
}
