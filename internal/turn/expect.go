package turn

import (
	"context"
	"sync"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/workspace"
	"example.com/gh-wake/wake/model"
)

// expected is the fetch for a turn that is being taken.
type expected struct {
	pulse model.PulseID
	wait  func() error
}

// Expect fetches for a turn while the push that takes it is under way. The state has been read by then, so the fetch
// finds all work that it tells of. Call it from the engine's goroutine, and again after a lost race.
func (r *Runner) Expect(ctx context.Context, taken model.Turn, sub config.Subscription) {
	if !sub.HasWorkspaces() {
		return
	}
	store := r.bareStore(taken.Entry.Item.Repo, taken.Home, r.engine.Source().StateBranch)
	wait := sync.OnceValue(func() error {
		ctx, cancel := context.WithTimeout(ctx, startWithin-harnessStart)
		defer cancel()
		return store.FetchFor(ctx, workspace.Spec{Pull: pullToRead(taken.Entry)})
	})
	r.expected.Store(taken.Pulse.Agent, expected{taken.Pulse.ID, wait})
	go func() { _ = wait() }() // after a failure the turn fetches by itself
}

// wasFetched waits for the fetch of [Runner.Expect], and reports whether there was one that worked.
func (r *Runner) wasFetched(pulse model.Pulse) bool {
	stored, _ := r.expected.LoadAndDelete(pulse.Agent)
	ahead, _ := stored.(expected)
	return ahead.wait != nil && ahead.pulse == pulse.ID && ahead.wait() == nil
}

// prepareNext gets the next workspace ready while the agent works.
func (t *turn) prepareNext(ctx context.Context) {
	if !t.link.MoreTurns || t.space == nil || !t.sub.Confined() {
		return
	}
	ctx, cancel := context.WithCancel(ctx)
	var preparing sync.WaitGroup
	preparing.Go(func() { t.space.PrepareNext(ctx) })
	t.onClose(func() { cancel(); preparing.Wait() })
}
