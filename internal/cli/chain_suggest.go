package cli

import (
	"example.com/gh-wake/handoff"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
	"github.com/spf13/cobra"
)

type suggestion struct {
	Item model.Ref `json:"item"`
	Why  string    `json:"why"`
	YAML string    `json:"yaml"`
}

func (a *app) chainSuggestCommand() *cobra.Command {
	return a.withFormats(&cobra.Command{
		Use: "suggest ISSUE", Short: "Draft a chain's YAML from an issue's phases, steps or task list",
		RunE: func(cmd *cobra.Command, args []string) error {
			issue, err := a.item(args[0])
			if err != nil {
				return err
			}
			result, err := a.preview(cmd.Context(), wake.SuggestChain{Issue: issue})
			if err != nil {
				return err
			}
			report := wake.ReportOf[wake.ChainsReport](result.Plan)
			draft := suggestion{report.Chains[0].Item, report.Draft, handoff.Definition(report.Chains[0])}
			return a.print(draft, func() error {
				defer a.screen.Remark("%s. Nothing was made; to start it like this, run: gh wake chain start %s",
					draft.Why, draft.Item)
				return a.screen.Text(draft.YAML)
			})
		},
	})
}
