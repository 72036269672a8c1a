package cli

import (
	"cmp"

	"example.com/gh-wake/internal/verbs"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/internal/view/live"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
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

var errNoTerminal = fault.Misused.Errorf(
	"gh wake watch needs a terminal for its input and output; in a script or a pipe, run: gh wake status")

type watchOptions struct{}

func (watchOptions) run(a *app) error {
	if !hasTerminal() {
		return errNoTerminal
	}
	feed := &watchFeed{}
	opts, err := a.watch(feed)
	if err != nil {
		return err
	}
	// The view cancels what is under way as it ends. Wait, so that no git is left behind.
	defer feed.mu.Lock()
	return live.Run(a.Ctx, opts)
}

// watchAll shows several repositories. One that cannot be opened says so in its place.
func (a *app) watchAll(repos []joinedRepo) error {
	if !hasTerminal() {
		return errNoTerminal
	}
	var all []live.Options
	for _, repo := range repos {
		feed := &watchFeed{}
		opts, err := a.in(repo, a.Screen).watch(feed)
		if err != nil {
			opts = live.Options{Source: live.Broken{Err: err}, Color: a.Screen.Color}
		}
		opts.Repo = model.Repo(repo.name)
		all = append(all, opts)
		defer feed.mu.Lock() // as for one
	}
	return live.RunAll(a.Ctx, all)
}

// watch connects a feed to the app's repository.
func (a *app) watch(feed *watchFeed) (live.Options, error) {
	e, err := openEngine(a.repo, feed.warn) // a warning must not be printed over the view
	a.Engine = e
	if err != nil {
		return live.Options{}, err
	}
	tick, tickErr := a.ownTick()
	as, err := a.declared()
	feed.engine, feed.tick, feed.itemURL, feed.screen = e, tick, itemURL(e.Site), a.Screen
	feed.drafts = func() []view.Draft { return lastDrafts(e, logFilter{}, watchedDrafts, feed.warn) }
	opts := live.Options{Source: feed, Repo: e.Site.Repo, As: as, Color: a.Screen.Color, Clock: a.Screen.Clock}
	return opts, cmp.Or(err, tickErr)
}
