package cli

import (
	"errors"
	"slices"
	"time"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
)

// logFilter picks events. Its zero value picks all.
type logFilter struct {
	agent  model.Name
	item   model.Ref
	homes  func() []model.Repo // the names of home, as far as they are known by then
	since  time.Duration
	events []model.EventType
}

func (a *app) logFilter(opts logOptions) (f logFilter, err error) {
	var errs [3]error
	if opts.Agent != "" {
		f.agent, errs[0] = model.ParseName(opts.Agent)
	}
	if opts.Item != "" {
		f.item, errs[1] = a.HomeItem(opts.Item)
		f.homes = a.Engine.Names
	}
	if opts.Since != "" {
		f.since, errs[2] = times.ParseDuration(opts.Since)
	}
	f.events, err = model.ParseEventTypes(opts.Events)
	return f, errors.Join(append(errs[:], err)...)
}

func (f logFilter) pick(events []model.Event, now time.Time) []model.Event {
	return list.Only(events, func(event model.Event) bool {
		return (f.agent == "" || event.Agent == f.agent) &&
			(f.item.IsZero() || f.isItem(event.Item)) &&
			(f.since == 0 || now.Sub(event.At) <= f.since) &&
			(f.events == nil || slices.Contains(f.events, event.Type))
	})
}

func (f logFilter) isItem(item model.Ref) bool {
	return item.Number == f.item.Number && (item.Repo.Is(f.item.Repo) ||
		slices.ContainsFunc(f.homes(), item.Repo.Is) && slices.ContainsFunc(f.homes(), f.item.Repo.Is))
}
