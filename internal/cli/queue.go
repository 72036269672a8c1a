package cli

import (
	"example.com/gh-wake/internal/verbs"
	"github.com/spf13/cobra"
)

func (a *app) queueCommand() *cobra.Command {
	var queue verbs.Queue
	cmd := &cobra.Command{
		Use:   "queue [AGENT]",
		Short: "List work in pickup order",
		Long:  "Lists an agent's pickup queue or, with no agent, the backlog that anyone could pick up.",
		Example: `  gh wake queue
  gh wake queue ada --all`,
		RunE: runVerb(a, &queue, &queue.Agent),
	}
	cmd.Flags().BoolVar(&queue.All, "all", false, "list every entry, not the first 30")
	return a.withFormats(cmd)
}
