// Package bridge is the loop that runs this machine's agents. A pulse is an offer of
// work to one agent, stored on the state branch. The bridge sends pulses (a tick),
// takes those of its own agents, runs a turn for each, and commits how it ended (its receipt).
//
// Begin with [Run]. The loop reaches GitHub, the turns and the journal through the
// interfaces in needs.go, so the tests run it in memory on a virtual clock.
package bridge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"example.com/gh-wake/ghsource"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/harness/session"
	"example.com/gh-wake/internal/journal"
	"example.com/gh-wake/internal/turn"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/deal"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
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
	Keeper   Keeper // nil lets the machine sleep
	// Once ticks once, runs at most one turn for each agent, and returns.
	Once bool
	// UntilAllLeave returns when no agent is left and all is recorded.
	UntilAllLeave bool
}

// bridge belongs to one goroutine. Each turn has another, and reports through updates.
type bridge struct {
	Options
	repo        repository
	runner      runner
	journal     records
	readMachine func() (config.Machine, error)
	site        ghsource.Site
	dirs        config.Dirs

	machineID string
	machine   config.Machine
	agents    []config.Subscription // those of the machine that have joined this repository
	onlyPulse model.PulseID         // set for a [Worker]

	accounts model.SharedAccounts // as the last step saw them
	sessions map[model.Name]session.Presence
	slots    slots
	notifier notifier

	last    engine.Result // the newest that is known of the state branch
	turns   map[model.Name]*running
	updates chan update
	job     jobRunner
	ran     map[model.Name]bool // who has had a turn

	// These wait for the next commit.
	pending  []wake.Command
	receipts []journal.Record

	watch     watch
	pace      pace
	workUntil time.Time // see forecast
	problems  []error   // with Once, the failed reads, which Run returns
}

func newBridge(opts Options) *bridge {
	e := opts.Engine
	opts.Poll = cmp.Or(opts.Poll, DefaultPoll)
	return &bridge{
		Options: opts, site: e.Site, dirs: e.Dirs,
		repo: &liveRepository{Engine: e}, runner: turn.New(e), journal: journal.Of(e), readMachine: e.Dirs.Machine,
		turns: map[model.Name]*running{}, updates: make(chan update), ran: map[model.Name]bool{},
	}
}

// Run serves a repository until the context ends. It then stops the turns that
// it started and records them.
func Run(ctx context.Context, opts Options) (err error) {
	b, onDisk := newBridge(opts), journal.Of(opts.Engine)
	if err := b.loadMachine(); err != nil {
		return err
	}
	if len(b.agents) == 0 {
		return fault.Misused.Errorf("no agent has joined %s on this machine; run: gh wake join AGENT", b.site.Repo)
	}
	if err := os.MkdirAll(onDisk.Dir, 0o700); err != nil {
		return fmt.Errorf("cannot make the journal; check XDG_STATE_HOME: %w", err)
	}
	lock := flock.New(onDisk.LockPath()) // it keeps a second bridge away from the journal
	if locked, err := lock.TryLock(); !locked {
		return cmp.Or(err, ErrRunning)
	}
	defer func() { _ = lock.Unlock() }() // the process's end releases it too
	onDisk.EndOrphans()
	if b.machineID, err = b.dirs.MachineID(); err != nil {
		return err
	}
	b.slots.dir, b.notifier.path = filepath.Join(b.dirs.State, "seats"), filepath.Join(onDisk.Dir, "notified")
	return b.serve(ctx)
}

// serve takes over from the machine's last bridge, loops, and shuts down.
func (b *bridge) serve(ctx context.Context) (err error) {
	// This also learns GitHub's time, by which the last bridge's turns are judged.
	if b.last, err = b.repo.Preview(ctx); err != nil {
		return err
	}
	defer b.slots.keep(0)
	if b.Keeper != nil {
		defer b.Keeper.Keep(false, false)
	}
	b.notifier.open(b.last)
	defer b.notifier.running.Wait()
	b.recoverJournal(ctx)
	err = b.loop(ctx)
	return errors.Join(append(b.problems, err, b.shutDown(ctx))...)
}

// loadMachine reads the config anew, so that join and leave need no restart.
func (b *bridge) loadMachine() error {
	machine, err := b.readMachine()
	if err != nil {
		return err
	}
	b.machine = machine
	for _, before := range b.agents {
		if _, still := b.subscription(before.Agent); !still {
			// gh wake leave has committed this too, but a later step of ours may have joined the agent again.
			b.pending = append(b.pending, wake.Leave{Agent: before.Agent, Machine: b.machineID})
		}
	}
	b.agents = machine.For(b.site.Host, b.site.Repo)
	return nil
}

func (b *bridge) subscription(name model.Name) (config.Subscription, bool) {
	return b.machine.Find(b.site.Host, b.site.Repo, name)
}

// loop waits for news from a turn or for the next poll, and makes a step if one is due.
func (b *bridge) loop(ctx context.Context) error {
	b.job.done = make(chan wake.JobDone)
	b.repo.OnTaking(func(taken model.Turn) {
		sub, _ := b.subscription(taken.Pulse.Agent)
		b.runner.Expect(ctx, taken, sub)
	})
	poll := time.NewTicker(b.Poll)
	defer poll.Stop()
	if !b.Once {
		b.probe(ctx)
	}
	err := b.step(ctx, !b.isWorker())
	// A failure may pass, but a first step that is refused would be refused all night.
	if err != nil && (b.Once || fault.Of(err) != fault.Failed) {
		return err
	}
	b.warnUnlessStopped(ctx, err)
	var startsDue <-chan time.Time // nil unless a turn has started and waits for others to start
	for ctx.Err() == nil && b.goesOn() {
		b.stayAwake()
		if b.mustStepAgain() {
			b.warnUnlessStopped(ctx, b.step(ctx, false))
			continue
		}
		due, tick := false, false
		select {
		case <-ctx.Done():
		case <-startsDue:
			startsDue, due = nil, !b.mayPutOffCommit()
		case u := <-b.updates:
			b.receive(u)
			due = u.record != nil || b.allStarted() && !b.mayPutOffCommit()
			if !due && startsDue == nil {
				startsDue = time.After(startWindow)
			}
		case done := <-b.job.done:
			b.receiveJob(done)
			due = true
		case <-poll.C:
			due, tick = b.poll(ctx)
		}
		if due && ctx.Err() == nil && !b.isWaking() {
			startsDue = nil
			b.warnUnlessStopped(ctx, b.step(ctx, tick && !b.Once))
		}
	}
	return nil
}

func (b *bridge) goesOn() bool {
	return b.isWorking() || b.mustStepAgain() || !b.Once && (!b.UntilAllLeave || len(b.agents) > 0)
}

// isWorking reports whether a turn or a job runs.
func (b *bridge) isWorking() bool { return len(b.turns) > 0 || b.job.stop != nil }

// shutDown ends the turns and commits what is left.
func (b *bridge) shutDown(ctx context.Context) error {
	for len(b.turns) > 0 {
		for _, t := range b.turns {
			t.stop(turn.Stopped("its bridge was stopped"))
		}
		b.receive(<-b.updates)
	}
	if b.job.stop != nil {
		b.job.stop()
		b.receiveJob(<-b.job.done)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
	defer cancel()
	if err := b.commitWaiting(ctx); err != nil {
		return fmt.Errorf("the receipts stay in the journal for the next bridge: %w", err)
	}
	b.warnUnlessStopped(ctx, b.runner.Tidy(ctx, b.last))
	return nil
}

// warn reports a failure that does not end the bridge.
func (b *bridge) warn(err error) {
	if err != nil {
		b.Observer.Warn(err.Error())
	}
}

// warnUnlessStopped leaves out a failure that shutting down may have caused.
func (b *bridge) warnUnlessStopped(ctx context.Context, err error) {
	if ctx.Err() == nil {
		b.warn(err)
	}
}
