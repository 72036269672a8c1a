package cli

import (
	"context"
	"errors"
	"fmt"

	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/chain"
	"github.com/spf13/cobra"
)

func (a *app) chainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "chain",
		Short: "Run big work as waves of parallel tasks",
		Long: `A chain is an issue, its sub-issues are waves, and theirs are tasks. A wave's end opens the next.
Name a chain, a wave or task of it, or one of its issues.`,
		Example: `  gh wake chain start search --dry-run
  gh wake chain start 41
  gh wake chain status search
  gh wake chain retry search schema`,
	}
	cmd.AddCommand(a.chainListCommand(), a.chainValidateCommand(), a.chainSuggestCommand(), a.chainStartCommand(),
		a.chainStatusCommand())
	for _, verb := range []struct {
		verb        chain.ChainVerb
		names, does string
	}{
		{chain.ChainEvaluate, "[CHAIN]", "Look at every gate and task now, without waking anybody"},
		{chain.ChainDispatch, "[CHAIN] [WAVE|TASK]", "Force a gate open"},
		{chain.ChainApprove, "[CHAIN] [WAVE|TASK]", "Give the approval that a gate asks for"},
		{chain.ChainRetry, "[CHAIN] [WAVE|TASK]", "Set failed tasks going again"},
		{chain.ChainReap, "[CHAIN] [TASK]", "End the attempts that are stale, or that of one task now"},
		{chain.ChainPause, "[CHAIN]", "Start no more turns on its tasks"},
		{chain.ChainResume, "[CHAIN]", "Go on after a pause"},
		{chain.ChainAbort, "CHAIN", "End it and its running turns for good"},
	} {
		cmd.AddCommand(a.withFormats(&cobra.Command{
			Use: fmt.Sprint(verb.verb, " ", verb.names), Short: verb.does,
			RunE: func(cmd *cobra.Command, args []string) error { return a.steerChain(cmd.Context(), verb.verb, args) },
		}))
	}
	return cmd
}

func (a *app) steerChain(ctx context.Context, verb chain.ChainVerb, words []string) error {
	as, err := a.declared()
	if err != nil {
		return err
	}
	result, err := a.do(ctx, wake.SteerChain{Verb: verb, Words: words, As: as})
	if err != nil {
		return err
	}
	chains := wake.ReportOf[wake.ChainsReport](result.Plan).Chains
	return a.print(view.ChainsJSON(chains), func() error {
		if verb == chain.ChainEvaluate {
			defer func() { _ = a.screen.ChainTrees(chains) }()
		}
		return a.say(result, result.Notes...)
	})
}

func (a *app) chainStatusCommand() *cobra.Command {
	return a.withFormats(&cobra.Command{
		Use: "status [CHAIN]", Short: "Show the waves and tasks, and what each waits for",
		RunE: func(cmd *cobra.Command, args []string) error {
			result, err := a.preview(cmd.Context(), wake.Chains{Words: args})
			if err != nil {
				return err
			}
			chains := wake.ReportOf[wake.ChainsReport](result.Plan).Chains
			if len(chains) == 0 && !a.format.wanted() {
				a.screen.Remark("No chain has been started; run gh wake chain list.")
			}
			return a.print(view.ChainsJSON(chains), func() error { return a.screen.ChainTrees(chains) })
		},
	})
}

func (a *app) chainListCommand() *cobra.Command {
	return a.withFormats(&cobra.Command{
		Use: "list", Short: "List the chains that are defined or have been started",
		RunE: func(cmd *cobra.Command, _ []string) error {
			result, err := a.preview(cmd.Context(), wake.Chains{Defined: true})
			if err != nil {
				return err
			}
			report := wake.ReportOf[wake.ChainsReport](result.Plan)
			list := view.ChainList(report.Chains, report.Definitions)
			if len(list) == 0 && !a.format.wanted() {
				a.screen.Remark("There are no chains; for an example, run gh wake init --chain sprint.")
			}
			return errors.Join(a.print(list, func() error { return a.screen.ChainList(list) }),
				errors.Join(result.Problems...))
		},
	})
}
