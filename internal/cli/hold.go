package cli

import (
	"context"
	"errors"
	"strings"

	"example.com/gh-wake/internal/verbs"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
	"github.com/spf13/cobra"
)

func (a *app) holdCommand() *cobra.Command {
	var opts verbs.Hold
	cmd := &cobra.Command{
		Use:   "hold {AGENT --for DURATION | --all}",
		Short: "Keep an agent, or all of them, from being woken",
		Long:  "A running turn goes on. Of several holds, the one that lasts longest counts.",
		Example: `  gh wake hold ada --for 2h --reason "release freeze"
  gh wake hold --all`,
		Args: arguments("[AGENT]", "[DURATION]"),
		RunE: func(cmd *cobra.Command, args []string) error { return a.hold(cmd.Context(), args, opts) },
	}
	cmd.Flags().BoolVar(&opts.All, "all", false, "hold every agent; without --for, until resumed")
	cmd.Flags().StringVar(&opts.For, "for", "", "how long, as a `duration` such as 90m, 2h or 1d")
	cmd.Flags().StringVar(&opts.Reason, "reason", "", "why; everyone who can read the repository sees this `text`")
	return a.withFormats(cmd)
}

func (a *app) hold(ctx context.Context, args []string, opts verbs.Hold) error {
	if len(args) == 2 { // as in a comment
		if opts.For != "" {
			return fault.Misused.Errorf("%q and --for both say how long; keep one", args[1])
		}
		args, opts.For = args[:1], args[1]
	}
	agent, _, err := a.holdParties(args, opts.All)
	if err != nil {
		return err
	}
	opts.Agent, opts.All = string(agent), agent == ""
	return a.verb(ctx, opts)
}

func (a *app) resumeCommand() *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:   "resume {AGENT | --all}",
		Short: "Lift holds and backoff",
		Long: "A person lifts every hold, also a usage limit on the agent's account. " +
			"An agent lifts only those that it set.",
		Example: `  gh wake resume ada
  gh wake resume --all`,
		Args: arguments("[AGENT]"),
		RunE: func(cmd *cobra.Command, args []string) error {
			agent, as, err := a.holdParties(args, all)
			if err != nil {
				return err
			}
			return a.steer(cmd.Context(), wake.Resume{Agent: agent, As: as})
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "resume every agent")
	return a.withFormats(cmd)
}

func (a *app) holdParties(args []string, all bool) (agent, as model.Name, err error) {
	if len(args) > 0 && strings.EqualFold(args[0], "all") { // as in a comment
		args, all = nil, true
	}
	if all == (len(args) > 0) {
		return "", "", fault.Misused.Errorf("name one agent, or pass --all")
	}
	agent, nameErr := optionalName(args)
	as, err = a.declared()
	return agent, as, errors.Join(nameErr, err)
}
