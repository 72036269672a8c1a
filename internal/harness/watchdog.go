package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"example.com/gh-wake/internal/pause"
	"example.com/gh-wake/wake/times"
)

const (
	watchEvery = 100 * time.Millisecond
	// A harness that has reported its turn's end gets this long to exit.
	lingering = 30 * time.Second
)

// brokenLimit is the cause with which a harness is ended for breaking a limit.
type brokenLimit string

func (m brokenLimit) Error() string { return string(m) }

var errLingers = errors.New("it did not exit after its turn")

// watchdog ends a harness that does not start, falls silent or floods its output.
type watchdog struct {
	running atomic.Bool                // the turn has begun
	last    atomic.Pointer[signOfWork] // nil for a harness that does not stream
	// passed is the limit that the last skipped line passed. Only the goroutine that reads the output uses it.
	passed string
}

type signOfWork struct {
	at    time.Time
	ended bool // it was the end of the turn
}

// startWatchdog returns a context that ends when the job's command breaks one of its limits.
func (j *Job) startWatchdog(ctx context.Context) (context.Context, context.CancelCauseFunc) {
	ctx, stop := context.WithCancelCause(ctx)
	j.watch = &watchdog{}
	go func(job Job, began time.Time) {
		for pause.For(ctx, watchEvery) == nil {
			if cause := job.watch.verdict(job.Limits, began, job.Files.size()); cause != nil {
				stop(cause)
			}
		}
	}(*j, time.Now())
	return ctx, stop
}

// heard notes a sign of work. Retries and warnings are none: a harness without
// a network prints them for ever.
func (w *watchdog) heard(ended bool) {
	if w != nil {
		w.last.Store(&signOfWork{time.Now(), ended})
	}
}

func (w *watchdog) verdict(limits Limits, began time.Time, written int64) error {
	last := cmp.Or(w.last.Load(), &signOfWork{})
	past := func(since time.Time, limit time.Duration) bool {
		return limit > 0 && !since.IsZero() && time.Since(since) > limit
	}
	switch {
	case limits.Output > 0 && written > limits.Output:
		return brokenLimit(fmt.Sprintf(
			"its harness wrote more than %d MiB of output; see what with gh wake log --drafts", limits.Output>>20))
	case last.ended && (past(last.at, lingering) || past(last.at, limits.Stall)):
		return errLingers
	case !w.running.Load() && past(began, limits.Start):
		return brokenLimit("its turn did not start within " + times.Short(limits.Start) +
			"; its harness may be waiting at a prompt")
	case w.running.Load() && past(last.at, limits.Stall):
		return brokenLimit("its harness showed no sign of work for " + times.Short(limits.Stall) + " (limits.stall)")
	}
	return nil
}
