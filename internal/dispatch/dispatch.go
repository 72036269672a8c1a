// Package dispatch runs one turn on this machine: worktree, prompt, delivery
// and receipt. Begin with [New] and [Dispatcher.Run].
package dispatch

import (
	"context"
	"errors"
	"sync"
	"time"

	"example.com/gh-wake/internal/brief"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/wake"
)

const (
	// Looking at a worktree after a turn may take this long, also at shutdown.
	inspectTimeout = 30 * time.Second
	keptMessage    = 16 << 10
)

// Dispatcher runs the turns of one repository, several at once.
type Dispatcher struct {
	Journal Journal
	engine  *engine.Engine

	branches sync.Map // by repository and branch, a channel that a turn fills while it is there
}

// New returns a dispatcher. It uses only those methods of the engine that any
// goroutine may call.
func New(e *engine.Engine) *Dispatcher { return &Dispatcher{Journal: JournalOf(e), engine: e} }

// Stopped is the cause with which a bridge ends a turn through no fault of the agent.
type Stopped string

func (s Stopped) Error() string { return string(s) }

// Overdue is the cause with which a turn ends at its time limit.
type Overdue time.Duration

func (o Overdue) Error() string {
	return "it ran past its limit of " + wake.Brief(time.Duration(o)) + " (limits.turn)"
}

// Run runs a turn to its end, or until the context ends with a [Stopped] or
// [Overdue] cause. The record that it returns has a receipt. An error means
// that the journal may not have it.
func (d *Dispatcher) Run(ctx context.Context, turn wake.Turn, sub config.Subscription, link Link) (Record, error) {
	record := Record{Pulse: turn.Pulse.ID, Agent: turn.Pulse.Agent, Entry: turn.Entry, TakenAt: turn.Pulse.TakenAt, TimeLimit: turn.TimeLimit, Adapter: sub.Adapter, Branch: turn.Branch}
	ctx, cancel := context.WithTimeoutCause(ctx, turn.TimeLimit, Overdue(turn.TimeLimit))
	defer cancel()

	committed := watchBranch(ctx, sub, turn)
	report, err := (&delivery{Dispatcher: d, turn: turn, sub: sub, link: link, record: &record}).run(ctx)
	if err != nil {
		// An outage is no fault of the machine's, and gets a backoff instead of a hold.
		failure, byGit := errors.AsType[*git.Error](err)
		outage := byGit && failure.Unreachable() && !failure.Denied() || errors.Is(err, context.DeadlineExceeded)
		report = harness.Report{Outcome: wake.TurnFailed, Detail: err.Error(), Setup: !outage, Outage: outage}
	}
	record.Ended = time.Now().Round(0) // a monotonic reading would miss a sleep
	if cause := context.Cause(ctx); cause != nil && report.Outcome != wake.Limited && record.sunset == nil {
		_, overdue := errors.AsType[Overdue](cause)
		report.Outcome, report.Detail, report.Outage, report.Stopped = wake.TurnFailed, cause.Error(), false, !overdue
		report.Setup = overdue && !record.Started
	}
	receipt := d.receipt(&record, report)
	receipt.Committed, receipt.Sunset, receipt.Declined, receipt.Mute = committed(), record.sunset, record.declined, record.mute
	if sub.Session && record.Started {
		receipt.Leftovers = onBranch(LeftoversIn(context.WithoutCancel(ctx), sub.Checkout), turn.Branch)
	}
	if receipt.Report != "" {
		record.ReportFate = Suppressed
		if link.Aside.Config.PostsReports(turn.Private) {
			record.ReportFate = Delivered
		}
	} else if brief.HasUnclosedReport(report.Message) {
		record.ReportFate = Unclosed
	}
	return d.conclude(ctx, record, receipt)
}

// onBranch leaves out a checkout that is on another branch, whose edits are a person's.
func onBranch(leftovers *wake.Leftovers, branch string) *wake.Leftovers {
	if leftovers == nil || leftovers.Branch != branch {
		return nil
	}
	return leftovers
}

// Link joins a running turn to its bridge.
type Link struct {
	Aside   *engine.Aside
	Started func()
	Edges   <-chan wake.TurnEdge // the agent's own check-ins
}

// enter waits until no other turn is in the branch's worktree: one that has just
// lost its claim takes a moment to end.
func (d *Dispatcher) enter(ctx context.Context, turn wake.Turn) (leave func(), err error) {
	if turn.Branch == "" {
		return func() {}, nil
	}
	stored, _ := d.branches.LoadOrStore(string(turn.Entry.Item.Repo)+":"+turn.Branch, make(chan struct{}, 1))
	seat, _ := stored.(chan struct{})
	select {
	case seat <- struct{}{}:
		return func() { <-seat }, nil
	case <-ctx.Done():
		return nil, errors.New("another turn is still running in it")
	}
}
