package bridge

import (
	"context"
	"reflect"
	"slices"
	"time"

	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/deal"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/schedule"
)

const (
	tidyEvery = 5 * time.Minute
	maxRetry  = time.Minute
	// Deleting or renaming a label leaves no mark on its issues.
	readAllEvery = 30 * time.Minute
	// Pending commands wait this long after a take, so that they share a push with the turn's start.
	pendingWait = 10 * time.Second
)

// watch knows when a bridge must next look at GitHub. Its times are GitHub's.
type watch struct {
	probedAt, changedAt time.Time
	quietAt             time.Time // when a probe has last worked, and shown no change
	forgotAt            time.Time // when all that was read was last dropped
	tookAt              time.Time // when a pulse was last taken
	tickAt, tidyAt      time.Time // tickAt is zero while nothing is due by the clock
	checksRun           bool      // as the last tick saw it

	failures int // of commits, in a row
	retryAt  time.Time
}

func (w *watch) failed(now time.Time) {
	w.failures++
	w.retryAt = now.Add(min(time.Second<<min(w.failures, 6), maxRetry))
}

func (w *watch) probeSoon() { w.probedAt = time.Time{} }

// stepped notes a step that succeeded, and when the clock next calls for a tick.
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
	if report := wake.ReportOf[*deal.TickReport](result.Plan); report != nil {
		w.tickAt, w.checksRun = firstDue(w.tickAt, report.RecheckAt), report.ChecksRun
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

// poll looks at the machine's config, its sessions and the state branch's head.
// It reports whether a step is due, and whether that should tick.
func (b *bridge) poll(ctx context.Context) (due, tick bool) {
	before := b.agents
	b.warnUnlessStopped(ctx, b.loadMachine())
	sessionsChanged := b.lookAtSessions()
	if len(b.turns) > 0 {
		_, _ = b.repo.Config(ctx) // so that the step after a turn need not; that reports a failure
	}
	head, err := b.repo.Head(ctx)
	if err == nil && head == b.last.Head {
		b.renewTurns()
	}
	b.stopLostTurns()
	now := b.repo.Now()
	switch {
	case err != nil:
		b.warnUnlessStopped(ctx, err)
		return false, false
	case b.watch.failures > 0:
		return !now.Before(b.watch.retryAt), true
	}
	moved := head != b.last.Head
	timeHasCome := !b.watch.tickAt.IsZero() && !now.Before(b.watch.tickAt)
	agentsChanged := sessionsChanged || !reflect.DeepEqual(before, b.agents)
	tick = !b.Once && (b.mustReadAgain(ctx, now) || timeHasCome || agentsChanged)
	return tick || moved || b.mustWrite(now) || b.slotCameFree() ||
		b.lookAtAccounts() && len(b.freeAgents()) > 0, tick
}

// mustReadAgain probes if it is this bridge's turn, and reports whether GitHub must be read again.
func (b *bridge) mustReadAgain(ctx context.Context, now time.Time) bool {
	var polling schedule.Polling
	if len(b.Targets) == 0 {
		polling = schedule.PollingOf(b.last.State, b.last.Config, b.machineID)
	}
	if b.watch.checksRun && len(b.freeAgents()) > 0 {
		polling = polling.WhileChecksRun(b.last.State)
	}
	changed := !now.Before(polling.NextProbe(b.watch.probedAt)) && b.probe(ctx)
	fresh := now.Before(b.repo.NextLook(polling, b.watch.changedAt))
	if !fresh && b.watch.probedAt.Before(now) {
		changed = b.probe(ctx) // that costs less than the reads which it may save
	}
	b.repo.SetKeepScan(fresh)
	switch {
	case !changed && fresh:
		return false
	case changed || b.watch.quietAt.Before(now) || now.Sub(b.watch.forgotAt) >= readAllEvery:
		b.repo.Forget()
		b.watch.forgotAt = now
	default:
		b.repo.ForgetUnmarked(b.watch.quietAt)
	}
	return true
}

// probe reports whether GitHub or the config may have changed since the last probe.
func (b *bridge) probe(ctx context.Context) bool {
	config, configErr := b.repo.Config(ctx)
	changed, err := b.repo.Changed(ctx)
	b.watch.probedAt = b.repo.Now()
	if err != nil {
		b.warnUnlessStopped(ctx, err)
		return false
	}
	if changed {
		b.watch.changedAt = b.watch.probedAt
	} else {
		b.watch.quietAt = b.watch.probedAt
	}
	return changed || configErr != nil || !reflect.DeepEqual(config, b.last.Config) // the tick reports the error
}

// noticeOthers probes soon after another machine's turn has ended, as its pull request or review may be work for a free
// agent here.
func (b *bridge) noticeOthers(result engine.Result) {
	if len(b.freeAgents()) > len(result.Turns) && slices.ContainsFunc(result.Recent, func(e model.Event) bool {
		_, own := b.subscription(e.Agent)
		return e.Seq > b.last.State.Team.Seq && e.Type == model.EventPulseEnded && !own
	}) {
		b.watch.probeSoon()
	}
}
