package harness

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
)

const (
	watchEvery = 100 * time.Millisecond
	// A harness that has reported its turn's end gets this long to exit.
	lingering = 30 * time.Second
)

// misconduct is the cause with which a harness is ended for breaking a limit.
type misconduct string

func (m misconduct) Error() string { return string(m) }

var errLingers = errors.New("it did not exit after its turn")

// watchdog ends a harness that does not start, falls silent or floods its output.
// A nil one watches nothing.
type watchdog struct {
	limits Limits
	files  Files
	began  time.Time

	mu      sync.Mutex
	running bool
	heardAt time.Time // zero for a harness that does not stream
	ended   bool
	passed  string // the limit that the last skipped line passed
}

func newWatchdog(limits Limits, files Files) *watchdog {
	return &watchdog{limits: limits, files: files, began: time.Now()}
}

// start notes that the turn began, and reports whether that is news.
func (w *watchdog) start() (news bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	news, w.running = !w.running, true
	return news
}

func (w *watchdog) started() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.running
}

// heard notes a sign of work. Retries and warnings are none: a harness without
// a network prints them for ever.
func (w *watchdog) heard(ended bool) {
	if w == nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.heardAt, w.ended = time.Now(), ended
}

func (w *watchdog) skipped(limit string) {
	if w == nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.passed = limit
}

// explain adds to a failure that a line was skipped, which may have been the turn's end.
func (w *watchdog) explain(report *Report) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.passed != "" && report.Outcome == model.TurnFailed {
		report.Detail = "a line of its output had more than " + w.passed +
			" and was skipped (see gh wake log --drafts); " + report.Detail
	}
}

func (w *watchdog) run(ctx context.Context, stop context.CancelCauseFunc) {
	ticker := time.NewTicker(watchEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case now := <-ticker.C:
			if cause := w.verdict(now, w.files.size()); cause != nil {
				stop(cause)
			}
		}
	}
}

func (w *watchdog) verdict(now time.Time, written int64) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	past := func(since time.Time, limit time.Duration) bool {
		return limit > 0 && !since.IsZero() && now.Sub(since) > limit
	}
	switch {
	case w.limits.Output > 0 && written > w.limits.Output:
		return misconduct(fmt.Sprintf(
			"its harness wrote more than %d MiB of output; see what with gh wake log --drafts", w.limits.Output>>20))
	case w.ended && (past(w.heardAt, lingering) || past(w.heardAt, w.limits.Stall)):
		return errLingers
	case !w.running && past(w.began, w.limits.Start):
		return misconduct("its turn did not start within " + times.Short(w.limits.Start) +
			"; its harness may be waiting at a prompt")
	case w.running && past(w.heardAt, w.limits.Stall):
		return misconduct("its harness showed no sign of work for " + times.Short(w.limits.Stall) + " (limits.stall)")
	}
	return nil
}
