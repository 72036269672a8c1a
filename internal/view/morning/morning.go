// Package morning is the terminal view of gh wake land, in which a person reads the night's pull requests and decides
// on each. Begin with [Run]. Every verdict comes from package wake, through a [Source].
package morning

import (
	"context"

	tea "charm.land/bubbletea/v2"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
)

// Diff is a patch as git prints it. Nothing in it is trusted.
type Diff struct {
	Text string
	Cut  bool // there is more
}

// Source is where the view reads, and where its commands go. Any goroutine may call it.
type Source interface {
	Train(ctx context.Context) (*explain.TrainReport, error)
	// Diff returns a pull request's own changes or, given an earlier head, what has changed since that.
	Diff(ctx context.Context, pull model.Assessment, base, since string) (Diff, error)
	// Judge runs a command and says what it did.
	Judge(ctx context.Context, command wake.Command) ([]string, error)
	Open(item model.Ref) error
}

// Options configure the view.
type Options struct {
	Source Source
	Repo   model.Repo
	Train  *explain.TrainReport // to begin with
	Color  bool
	Clock  times.Clock
}

// Outcome is what the person has decided.
type Outcome struct {
	// Land means that they have confirmed a landing. Without Pulls, it only carries an earlier one on.
	Land bool
	// Pulls each have the change that was shown as their head.
	Pulls []model.Tip
	// Done says what the other keys have done already.
	Done []string
}

// Run shows the view on the terminal until a key or the context ends it. It lands nothing itself.
func Run(ctx context.Context, opts Options) (Outcome, error) {
	work, cancel := context.WithCancel(ctx)
	defer cancel()
	m := newScreen(work, opts)
	_, err := tea.NewProgram(m, tea.WithContext(ctx), tea.WithoutSignalHandler()).Run()
	if ctx.Err() != nil {
		err = ctx.Err()
	}
	return m.outcome, err
}
