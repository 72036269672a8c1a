package cli

import (
	"context"
	"errors"

	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake"
	"github.com/spf13/cobra"
)

const queueLimit = 30

func (a *app) queueCommand() *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:   "queue [AGENT]",
		Short: "List work in pickup order",
		Long:  "Lists an agent's pickup queue or, with no agent, the backlog that anyone could pick up.",
		Example: `  gh wake queue
  gh wake queue ada --all`,
		Args: arguments("[AGENT]"),
		RunE: func(cmd *cobra.Command, args []string) error { return a.queue(cmd.Context(), args, all) },
	}
	cmd.Flags().BoolVar(&all, "all", false, "list every entry, not the first 30")
	return a.withFormats(cmd)
}

func (a *app) queue(ctx context.Context, args []string, all bool) error {
	agent, err := optionalName(args)
	if err != nil {
		return err
	}
	query := wake.Queue{Agent: agent, Limit: queueLimit}
	if all {
		query.Limit = 0
	}
	result, err := a.preview(ctx, query)
	if err != nil {
		return err
	}
	report := result.Queue
	if len(result.Problems) > 0 && len(report.Entries) == 0 {
		return errors.Join(result.Problems...) // unknown must not look empty
	}
	err = a.print(view.QueueJSON(report), func() error { return a.screen.Queue(report) })
	if report.Remark != "" {
		a.screen.Remark("The backlog is withheld: %s", report.Remark)
	}
	if len(report.Entries) == query.Limit && !all && !a.format.wanted() {
		a.screen.Remark("These are the first %d; for the rest, pass --all.", queueLimit)
	}
	return errors.Join(append(result.Problems, err)...)
}
