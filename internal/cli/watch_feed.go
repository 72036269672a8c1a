package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"example.com/gh-wake/ghsource"
	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/internal/view/live"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/schedule"
	"github.com/cli/go-gh/v2/pkg/browser"
)

const (
	watchProbeEvery = time.Minute
	// For the changes that no fingerprint shows, such as a new blocker.
	watchReadEvery = 5 * time.Minute
	watchRetry     = 30 * time.Second
	watchedDrafts  = 5
)

type watchedEngine interface {
	Now() time.Time
	Head(context.Context) (string, error)
	Probe(context.Context) (ghsource.Fingerprint, error)
	Forget()
	Preview(context.Context, ...wake.Command) (engine.Result, error)
	Do(context.Context, ...wake.Command) (engine.Result, error)
}

// watchFeed is the live view's source. It spends quota only when something has changed.
type watchFeed struct {
	engine  watchedEngine
	tick    wake.Tick
	itemURL func(model.Ref) string
	drafts  func() []view.Draft
	screen  view.Screen
	warning atomic.Value // a string

	mu              sync.Mutex // guards the engine and all below
	head            string
	changes         engine.Changes
	probeAt, readAt time.Time
	failure         error // of the last read, which stands until readAt
}

func (f *watchFeed) Now() time.Time { return f.engine.Now() }

func (f *watchFeed) warn(message string) { f.warning.Store(message) }

func (f *watchFeed) Warning() string {
	message, _ := f.warning.Swap("").(string)
	return message
}

func (f *watchFeed) Poll(ctx context.Context, afresh bool) (*live.Frame, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	due := afresh || !f.Now().Before(f.readAt)
	if f.failure != nil && !due {
		return nil, f.failure
	}
	head, err := f.engine.Head(ctx)
	if err != nil {
		return nil, f.failed(err)
	}
	if f.probe(ctx) || afresh {
		f.engine.Forget()
	} else if !due && head == f.head {
		return nil, nil
	}
	return f.read(ctx)
}

func (f *watchFeed) failed(err error) error {
	f.failure, f.readAt = err, f.Now().Add(watchRetry)
	return err
}

// probe reports whether GitHub may have changed, if it is time to ask.
func (f *watchFeed) probe(ctx context.Context) bool {
	if f.Now().Before(f.probeAt) {
		return false
	}
	f.probeAt = f.Now().Add(watchProbeEvery)
	fingerprint, err := f.engine.Probe(ctx)
	if err != nil {
		f.warn(err.Error())
		return false
	}
	return f.changes.Observe(fingerprint, f.Now())
}

func (f *watchFeed) read(ctx context.Context) (*live.Frame, error) {
	result, err := f.engine.Preview(ctx, wake.Overview{Tick: f.tick})
	if err != nil {
		return nil, f.failed(err)
	}
	now := f.Now()
	f.head, f.failure, f.readAt = result.Head, nil, now.Add(watchReadEvery)
	if len(result.Problems) > 0 {
		f.readAt = now.Add(watchProbeEvery)
	}
	// A hold ends without a commit.
	if due := schedule.NextDue(result.State, result.Config, now); !due.IsZero() && due.Before(f.readAt) {
		f.readAt = due
	}
	if len(result.Warnings) > 0 {
		f.warn(strings.Join(result.Warnings, "; "))
	}
	frame := &live.Frame{
		OverviewReport: *wake.ReportOf[*explain.OverviewReport](result.Plan), Recent: result.Recent,
		Problems: list.Map(result.Problems, error.Error),
	}
	if frame.Status != nil {
		f.screen.AimCures(frame.Status.Waiting)
	}
	if f.drafts != nil {
		frame.Drafts = f.drafts()
	}
	return frame, nil
}

func (f *watchFeed) Steer(ctx context.Context, command wake.Command) (string, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	result, err := f.engine.Do(ctx, command)
	if err != nil {
		return "", err
	}
	f.readAt = time.Time{}
	said := slices.Concat(result.Notes, result.Warnings, list.Map(result.Problems, error.Error))
	return strings.Join(said, "; "), nil
}

func (f *watchFeed) Open(item model.Ref) error { return browse(f.itemURL(item)) }

func browse(url string) error {
	if err := browser.New("", io.Discard, io.Discard).Browse(url); err != nil {
		return fmt.Errorf("no browser opened %s; set GH_BROWSER: %w", url, err)
	}
	return nil
}
