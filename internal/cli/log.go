package cli

import (
	"cmp"
	"context"
	"slices"
	"time"

	"example.com/gh-wake/internal/bridge"
	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/pause"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
	"github.com/spf13/cobra"
)

// Following starts with this many events, as tail does.
const followBacklog = 10

type logOptions struct {
	drafts, follow     bool
	limit              int
	poll               time.Duration
	agent, item, since string
	events             []string
}

func (a *app) logCommand() *cobra.Command {
	var opts logOptions
	cmd := &cobra.Command{
		Use:   "log",
		Short: "Show what happened, oldest first",
		Example: `  gh wake log --since 12h --agent ada
  gh wake log --item 12
  gh wake log --event pulse.ended,item.parked --follow
  gh wake log --drafts --limit 1`,
		RunE: runWith(a.log, &opts),
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.agent, "agent", "", "only this `agent`")
	flags.StringVar(&opts.item, "item", "", "only this `item`")
	flags.StringSliceVar(&opts.events, "event", nil, "only these `events`; pulse stands for all of pulse.*")
	flags.StringVar(&opts.since, "since", "", "only the last `duration`, such as 12h")
	flags.IntVarP(&opts.limit, "limit", "L", 0, "only the last `n` (default all)")
	flags.BoolVarP(&opts.follow, "follow", "f", false, "keep printing new events; as JSON, a list for each batch")
	flags.DurationVar(&opts.poll, "poll", bridge.DefaultPoll, "how often --follow looks")
	flags.BoolVar(&opts.drafts, "drafts", false, "show the prompts and output of this machine's turns")
	return a.withFormats(cmd)
}

func last[T any](list []T, n int) []T {
	if n == 0 {
		return list
	}
	return list[max(0, len(list)-n):]
}

func (a *app) log(ctx context.Context, opts logOptions) error {
	switch {
	case opts.limit < 0:
		return fault.Misused.Errorf("--limit is %d; use a number above zero", opts.limit)
	case opts.poll < minPoll:
		return pollTooShort(opts.poll)
	case opts.drafts && (opts.follow || opts.events != nil):
		return fault.Misused.Errorf("--drafts goes with neither --follow nor --event")
	}
	e, err := a.engine()
	if err != nil {
		return err
	}
	filter, err := a.logFilter(opts)
	switch {
	case err != nil:
		return err
	case opts.drafts:
		return a.drafts(e, filter, opts.limit)
	case opts.follow && opts.since == "":
		opts.limit = cmp.Or(opts.limit, followBacklog)
	}
	stop := a.busy("Reading the log")
	all, err := e.Log(ctx, 0)
	stop()
	if err != nil {
		return err
	}
	events := last(slices.DeleteFunc(slices.Clone(all), func(event model.Event) bool {
		return !filter.picks(event, e.Now())
	}), opts.limit)
	if opts.follow {
		return a.follow(ctx, e, filter, opts.poll, events, last(all, 1))
	}
	if len(events) == 0 && !a.format.wanted() {
		a.screen.Remark("No event matches, of %d in the log.", len(all))
	}
	return a.print(view.LogJSON(events), func() error { return a.screen.Log(events) })
}

// follow prints events, and then those that come after the newest so far.
func (a *app) follow(
	ctx context.Context, e *engine.Engine, filter logFilter, poll time.Duration, events, newest []model.Event,
) error {
	var head, warned string
	for {
		if len(events) > 0 {
			if err := a.print(view.LogJSON(events), func() error { return a.screen.LogLines(events) }); err != nil {
				return err
			}
		}
		if pause.For(ctx, poll) != nil {
			return nil //nolint:nilerr // Ctrl-C is how following ends
		}
		events = nil
		moved, err := e.Head(ctx)
		var all []model.Event
		if err == nil && moved != head {
			all, err = e.Log(ctx, 0)
		}
		if err != nil && ctx.Err() == nil && err.Error() != warned {
			warned = err.Error()
			a.warn(warned)
		}
		if err != nil || moved == head {
			continue
		}
		// A branch that was made anew does not hold the newest event, and is all news.
		start := slices.IndexFunc(all, func(event model.Event) bool {
			return len(newest) > 0 && event.Seq == newest[0].Seq && event.At.Equal(newest[0].At)
		}) + 1
		head, warned, newest = moved, "", slices.Clone(last(all, 1))
		events = slices.DeleteFunc(all[start:], func(event model.Event) bool { return !filter.picks(event, e.Now()) })
	}
}
