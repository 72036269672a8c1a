package cli

import (
	"cmp"
	"os"

	"example.com/gh-wake/internal/verbs"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/internal/view/live"
	"example.com/gh-wake/wake/fault"
	"github.com/cli/go-gh/v2/pkg/term"
)

var watchCommand = command{
	Group: verbs.Look, Run: watchOptions{}, NoRepo: true, NoJSON: true,
	Use:   "watch",
	Short: "Watch the agents live, and hold, resume or wake them",
	Long: `Shows what waits for a person, each agent's signals and reason, running turns, queues and
recent pulses. Watching wakes nobody: that takes a bridge or a tick. Press ? for the keys.`,
	Example: `  gh wake watch
  gh wake watch -R acme/app`,
}

type watchOptions struct{}

func (watchOptions) run(a *app) error {
	if !term.IsTerminal(os.Stdin) || !term.IsTerminal(os.Stdout) || os.Getenv("TERM") == "dumb" {
		return fault.Misused.Errorf(
			"gh wake watch needs a terminal for its input and output; in a script or a pipe, run: gh wake status")
	}
	feed := &watchFeed{}
	e, err := openEngine(a.repo, feed.warn) // a warning must not be printed over the view
	if a.Engine = e; err != nil {
		return err
	}
	tick, tickErr := a.ownTick()
	as, err := a.declared()
	if err = cmp.Or(err, tickErr); err != nil {
		return err
	}
	feed.engine, feed.tick, feed.itemURL = e, tick, itemURL(e.Site)
	feed.drafts = func() []view.Draft {
		drafts, err := lastDrafts(e, logFilter{}, watchedDrafts)
		if err != nil {
			feed.warn(err.Error())
		}
		return drafts
	}
	// The view cancels what is under way as it ends. Wait, so that no git is left behind.
	defer feed.mu.Lock()
	return live.Run(a.Ctx, live.Options{Source: feed, Repo: e.Site.Repo, As: as, Color: a.Screen.Color})
}
