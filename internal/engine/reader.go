package engine

import (
	"context"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
)

// Reader decides on the state of one result, apart from its engine, so that a
// turn can ask while the bridge goes on. It can change nothing.
type Reader struct {
	Home        model.Home
	Config      model.Config
	StateBranch string

	engine *Engine
	state  model.State
}

// Reader returns one that starts from what the engine has read. Another goroutine may then use it.
func (e *Engine) Reader(result Result) *Reader {
	return &Reader{result.Home, result.Config, e.branch.Name, e.Fork(), result.State}
}

// Decide reads GitHub as far as the command needs it, but not the state branch.
func (r *Reader) Decide(ctx context.Context, command wake.Command) (wake.Plan, error) {
	e := r.engine
	return e.decide(ctx, wake.Input{
		Began: e.Now(), Config: r.Config, State: r.state, Snapshot: e.snapshot, KeepScan: true,
	}, []wake.Command{command})
}

// State reads the state branch as it is now.
func (r *Reader) State(ctx context.Context) (model.State, error) {
	_, _ = r.engine.Head(ctx) // it may save the fetch, which reports a failure
	result, err := r.engine.Preview(ctx)
	return result.State, err
}
