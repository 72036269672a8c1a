package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"

	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/deal"
	"example.com/gh-wake/wake/model"
	"github.com/spf13/cobra"
)

type tickOptions struct {
	dryRun  bool
	targets []string
}

func (a *app) tickCommand() *cobra.Command {
	var opts tickOptions
	cmd := &cobra.Command{
		Use:   "tick",
		Short: "Decide who to wake, and send the pulses",
		Long: `Reads the backlog and each agent's activity, and sends a pulse to every target that is
active, idle and ready and has work. With nothing to do it makes no commit.`,
		Example: `  gh wake tick --dry-run
  gh wake tick --target ada,bo --json`,
		RunE: runWith(a.tick, &opts),
	}
	cmd.Flags().BoolVar(&opts.dryRun, "dry-run", false, "decide, and change nothing")
	targetFlag(cmd, &opts.targets)
	return a.withFormats(cmd)
}

func targetFlag(cmd *cobra.Command, targets *[]string) {
	cmd.Flags().StringSliceVar(targets, "target", nil,
		"the `agents` that may be woken (default WAKE_TARGETS, then the config)")
}

func parseTargets(flags []string) ([]model.Name, error) {
	return model.ParseNames(cmp.Or(strings.Join(flags, ","), os.Getenv("WAKE_TARGETS")))
}

func (a *app) tick(ctx context.Context, opts tickOptions) error {
	targets, err := parseTargets(opts.targets)
	if err != nil {
		return err
	}
	self, err := a.self()
	if err != nil {
		return err
	}
	run := a.do
	if opts.dryRun {
		run = a.preview
	}
	result, err := run(ctx, wake.Tick{Targets: targets, Self: self})
	if err != nil {
		return err
	}
	report := wake.ReportOf[*deal.TickReport](result.Plan)
	err = a.print(view.TickJSON(report, result.Config.Backlog.Source, result.Committed),
		func() error { return a.screen.Tick(report) })
	if report.WhyNobody != "" {
		a.screen.Remark("Nobody was woken: %s", report.WhyNobody)
	}
	if opts.dryRun && !a.format.wanted() {
		a.screen.Remark("This was a dry run: nothing was sent.")
	}
	return errors.Join(append(result.Problems, err)...)
}
