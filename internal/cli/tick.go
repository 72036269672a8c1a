package cli

import (
	"cmp"
	"errors"
	"os"
	"strings"

	"example.com/gh-wake/internal/turn"
	"example.com/gh-wake/internal/verbs"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/deal"
	"example.com/gh-wake/wake/model"
)

var tickCommand = command{
	Group: verbs.RunAgents, Run: tickOptions{},
	Use:   "tick",
	Short: "Decide who to wake, and send the pulses",
	Long: `Reads the backlog and each agent's activity, and sends a pulse to every target that is
active, idle and ready and has work. With nothing to do it makes no commit.`,
	Example: `  gh wake tick --dry-run
  gh wake tick --target ada,bo --json`,
}

type tickOptions struct {
	DryRun bool `flag:"dry-run" help:"decide, and change nothing"`
	targetFlag
}

type targetFlag struct {
	Targets []string `flag:"target" split:"commas" help:"the {agents} that may be woken (default WAKE_TARGETS, then the config)"`
}

func parseTargets(flags []string) ([]model.Name, error) {
	return model.ParseNames(cmp.Or(strings.Join(flags, ","), os.Getenv("WAKE_TARGETS")))
}

func (opts tickOptions) run(a *app) error {
	tick, err := a.ownTick(opts.Targets...)
	if err != nil {
		return err
	}
	run := a.Do
	if opts.DryRun {
		run = a.Preview
	}
	result, err := run(tick)
	if err != nil {
		return err
	}
	report := wake.ReportOf[*deal.TickReport](result.Plan)
	err = a.Print(view.TickJSON(report, result.Config.Backlog.Source, result.Committed),
		func() error { return a.Screen.Tick(report) })
	if report.WhyNobody != "" {
		a.Screen.Remark("Nobody was woken: %s", report.WhyNobody)
	}
	if !opts.DryRun {
		err = errors.Join(err, turn.CarryOn(a.Ctx, a.Engine, result, true))
	}
	if opts.DryRun && !a.format.wanted() {
		a.Screen.Remark("This was a dry run: nothing was sent.")
	}
	return result.Failure(err)
}
