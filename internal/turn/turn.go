// Package turn runs one turn on this machine, from its workspace to its
// receipt. Begin with [New] and [Runner.Run]; the stages are in turn.stages.
package turn

import (
	"context"
	"errors"
	"sync"
	"time"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/journal"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
)

const (
	// After the deadline the pulse counts as lost, and another machine may have the item.
	startWithin = model.StartDeadline - 30*time.Second
	// Of that time, a harness gets at least this much.
	harnessStart = 30 * time.Second
	// Work that the guard refuses goes back to its session this often.
	mendRounds = 2
)

// Runner runs the turns of one repository, several at once.
type Runner struct {
	Journal journal.Journal
	engine  *engine.Engine
}

// New returns a runner. It uses only those methods of the engine that any goroutine may call.
func New(e *engine.Engine) *Runner { return &Runner{Journal: journal.Of(e), engine: e} }

// Link joins a running turn to its bridge.
type Link struct {
	Reader *engine.Reader
	// Engine is the turn's own, for its agent's verbs.
	Engine  *engine.Engine
	Verbs   Verbs
	Started func()
	Warn    func(message string)
	Edges   <-chan model.TurnEdge // the agent's own check-ins
}

// Stopped is the cause with which a bridge ends a turn through no fault of the agent.
type Stopped string

func (s Stopped) Error() string { return string(s) }

// Overdue is the cause with which a turn ends at its time limit.
type Overdue time.Duration

func (o Overdue) Error() string {
	return "it ran past its limit of " + times.Short(time.Duration(o)) + " (limits.turn)"
}

// turn is one that is running.
type turn struct {
	*Runner
	taken model.Turn
	sub   config.Subscription
	link  Link
	began time.Time

	changes     *changes // nil where the agent works out of our sight
	notes       []string // on its workspace, for the brief
	begun       bool     // its workspace holds earlier work
	refusedHead string   // the commit that the guard last sent back
	closers     []func()

	mu     sync.Mutex // an adapter and the channel call back from several goroutines
	record journal.Record
}

// Run runs a turn to its end, or until the context ends with a [Stopped] or
// [Overdue] cause. The record that it returns has a receipt. An error means
// that the journal may not have it.
func (r *Runner) Run(ctx context.Context, taken model.Turn, sub config.Subscription, link Link) (journal.Record, error) {
	t := &turn{Runner: r, taken: taken, sub: sub, link: link, began: time.Now(), record: journal.Record{
		Pulse: taken.Pulse.ID, Agent: taken.Pulse.Agent, Entry: taken.Entry, TakenAt: taken.Pulse.TakenAt,
		TimeLimit: taken.TimeLimit, Adapter: sub.Adapter, Branch: taken.Branch,
	}}
	defer t.close()
	ctx, cancel := context.WithTimeoutCause(ctx, taken.TimeLimit, Overdue(taken.TimeLimit))
	defer cancel()
	session := watchSession(ctx, sub, taken)
	receipt, err := t.stages(ctx)
	if receipt = t.explain(ctx, receipt, err); t.record.Started {
		session.complete(ctx, &receipt)
	}
	return t.conclude(ctx, receipt)
}

// stages takes a turn as far as its work can be published, which [turn.conclude] does however it ends.
//
//	prepare ─▶ run (confined) ─▶ guard ─▶ publish
//	                ▲─ what it refused ─┘
func (t *turn) stages(ctx context.Context) (wake.Finish, error) {
	starting, cancel := context.WithTimeout(ctx, startWithin-harnessStart)
	defer cancel()
	if err := t.prepare(starting); err != nil {
		return wake.Finish{}, err
	}
	if t.onlyNeedsPushing(starting) {
		return t.receipt(harness.Report{Outcome: model.Finished, Detail: "its finished work needed no model"}), nil
	}
	if err := t.setUp(starting); err != nil {
		return wake.Finish{}, err
	}
	// This comes last, as the work may go while a workspace is being set up.
	composed, err := t.compose(starting)
	if err != nil || composed.NoSend != "" {
		return t.unsent(composed), err
	}
	agent, err := t.startAgent(ctx, composed)
	if err != nil {
		return wake.Finish{}, err
	}
	agent.run(ctx, composed.Brief)
	for range mendRounds {
		refusals := t.refusalsToMend(ctx, agent.report)
		if len(refusals) == 0 {
			break
		}
		agent.run(ctx, composed.Brief.Refused(refusals))
	}
	return agent.end(ctx), nil
}

// note changes the record, and keeps it for a bridge that comes after a crash.
func (t *turn) note(change func(*journal.Record)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change(&t.record)
	_ = t.Journal.Save(t.record) // the lock alone still shows a survivor
}

func (t *turn) onClose(step func()) { t.closers = append(t.closers, step) }

func (t *turn) close() {
	for i := len(t.closers) - 1; i >= 0; i-- {
		t.closers[i]()
	}
}

func isOverdue(cause error) bool {
	_, overdue := errors.AsType[Overdue](cause)
	return overdue
}
