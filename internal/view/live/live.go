// Package live is the terminal view of gh wake watch. Begin with [Run]. It only
// renders: every verdict and reason comes from package wake, through a [Source].
//
// Bubble Tea drives the terminal. The rows are laid out here, as its tables do not share one height and one cursor.
package live

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
)

// Frame is everything that the view shows.
type Frame struct {
	explain.OverviewReport
	Recent   []model.Event // oldest first
	Drafts   []view.Draft  // of this machine, oldest first
	Problems []string      // failed reads, for which a part may be missing
}

// Source is where frames come from and commands go. Any goroutine may call it.
type Source interface {
	// Poll returns a new frame, or nil if the last one still stands.
	Poll(ctx context.Context, afresh bool) (*Frame, error)
	// Steer runs a command and says what it did.
	Steer(ctx context.Context, command wake.Command) (string, error)
	Open(item model.Ref) error
	// Warning returns what was last warned of, once. It never blocks.
	Warning() string
	// Now is GitHub's time. It never blocks.
	Now() time.Time
}

// Options configure the view.
type Options struct {
	Source Source
	Repo   model.Repo
	As     model.Name // the agent that presses the keys; empty for a person
	Color  bool
	Clock  times.Clock
}

// Run shows the view on the terminal until a key or the context ends it.
func Run(ctx context.Context, opts Options) error {
	return run(ctx, func(reads context.Context) tea.Model { return newScreen(reads, opts) })
}

func run(ctx context.Context, open func(reads context.Context) tea.Model) error {
	reads, cancel := context.WithCancel(ctx)
	defer cancel()
	_, err := tea.NewProgram(open(reads), tea.WithContext(ctx), tea.WithoutSignalHandler()).Run()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}
