package cli

import (
	"errors"

	"example.com/gh-wake/wake"
	"github.com/spf13/cobra"
)

func (a *app) retryCommand() *cobra.Command {
	return a.withFormats(&cobra.Command{
		Use:     "retry ITEM",
		Short:   "Unpark an item, reset its counts and send its failed writes again",
		Long:    "A writer's comment on the item unparks it too.",
		Example: `  gh wake retry 12`,
		Args:    arguments("ITEM"),
		RunE: func(cmd *cobra.Command, args []string) error {
			as, nameErr := a.declared()
			item, err := a.item(args[0])
			if err = errors.Join(nameErr, err); err != nil {
				return err
			}
			return a.steer(cmd.Context(), wake.Retry{Item: item, As: as})
		},
	})
}
