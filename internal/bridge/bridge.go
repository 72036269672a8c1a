// Package bridge is the local loop that takes pulses and runs this machine's
// agents. Begin with [Run].
package bridge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/harness/session"
	"example.com/gh-wake/internal/journal"
	"example.com/gh-wake/internal/turn"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/deal"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
	"github.com/gofrs/flock"
)

const (
	// DefaultPoll is how often a bridge looks at the state branch.
	DefaultPoll = 5 * time.Second
	// Turns that start together are recorded in one commit, if they start within this time.
	startWindow     = 2 * time.Second
	shutdownTimeout = 30 * time.Second
)

// ErrRunning means that this machine already has a bridge for the repository.
var ErrRunning = errors.New("another bridge on this machine already serves this repository")

// Observer is told what a bridge does. Only Warn is called from several goroutines.
type Observer interface {
	Ticked(report *deal.TickReport)
	Took(turn model.Turn)
	Ended(record journal.Record)
	// Recorded gets the events of each commit that this bridge has made.
	Recorded(events []model.Event)
	Warn(message string)
}

// Options configure [Run].
type Options struct {
	Engine   *engine.Engine
	Observer Observer
	Verbs    turn.Verbs
	Targets  []model.Name
	Poll     time.Duration
	// Once ticks once, runs at most one turn for each agent, and returns.
	Once bool
	// UntilAllLeave returns when no agent is left and all is recorded.
	UntilAllLeave bool
}

type bridge struct {
	Options
	runner    *turn.Runner
	machineID string
	machine   config.Machine
	agents    []config.Subscription
	worker    Worker // zero on a machine of its own

	sessions map[model.Name]session.Presence
	seats    seats
	notifier notifier

	last    engine.Result // the newest that is known of the state branch
	turns   map[model.Name]*running
	updates chan update
	ran     map[model.Name]bool

	// What waits to be committed.
	pending  []wake.Command
	receipts []journal.Record

	watch    watch
	problems []error
}

func newBridge(opts Options) *bridge {
	opts.Poll = cmp.Or(opts.Poll, DefaultPoll)
	return &bridge{Options: opts, runner: turn.New(opts.Engine), turns: map[model.Name]*running{}, updates: make(chan update), ran: map[model.Name]bool{}}
}

// Run serves a repository until the context ends. It then stops the turns that
// it started and records them.
func Run(ctx context.Context, opts Options) error {
	b := newBridge(opts)
	if err := b.loadMachine(); err != nil {
		return err
	}
	if len(b.agents) == 0 {
		return fault.Misused.Errorf("no agent has joined %s on this machine; run: gh wake join AGENT", b.Engine.Site.Repo)
	}
	release, err := b.lock()
	if err != nil {
		return err
	}
	defer release()
	if b.machineID, err = b.Engine.Dirs.MachineID(); err != nil {
		return err
	}
	// This also sets the clock, by which old turns are judged.
	if b.last, err = b.Engine.Preview(ctx); err != nil {
		return err
	}
	b.seats.dir = filepath.Join(b.Engine.Dirs.State, "seats")
	defer b.seats.keep(0)
	b.notifier.open(b.runner.Journal.Dir, b.last)
	defer func() { b.notifier.wait(b.Observer) }()
	b.recoverJournal(ctx)
	err = b.loop(ctx)
	return errors.Join(append(b.problems, err, b.shutDown(ctx))...)
}

func (b *bridge) lock() (release func(), err error) {
	if err := os.MkdirAll(b.runner.Journal.Dir, 0o700); err != nil {
		return nil, fmt.Errorf("cannot make the journal; check XDG_STATE_HOME: %w", err)
	}
	lock := flock.New(b.runner.Journal.LockPath())
	if locked, err := lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, ErrRunning
	}
	return func() { _ = lock.Unlock() }, nil // the process's end releases it too
}

// loadMachine reads the config anew, so that join and leave need no restart.
func (b *bridge) loadMachine() error {
	if b.isWorker() {
		return nil
	}
	machine, err := b.Engine.Dirs.Machine()
	if err != nil {
		return err
	}
	b.machine = machine
	for _, before := range b.agents {
		if _, still := b.subscription(before.Agent); !still {
			// A commit of ours may have crossed that of gh wake leave.
			b.pending = append(b.pending, wake.Leave{Agent: before.Agent, Machine: b.machineID})
		}
	}
	b.agents = machine.For(b.Engine.Site.Host, b.Engine.Site.Repo)
	return nil
}

func (b *bridge) subscription(name model.Name) (config.Subscription, bool) {
	return b.machine.Find(b.Engine.Site.Host, b.Engine.Site.Repo, name)
}

func (b *bridge) loop(ctx context.Context) error {
	poll := time.NewTicker(b.Poll)
	defer poll.Stop()
	if !b.Once {
		b.probe(ctx)
	}
	// A first step that is refused would be refused all night.
	err := b.step(ctx, !b.isWorker())
	if err != nil && (b.Once || fault.Of(err) != fault.Failed) {
		return err
	}
	b.warn(ctx, err)
	var startsDue <-chan time.Time
	for ctx.Err() == nil && (b.started() > 0 || !b.Once && (!b.UntilAllLeave || len(b.agents) > 0)) {
		due, tick := false, false
		select {
		case <-ctx.Done():
		case <-startsDue:
			due = true
		case u := <-b.updates:
			b.receive(u)
			if due = u.record != nil || b.allStarted(); !due && startsDue == nil {
				startsDue = time.After(startWindow)
			}
		case <-poll.C:
			due, tick = b.look(ctx)
		}
		if due && ctx.Err() == nil {
			startsDue = nil
			b.warn(ctx, b.step(ctx, tick && !b.Once))
		}
	}
	return nil
}

// shutDown ends the turns and commits what is left.
func (b *bridge) shutDown(ctx context.Context) error {
	for b.started() > 0 {
		for _, t := range b.turns {
			t.stop(turn.Stopped("its bridge was stopped"))
		}
		b.receive(<-b.updates)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
	defer cancel()
	if len(b.pending)+len(b.receipts) > 0 {
		result, err := b.Engine.Do(ctx, b.waiting(ctx)...)
		if err != nil {
			return fmt.Errorf("the receipts stay in the journal for the next bridge: %w", err)
		}
		b.landed(result)
	}
	b.tidy(ctx)
	return nil
}

func (b *bridge) tidy(ctx context.Context) {
	b.warn(ctx, b.runner.Tidy(ctx, b.last))
}

// warn reports a failure that the bridge outlives, unless shutting down caused it.
func (b *bridge) warn(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		b.Observer.Warn(err.Error())
	}
}
