// Package action is the GitHub Action's front: one tick, whatever the event,
// or in a worker workflow a hosted agent's turn and the tick after it.
package action

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"

	"example.com/gh-wake/ghsource"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/wake"
)

// Run acts on the inputs in the environment. It reports every error to the
// runner itself; what it returns is for the exit code.
func Run(ctx context.Context, log io.Writer) error {
	r := runner{log}
	in, err := readInputs(r)
	if err != nil {
		return report(r, engine.Result{}, setting{}, err)
	}
	if in.worker != nil {
		return work(ctx, r, in)
	}
	e, err := open(r, in)
	if err != nil {
		return report(r, engine.Result{}, setting{}, err)
	}
	if fromFork() {
		r.warn("a fork's pull request gives this run a token that cannot push, so it changes nothing; " +
			"the next scheduled run does")
		in.dryRun = true
	}
	run := e.Do
	if in.dryRun {
		run = e.Preview
	}
	result, err := run(ctx, in.tick, wake.Status{Pulls: true})
	return report(r, result, setting{e.Page(), in.dryRun}, err)
}

func open(r runner, in inputs) (*engine.Engine, error) {
	site, err := ghsource.Locate(os.Getenv("GITHUB_REPOSITORY"))
	if err != nil {
		return nil, err
	}
	dirs, err := config.FindDirs()
	if err != nil {
		return nil, err
	}
	// A runner that is used again must share no journal or workspace with another run, or with a bridge.
	if temp := os.Getenv("RUNNER_TEMP"); temp != "" {
		dirs.State = filepath.Join(temp, "gh-wake")
	}
	optional := func(token string) *ghsource.Token {
		if token == "" {
			return nil
		}
		return ghsource.StaticToken(token)
	}
	return engine.Open(ghsource.Options{
		Site: site, PublicLog: true, Notify: r.warn,
		Token: ghsource.StaticToken(in.token), ProjectToken: optional(in.projectToken),
		CopilotToken: optional(in.copilotToken),
	}, dirs)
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
