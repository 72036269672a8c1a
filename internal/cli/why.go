package cli

import (
	"context"
	"errors"

	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake"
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
		RunE: func(cmd *cobra.Command, args []string) error { return a.why(cmd.Context(), args[0]) },
	})
}

func (a *app) why(ctx context.Context, subject string) error {
	e, err := a.engine()
	if err != nil {
		return err
	}
	query, err := wake.ParseWhy(subject, e.Site.Repo)
	if err == nil {
		query.Tick, err = a.ownTick()
	}
	if err != nil {
		return err
	}
	result, err := a.preview(ctx, query)
	if err != nil {
		return err
	}
	return errors.Join(append(result.Problems, a.print(view.WhyJSON(result.Why), func() error { return a.screen.Why(result.Why) }))...)
}
