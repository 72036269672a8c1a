package engine

import (
	"context"
	"time"

	"example.com/gh-wake/ghsource"
	"example.com/gh-wake/internal/statebranch"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/schedule"
)

// Head returns the state branch's commit. While it stands still this costs no quota.
func (e *Engine) Head(ctx context.Context) (string, error) {
	if e.branch == nil {
		if err := e.prepare(ctx); err != nil && !IsBrokenConfig(err) {
			return "", err
		}
	}
	head, err := e.source.Head(ctx, e.branch.Name)
	e.seen = seenHead{head, time.Now().Round(0)}
	return head, err
}

type seenHead struct {
	commit string
	at     time.Time // by the wall clock, which goes on while the machine sleeps
}

// justSeenHead returns what [Engine.Head] has said this very moment, and only once. A read of that needs no fetch.
func (e *Engine) justSeenHead() string {
	seen := e.seen
	if e.seen = (seenHead{}); time.Since(seen.at).Abs() > time.Second {
		return ""
	}
	return seen.commit
}

// overtaken reports whether a lively branch has moved while a decision was made. Asking is cheaper than the push that
// would be refused, which GitHub counts like any other.
func (e *Engine) overtaken(ctx context.Context, version *statebranch.Version, deciding time.Duration) bool {
	if !schedule.LooksBeforePush(deciding, e.Now().Sub(version.At())) {
		return false
	}
	head, err := e.source.Head(ctx, e.branch.Name) // if that fails, the push tells
	return err == nil && head != version.Commit
}

// Probe cheaply takes a fingerprint of the repository and the board in use.
func (e *Engine) Probe(ctx context.Context) (ghsource.Fingerprint, error) {
	backlog, _ := e.snapshot.Backlog.Get()
	return e.source.Probe(ctx, backlog.Project)
}

// Changes tells from a series of probes whether GitHub has changed.
type Changes struct {
	last    ghsource.Fingerprint
	settled bool // last can be trusted to change
}

// Observe reports whether GitHub may have changed since the probe before.
func (c *Changes) Observe(fingerprint ghsource.Fingerprint, now time.Time) bool {
	changed := !c.settled || fingerprint != c.last
	c.last, c.settled = fingerprint, fingerprint.Settled(now)
	return changed
}

// Forget drops what was read of GitHub, because it is known to have changed.
func (e *Engine) Forget() { e.snapshot = e.snapshot.AfterChange() }

// ForgetUnmarked drops only what may have changed although a probe at some time has shown no change.
func (e *Engine) ForgetUnmarked(probedAt time.Time) { e.snapshot = e.snapshot.Unchanged(probedAt) }

// NextLook returns when to read everything again.
func (e *Engine) NextLook(polling schedule.Polling, changedAt time.Time) time.Time {
	return polling.NextLook(e.snapshot, changedAt)
}

// Config reads the repository's config, which costs no quota while it is unchanged.
func (e *Engine) Config(ctx context.Context) (model.Config, error) {
	err := e.prepare(ctx)
	return e.config.Config, err
}

// Refresh is Forget, and makes the next call read the config again too.
func (e *Engine) Refresh() {
	e.Forget()
	e.configReadAt = time.Time{}
}
