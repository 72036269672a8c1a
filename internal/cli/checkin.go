package cli

import (
	"strings"

	"example.com/gh-wake/wake"
	"github.com/spf13/cobra"
)

func (a *app) checkinCommand() *cobra.Command {
	var checkin wake.Checkin
	var edge string
	cmd := &cobra.Command{
		Use:   "checkin [AGENT]",
		Short: "Report that an agent is alive, or that its turn starts or ends",
		Long: `A check-in is activity: it renews the agent's claims and keeps it from being woken for windows.idle.
A reported end of turn makes it idle at once, unless a person prompted that turn.`,
		Example: `  gh wake checkin --as ada
  gh wake checkin --as ada --turn start --prompted
  gh wake checkin --as ada --turn end`,
		Args: arguments("[AGENT]"),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if checkin.Turn = wake.TurnEdge(strings.ToLower(edge)); edge != "" && checkin.Turn != wake.TurnStart && checkin.Turn != wake.TurnEnd {
				return wake.Misused.Errorf("--turn is %q; use start or end", edge)
			}
			if checkin.Agent, err = optionalName(args); err == nil && checkin.Agent == "" {
				checkin.Agent, err = a.speaker()
			}
			if err != nil {
				return err
			}
			return a.steer(cmd.Context(), checkin)
		},
	}
	cmd.Flags().StringVar(&edge, "turn", "", "the `edge` of a turn: start or end")
	cmd.Flags().BoolVar(&checkin.Prompted, "prompted", false, "a person prompted this turn")
	return a.withFormats(cmd)
}
