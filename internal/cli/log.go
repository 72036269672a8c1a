package cli

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"example.com/gh-wake/internal/bridge"
	"example.com/gh-wake/internal/pause"
	"example.com/gh-wake/internal/verbs"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

const (
	followStart  = 10  // following starts with this many events, as tail does
	followWindow = 200 // and then reads no more than these, while they hold the last one that it has seen
)

var logCommand = command{
	Group: verbs.Look, Run: logOptions{Poll: bridge.DefaultPoll},
	Use:   "log",
	Short: "Show what happened, oldest first",
	Example: `  gh wake log --since 12h --agent ada
  gh wake log --item 12
  gh wake log --event pulse.ended,item.parked --follow
  gh wake log --drafts --limit 1`,
}

type logOptions struct {
	Agent  string        `flag:"agent" help:"only this {agent}"`
	Item   verbs.Subject `flag:"item" help:"only this {item}"`
	Events []string      `flag:"event" split:"commas" help:"only these {events}; pulse stands for all of pulse.*"`
	Since  string        `flag:"since" help:"only the last {duration}, such as 12h"`
	Limit  int           `flag:"limit,L" help:"only the last {n} (default all)"`
	Follow bool          `flag:"follow,f" help:"keep printing new events; as JSON, a list for each batch"`
	Poll   time.Duration `flag:"poll" help:"how often --follow looks"`
	Drafts bool          `flag:"drafts" help:"show the prompts and output of this machine's turns"`
}

// last returns the last n of a list, or with 0 all.
func last[T any](all []T, n int) []T { return list.Tail(all, cmp.Or(n, len(all))) }

func (opts logOptions) run(a *app) error {
	switch {
	case opts.Limit < 0:
		return fault.Misused.Errorf("--limit is %d; use a number above zero", opts.Limit)
	case opts.Poll < minPoll:
		return pollTooShort(opts.Poll)
	case opts.Drafts && (opts.Follow || opts.Events != nil):
		return fault.Misused.Errorf("--drafts goes with neither --follow nor --event")
	}
	filter, err := a.logFilter(opts)
	switch {
	case err != nil:
		return err
	case opts.Drafts:
		return a.drafts(filter, opts.Limit)
	case opts.Follow && opts.Since == "":
		opts.Limit = cmp.Or(opts.Limit, followStart)
	}
	stop := a.Screen.Busy("Reading the log")
	all, err := a.Engine.Log(a.Ctx, 0)
	stop()
	if err != nil {
		return err
	}
	if _, err := a.Engine.Config(a.Ctx); err != nil {
		a.warn("nobody is woken until this is mended: " + err.Error())
	}
	events := last(filter.pick(all, a.Engine.Now()), opts.Limit)
	if opts.Follow {
		return a.follow(filter, opts.Poll, events, all)
	}
	a.ifNone(len(events), "No event matches, of %d in the log.", len(all))
	return a.Print(view.LogJSON(events), func() error { return a.Screen.Log(events, model.TitlesIn(all)) })
}

// follow prints events, and then those that come after the log so far.
func (a *app) follow(filter logFilter, poll time.Duration, events, log []model.Event) error {
	var head, warned string
	newest, titles := last(log, 1), model.TitlesIn(log)
	isNewest := func(event model.Event) bool {
		return len(newest) > 0 && event.Seq == newest[0].Seq && event.At.Equal(newest[0].At)
	}
	for {
		if len(events) > 0 {
			lines := func() error { return a.Screen.LogLines(events, titles) }
			if err := a.Print(view.LogJSON(events), lines); err != nil {
				return err
			}
		}
		if pause.For(a.Ctx, poll) != nil {
			return nil //nolint:nilerr // Ctrl-C is how following ends
		}
		events = nil
		moved, err := a.Engine.Head(a.Ctx)
		var all []model.Event
		if err == nil && moved != head {
			all, err = a.Engine.Log(a.Ctx, followWindow)
		}
		if len(all) == followWindow && !slices.ContainsFunc(all, isNewest) {
			all, err = a.Engine.Log(a.Ctx, 0)
		}
		if err != nil && a.Ctx.Err() == nil && err.Error() != warned {
			warned = err.Error()
			a.warn(warned)
		}
		if err != nil || moved == head {
			continue
		}
		// A branch that was made anew does not hold the newest event, and is all news.
		start := slices.IndexFunc(all, isNewest) + 1
		head, warned, newest = moved, "", last(all, 1)
		maps.Copy(titles, model.TitlesIn(all))
		events = filter.pick(all[start:], a.Engine.Now())
	}
}
