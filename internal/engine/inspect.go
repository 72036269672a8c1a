package engine

import (
	"context"

	"example.com/gh-wake/ghsource"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
)

// Source returns the engine's client, for reads that no decision needs.
func (e *Engine) Source() *ghsource.Client { return e.source }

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
