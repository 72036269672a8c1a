package bridge

import (
	"context"
	"reflect"
	"time"

	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/wake/schedule"
)

const (
	tidyEvery = 5 * time.Minute
	maxRetry  = time.Minute
	// The news of a claim's mirror waits this long to share a push with the turn's start.
	mirrorWait = 10 * time.Second
)

// watch knows when a bridge must next look at GitHub. Its times are GitHub's.
type watch struct {
	probedAt, changedAt time.Time
	tookAt              time.Time
	tickAt, tidyAt      time.Time // tickAt is zero while nothing is due by the clock
	changes             engine.Changes

	failures int
	retryAt  time.Time
}

func (w *watch) failed(now time.Time) {
	w.failures++
	w.retryAt = now.Add(min(time.Second<<min(w.failures, 6), maxRetry))
}

func (w *watch) probeSoon() { w.probedAt = time.Time{} }

func (w *watch) stepped(now time.Time, result engine.Result, ticked bool) {
	w.failures = 0
	if len(result.Turns) > 0 {
		w.tookAt = now
	}
	if ticked {
		w.tickAt = time.Time{}
	}
	if len(result.Problems) > 0 {
		w.tickAt = firstDue(w.tickAt, now.Add(maxRetry))
	}
	w.tickAt = firstDue(w.tickAt, schedule.NextDue(result.State, result.Config, now))
}

// firstDue returns the earlier of two deadlines, of which zero is none.
func firstDue(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// look polls, and reports whether a step is due and whether it should tick.
func (b *bridge) look(ctx context.Context) (due, tick bool) {
	before := b.agents
	b.warn(ctx, b.loadMachine())
	b.notifier.report(b.Observer)
	sessionsChanged := b.lookAtSessions()
	head, err := b.Engine.Head(ctx)
	b.stopLostTurns()
	b.reapSurvivors(ctx)
	now := b.Engine.Now()
	switch {
	case err != nil:
		b.warn(ctx, err)
		return false, false
	case b.watch.failures > 0:
		return !now.Before(b.watch.retryAt), true
	}
	moved := head != b.last.Head
	tick = !b.Once && (b.readsDue(ctx, now) || !b.watch.tickAt.IsZero() && !now.Before(b.watch.tickAt) || !reflect.DeepEqual(before, b.agents) || sessionsChanged)
	writes := len(b.receipts) > 0 || len(b.pending) > 0 && (b.allStarted() || now.Sub(b.watch.tookAt) >= mirrorWait)
	return tick || moved || writes || b.seatCameFree(), tick
}

// readsDue probes if it is this bridge's turn, and reports whether GitHub must be read again.
func (b *bridge) readsDue(ctx context.Context, now time.Time) bool {
	var rota schedule.Polling
	if len(b.Targets) == 0 {
		rota = schedule.PollingOf(b.last.State, b.last.Config, b.machineID)
	}
	changed := !now.Before(rota.NextProbe(b.watch.probedAt)) && b.probe(ctx)
	b.Engine.KeepScan = now.Before(b.Engine.NextLook(rota, b.watch.changedAt))
	if changed || !b.Engine.KeepScan {
		b.Engine.Forget()
		return true
	}
	return false
}

// probe reports whether GitHub or the config may have changed since the last probe.
func (b *bridge) probe(ctx context.Context) bool {
	config, configErr := b.Engine.Config(ctx)
	fingerprint, err := b.Engine.Probe(ctx)
	now := b.Engine.Now()
	b.watch.probedAt = now
	if err != nil {
		b.warn(ctx, err)
		return false
	}
	changed := b.watch.changes.Observe(fingerprint, now)
	if changed {
		b.watch.changedAt = now
	}
	return changed || configErr != nil || !reflect.DeepEqual(config, b.last.Config) // the tick reports the error
}
