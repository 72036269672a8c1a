package action

import (
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"strings"

	"example.com/gh-wake/handoff"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/deal"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
)

// report tells the runner of the tick, if there was one, and of all that went wrong.
func (r *run) report(err error) error {
	summary := handoff.Summary{
		Tick:   wake.ReportOf[*deal.TickReport](r.ticked.Plan),
		Status: wake.ReportOf[*explain.StatusReport](r.ticked.Plan),
	}
	if tick := summary.Tick; tick != nil {
		tick.Release = tick.Release.Public(r.ticked.Home)
		err = r.ticked.Failure(err, r.publish(tick))
	}
	for _, warning := range r.ticked.Warnings {
		r.warn(warning)
	}
	if err != nil {
		summary.Problems = strings.Split(err.Error(), "\n")
	}
	for _, problem := range summary.Problems {
		r.command("error", problem)
	}
	var page handoff.Page
	if r.engine != nil {
		page, summary.DryRun = r.engine.Page(), r.dryRun
	}
	if err := r.summary(page.Summary(summary)); err != nil {
		r.warn(err.Error())
	}
	return err
}

// publish logs a tick, and sets the Action's outputs.
func (r *run) publish(report *deal.TickReport) error {
	err := r.verbatim(func(log io.Writer) error {
		screen := view.Screen{Out: log, Err: log, Terminal: true, Clock: times.UTC}
		if report.WhyNobody != "" {
			screen.Remark("Nobody was woken: %s", report.WhyNobody)
		}
		return screen.Tick(report)
	})
	pulses, encodeErr := json.Marshal(view.PulsesJSON(report.Pulses))
	woken := list.Map(report.Pulses, func(pulse model.Pulse) string { return string(pulse.Agent) })
	release := ""
	if report.Release != nil {
		release = report.Release.Title
	}
	return errors.Join(err, encodeErr,
		r.output("woken", strings.Join(woken, ",")),
		r.output("pulses", string(pulses)),
		r.output("committed", strconv.FormatBool(r.ticked.Committed)),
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
