package bridge

import (
	"context"
	"errors"
	"fmt"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/journal"
	"example.com/gh-wake/internal/turn"
	"example.com/gh-wake/wake/model"
)

const runCancelled = turn.Stopped("its run was cancelled")

// Worker is a bridge for one pulse, on a machine that is thrown away afterwards.
type Worker struct {
	Subscription config.Subscription
	Pulse        model.PulseID
	// Machine must be this run's alone, or it would give up another run's turn as its own lost one.
	Machine string
}

// Work takes exactly the worker's pulse, runs the turn and records it. It joins
// nobody and never ticks. If the pulse no longer waits, no turn runs.
func Work(ctx context.Context, opts Options, worker Worker) (ran bool, err error) {
	opts.Once = true
	b := newBridge(opts)
	b.worker, b.machineID = worker, worker.Machine
	worker.Subscription.Host, worker.Subscription.Repo = b.Engine.Site.Host, b.Engine.Site.Repo
	b.agents = []config.Subscription{worker.Subscription}
	b.machine = config.Machine{Turns: 1, Subscriptions: b.agents}
	err = b.loop(ctx)
	for _, t := range b.turns {
		t.stop(runCancelled)
	}
	err = errors.Join(err, b.shutDown(ctx))
	return b.ran[worker.Subscription.Agent], errors.Join(append(b.problems, err)...)
}

func (b *bridge) isWorker() bool { return b.worker.Pulse != "" }

// amendForRunner makes a receipt true of a machine that does not outlive the turn.
func (b *bridge) amendForRunner(record *journal.Record) {
	receipt := record.Receipt
	if receipt.Stopped && receipt.Detail == string(runCancelled) {
		receipt.Outcome = model.Lost
	}
	if left := receipt.Leftovers; left != nil && len(left.Commits) > 0 && left.Saved == "" {
		receipt.Committed = false
		b.Observer.Warn(fmt.Sprintf("the last commits of %s could not be saved, and are lost with the runner", record.Agent))
	}
}
