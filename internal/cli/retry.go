package cli

import (
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
	"github.com/spf13/cobra"
)

func (a *app) retryCommand() *cobra.Command {
	return a.withFormats(&cobra.Command{
		Use:     "retry ITEM",
		Short:   "Unpark an item, reset its counts and send its failed writes again",
		Long:    "A writer's comment on the item unparks it too.",
		Example: `  gh wake retry 12`,
		RunE: a.steerItem(func(item model.Ref, as model.Name) wake.Command {
			return wake.Retry{Item: item, As: as}
		}),
	})
}
