package cli

import (
	"example.com/gh-wake/internal/verbs"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
	"github.com/spf13/cobra"
)

func (a *app) verifyCommand() *cobra.Command {
	var verify verbs.Verify
	return a.aboutFlag(&cobra.Command{
		Use:   "verify",
		Short: "Check whether gh-wake would publish this work",
		Long: `Runs the guard over every new commit, and exits with 1 if it refuses one. In a turn it looks at the
workspace, with the edits that are not committed. Elsewhere it looks at the commits of this checkout.`,
		Example: `  gh wake verify`,
		RunE:    runVerb(a, &verify),
	}, &verify.About)
}

func (a *app) submitCommand() *cobra.Command {
	var submit verbs.Submit
	cmd := &cobra.Command{
		Use:   "submit",
		Short: "Hand an agent's work in, for gh-wake to push and open as a pull request",
		Long: `In a turn that the bridge has started, the work is published when the turn ends. Elsewhere the commits of
this checkout are published at once. With no commit, the body is posted as the item's answer or plan.`,
		Example: `  gh wake submit --title "Cache the avatars" --body "Keyed by user and size; go test passes" --as ada`,
		RunE:    runVerb(a, &submit),
	}
	cmd.Flags().StringVar(&submit.Title, "title", "", "the pull request's title, as `text`")
	bodyFlags(cmd, &submit.Body, "what changed and how it was checked, as `text`")
	return a.aboutFlag(cmd, &submit.About)
}

func (a *app) allowCommand() *cobra.Command {
	return a.withFormats(&cobra.Command{
		Use:   "allow ITEM",
		Short: "Let an agent's change to protected files be pushed",
		Long: `Covers exactly the contents that gh-wake has shown on the item. The work is then published with no
further call of a model. Only a person with write access may do this.`,
		Example: `  gh wake allow 12`,
		RunE: a.steerItem(func(item model.Ref, as model.Name) wake.Command {
			return wake.Allow{Item: item, As: as}
		}),
	})
}
