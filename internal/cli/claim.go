package cli

import (
	"example.com/gh-wake/internal/verbs"
	"github.com/spf13/cobra"
)

func (a *app) claimCommand() *cobra.Command {
	return a.withFormats(&cobra.Command{
		Use:   "claim ITEM",
		Short: "Claim an item for an agent",
		Long:  "Exits with 3 if another agent has the item, and with 1 and the reason if it cannot be picked up.",
		Example: `  gh wake claim 12 --as ada
  gh wake claim acme/api#7 --as ada`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.verb(cmd.Context(), verbs.Claim{Item: verbs.Subject(args[0])})
		},
	})
}

func (a *app) nextCommand() *cobra.Command {
	return a.withFormats(&cobra.Command{
		Use:   "next",
		Short: "Claim the head of an agent's queue",
		Long: "An item that the agent has claimed and not finished comes before a new one. " +
			"An empty queue is no error.",
		Example: `  gh wake next --as ada --jq .item`,
		RunE:    runVerb(a, &verbs.Next{}),
	})
}

func (a *app) unclaimCommand() *cobra.Command {
	return a.withFormats(&cobra.Command{
		Use:   "unclaim ITEM",
		Short: "Give a claim up",
		Long: "Restores the assignee and Status, and stops a turn on the item. " +
			"An agent frees its own claims, a person anybody's.",
		Example: `  gh wake unclaim 12 --as ada
  gh wake unclaim 12`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.verb(cmd.Context(), verbs.Unclaim{Item: verbs.Subject(args[0])})
		},
	})
}
