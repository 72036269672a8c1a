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
	// Machine must be unique to the run. A bridge gives up any turn of its machine that it does not know.
	Machine string
}

// Work takes exactly the worker's pulse, runs the turn and records it. It joins
// nobody and never ticks. If the pulse no longer waits, no turn runs.
func Work(ctx context.Context, opts Options, worker Worker) (ran bool, err error) {
	return newBridge(opts).work(ctx, worker)
}

func (b *bridge) work(ctx context.Context, worker Worker) (ran bool, err error) {
	b.Once, b.onlyPulse, b.machineID = true, worker.Pulse, worker.Machine
	worker.Subscription.Host, worker.Subscription.Repo = b.site.Host, b.site.Repo
	b.agents = []config.Subscription{worker.Subscription}
	b.machine = config.Machine{Turns: 1, Subscriptions: b.agents}
	b.readMachine = func() (config.Machine, error) { return b.machine, nil }
	err = b.loop(ctx)
	for _, t := range b.turns {
		t.stop(runCancelled)
	}
	err = errors.Join(err, b.shutDown(ctx))
	return b.ran[worker.Subscription.Agent], errors.Join(append(b.problems, err)...)
}

func (b *bridge) isWorker() bool { return b.onlyPulse != "" }

// amendForWorker corrects a receipt for a machine whose disk is thrown away after the turn.
func (b *bridge) amendForWorker(record *journal.Record) {
	receipt := record.Receipt
	if receipt.Stopped && receipt.Detail == string(runCancelled) {
		receipt.Outcome = model.Lost
	}
	if left := receipt.Leftovers; left != nil && len(left.Commits) > 0 && left.Saved == "" {
		receipt.Committed = false
		b.Observer.Warn(fmt.Sprintf(
			"the last commits of %s could not be saved, and are lost with the runner", record.Agent))
	}
}
