package engine

import (
	"context"
	"time"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
)

// Fork returns an engine for another goroutine, which starts from what this one has read.
// Call it from the goroutine that uses this one. The fork is [Engine.Patient], and the receipts
// that it keeps land with the next commit of either.
func (e *Engine) Fork() *Engine {
	fork := *e
	fork.Progress, fork.Taking, fork.Patient = nil, nil, true
	fork.snapshot, fork.seen, fork.mirrorPauses = e.snapshot.Clone(), seenHead{}, map[model.Effect]time.Time{}
	return &fork
}

// Reader decides on the state of one result, apart from its engine, so that a
// turn can ask while the bridge goes on. It can change nothing.
type Reader struct {
	Home        model.Home
	Config      model.Config
	StateBranch string

	engine *Engine
	state  model.State
}

// Reader returns one that starts from what the engine has read. Another goroutine may then use it.
func (e *Engine) Reader(result Result) *Reader {
	return &Reader{result.Home, result.Config, e.branch.Name, e.Fork(), result.State}
}

// Decide reads GitHub as far as the command needs it, but not the state branch.
func (r *Reader) Decide(ctx context.Context, command wake.Command) (wake.Plan, error) {
	e := r.engine
	return e.decide(ctx, wake.Input{
		Began: e.Now(), Config: r.Config, State: r.state, Snapshot: e.snapshot, KeepScan: true,
	}, []wake.Command{command})
}

// State reads the state branch as it is now.
func (r *Reader) State(ctx context.Context) (model.State, error) {
	_, _ = r.engine.Head(ctx) // it may save the fetch, which reports a failure
	result, err := r.engine.Preview(ctx)
	return result.State, err
}

// DryRun previews commands under a config that need not be on GitHub.
// It can change nothing.
type DryRun interface {
	Backlog(ctx context.Context) (model.Backlog, error)
	Preview(ctx context.Context, commands ...wake.Command) (Result, error)
	Log(ctx context.Context, n int) ([]model.Event, error)
}

// DryRun returns one that shares the engine's client.
func (e *Engine) DryRun(home model.Home, settings config.Repo) DryRun {
	fork := e.Fork()
	fork.snapshot, fork.pinned = model.NewSnapshot(home), true
	fork.useConfig(settings)
	return fork
}

// Backlog reads the backlog, and keeps it for the decisions that follow.
func (e *Engine) Backlog(ctx context.Context) (model.Backlog, error) {
	at := e.Now()
	backlog, err := e.source.Backlog(ctx, e.snapshot.Home, e.config.Backlog)
	e.snapshot.Backlog = model.Read(backlog, err, at)
	return backlog, err
}
