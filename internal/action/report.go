package action

import (
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"strings"

	"example.com/gh-wake/handoff"
	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/deal"
	"example.com/gh-wake/wake/explain"
)

// setting is what the summary needs to know of a run.
type setting struct {
	page   handoff.Page
	dryRun bool
}

// report tells the runner of a tick, if there was one, and of all that went wrong.
func report(r runner, result engine.Result, summary setting, err error) error {
	tick := wake.ReportOf[*deal.TickReport](result.Plan)
	if tick != nil {
		tick.Release = tick.Release.Public(result.Home)
		err = errors.Join(append(result.Problems, err, publish(r, result))...)
	}
	for _, warning := range result.Warnings {
		r.warn(warning)
	}
	var problems []string
	if err != nil {
		problems = strings.Split(err.Error(), "\n")
	}
	for _, problem := range problems {
		r.fail(problem)
	}
	if summaryErr := r.summary(summary.page.Summary(handoff.Summary{
		Tick: tick, Status: wake.ReportOf[*explain.StatusReport](result.Plan), Problems: problems,
		DryRun: summary.dryRun,
	})); summaryErr != nil {
		r.warn(summaryErr.Error())
	}
	return err
}

func publish(r runner, result engine.Result) error {
	report := wake.ReportOf[*deal.TickReport](result.Plan)
	err := r.verbatim(func(log io.Writer) error {
		screen := view.Screen{Out: log, Err: log, Terminal: true}
		if report.WhyNobody != "" {
			screen.Remark("Nobody was woken: %s", report.WhyNobody)
		}
		return screen.Tick(report)
	})
	pulses, encodeErr := json.Marshal(view.PulsesJSON(report.Pulses))
	woken := make([]string, len(report.Pulses))
	for i, pulse := range report.Pulses {
		woken[i] = string(pulse.Agent)
	}
	release := ""
	if report.Release != nil {
		release = report.Release.Title
	}
	return errors.Join(err, encodeErr,
		r.output("woken", strings.Join(woken, ",")),
		r.output("pulses", string(pulses)),
		r.output("committed", strconv.FormatBool(result.Committed)),
		r.output("release", release),
		r.output("open-pr-count", count(report.Tally.OpenPRs)),
		r.output("unassigned-count", count(report.Tally.Unassigned)),
	)
}

// count is empty where it is unknown.
func count(n *int) string {
	if n == nil {
		return ""
	}
	return strconv.Itoa(*n)
}
