// Package action is the GitHub Action's front: one tick, whatever the event.
package action

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"strconv"
	"strings"

	"example.com/gh-wake/ghsource"
	"example.com/gh-wake/handoff"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/statebranch"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake"
)

// Run ticks with the inputs in the environment. It reports every error to the
// runner itself; what it returns is for the exit code.
func Run(ctx context.Context, log io.Writer) error {
	r := runner{log}
	result, summary, err := tick(ctx, r)
	if result.Tick != nil {
		result.Tick.Release = result.Tick.Release.Public(result.Home)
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
	if summaryErr := r.summary(summary.page.Summary(handoff.Summary{Tick: result.Tick, Status: result.Status, Problems: problems, DryRun: summary.dryRun})); summaryErr != nil {
		r.warn(summaryErr.Error())
	}
	return err
}

// setting is what the summary needs to know of a run.
type setting struct {
	page   handoff.Page
	dryRun bool
}

func tick(ctx context.Context, r runner) (engine.Result, setting, error) {
	token, projectToken := cmp.Or(r.input("token"), os.Getenv("GH_TOKEN"), os.Getenv("GITHUB_TOKEN")), r.input("project-token")
	for _, secret := range []string{token, projectToken} {
		if secret != "" {
			r.mask(secret)
			r.mask(statebranch.BasicAuth(secret))
		}
	}
	if token == "" {
		return engine.Result{}, setting{}, wake.Denied.Errorf("the input token is empty; pass ${{ github.token }}")
	}
	dryRun, err := config.ParseSwitch(cmp.Or(r.input("dry-run"), "false"))
	if err != nil {
		return engine.Result{}, setting{}, wake.Misused.Errorf("the input dry-run: %w", err)
	}
	targets, err := wake.ParseNames(cmp.Or(r.input("targets"), os.Getenv("WAKE_TARGETS")))
	if err != nil {
		return engine.Result{}, setting{}, err
	}
	self, err := wake.ParseNames(os.Getenv("WAKE_AGENT"))
	if err != nil {
		return engine.Result{}, setting{}, err
	}
	e, err := open(r, token, projectToken)
	if err != nil {
		return engine.Result{}, setting{}, err
	}
	command := wake.Tick{Targets: targets, Self: self, Hosted: true}
	if fromFork() {
		r.warn("a fork's pull request gives this run a token that cannot push, so it changes nothing; the next scheduled run does")
		dryRun = true
	}
	run := e.Do
	if dryRun {
		run = e.Preview
	}
	result, err := run(ctx, command, wake.Status{Pulls: true})
	return result, setting{e.Page(), dryRun}, err
}

func open(r runner, token, projectToken string) (*engine.Engine, error) {
	site, err := ghsource.Locate(os.Getenv("GITHUB_REPOSITORY"))
	if err != nil {
		return nil, err
	}
	dirs, err := config.FindDirs()
	if err != nil {
		return nil, err
	}
	opts := ghsource.Options{Site: site, Token: ghsource.StaticToken(token), PublicLog: true, Notify: r.warn}
	if projectToken != "" {
		opts.ProjectToken = ghsource.StaticToken(projectToken)
	}
	return engine.Open(opts, dirs)
}

// fromFork reports whether a fork's pull request started this run. Nothing
// else is taken from the event, as Actions drops events and a tick sees all.
func fromFork() bool {
	name := os.Getenv("GITHUB_EVENT_NAME")
	if !strings.HasPrefix(name, "pull_request") || name == "pull_request_target" {
		return false
	}
	type side struct{ Repo struct{ ID int64 } }
	var event struct {
		Pull struct{ Head, Base side } `json:"pull_request"`
	}
	data, err := os.ReadFile(os.Getenv("GITHUB_EVENT_PATH"))
	return err == nil && json.Unmarshal(data, &event) == nil && event.Pull.Head != event.Pull.Base
}

func publish(r runner, result engine.Result) error {
	report := result.Tick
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
