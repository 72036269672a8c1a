package cli

import (
	"example.com/gh-wake/internal/verbs"
	"github.com/spf13/cobra"
)

func (a *app) checkinCommand() *cobra.Command {
	var checkin verbs.Checkin
	cmd := &cobra.Command{
		Use:   "checkin [AGENT]",
		Short: "Report that an agent is alive, or that its turn starts or ends",
		Long: `A check-in is activity: it renews the agent's claims and keeps it from being woken for windows.idle.
A reported end of turn makes it idle at once, unless a person prompted that turn.`,
		Example: `  gh wake checkin --as ada
  gh wake checkin --as ada --turn start --prompted
  gh wake checkin --as ada --turn end`,
		RunE: runVerb(a, &checkin, &checkin.Agent),
	}
	cmd.Flags().StringVar(&checkin.Turn, "turn", "", "the `edge` of a turn: start or end")
	cmd.Flags().BoolVar(&checkin.Prompted, "prompted", false, "a person prompted this turn")
	return a.withFormats(cmd)
}
