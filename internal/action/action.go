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
	"example.com/gh-wake/internal/turn"
	"example.com/gh-wake/wake"
)

// run is one run of the Action.
type run struct {
	runner
	inputs
	engine *engine.Engine
	ticked engine.Result // zero without a tick
}

// Run acts on the inputs in the environment. It reports every error to the
// runner itself; what it returns is for the exit code.
func Run(ctx context.Context, log io.Writer) (err error) {
	r := &run{runner: runner{log}}
	if r.inputs, err = r.readInputs(); err == nil {
		r.engine, err = r.open()
	}
	switch {
	case err != nil:
		return r.report(err)
	case r.worker != nil:
		return r.work(ctx)
	case fromFork():
		r.warn("a fork's pull request gives this run a token that cannot push, so it changes nothing; " +
			"the next scheduled run does")
		r.dryRun = true
	}
	return r.report(r.runTick(ctx))
}

func (r *run) runTick(ctx context.Context) (err error) {
	do := r.engine.Do
	if r.dryRun {
		do = r.engine.Preview
	}
	if r.ticked, err = do(ctx, r.tick, wake.Status{Pulls: true}); err != nil || r.dryRun {
		return err
	}
	return turn.CarryOn(ctx, r.engine, r.ticked, false)
}

func (r *run) open() (*engine.Engine, error) {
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
		Token: ghsource.StaticToken(r.token), ProjectToken: optional(r.projectToken),
		CopilotToken: optional(r.copilotToken),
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
