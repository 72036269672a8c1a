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
type DryRun struct{ engine Engine }

// DryRun returns one that shares the engine's client.
func (e *Engine) DryRun(home model.Home, settings config.Repo) *DryRun {
	r := &DryRun{Engine{
		Site: e.Site, Dirs: e.Dirs, source: e.source, git: e.git, process: e.process, snapshot: model.NewSnapshot(home),
	}}
	r.engine.adopt(settings)
	return r
}

// fresh marks the config and home as just read, so that GitHub's do not replace them.
func (r *DryRun) fresh() *Engine {
	r.engine.configReadAt, r.engine.homeReadAt = r.engine.Now(), r.engine.Now()
	return &r.engine
}

// Backlog reads the backlog, and keeps it for the previews that follow.
func (r *DryRun) Backlog(ctx context.Context) (model.Backlog, error) {
	e, at := &r.engine, r.engine.Now()
	backlog, err := e.source.Backlog(ctx, e.snapshot.Home, e.config.Backlog)
	e.snapshot.Backlog = model.Read(backlog, err, at)
	return backlog, err
}

// Preview is as [Engine.Preview].
func (r *DryRun) Preview(ctx context.Context, commands ...wake.Command) (Result, error) {
	return r.fresh().Preview(ctx, commands...)
}

// Log is as [Engine.Log].
func (r *DryRun) Log(ctx context.Context, n int) ([]model.Event, error) {
	return r.fresh().Log(ctx, n)
}
