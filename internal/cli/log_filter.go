package cli

import (
	"errors"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
)

// logFilter picks events. Its zero value picks all.
type logFilter struct {
	agent  model.Name
	item   model.Ref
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
			(f.item.IsZero() || strings.EqualFold(event.Item.String(), f.item.String())) &&
			(f.since == 0 || now.Sub(event.At) <= f.since) &&
			(f.events == nil || slices.Contains(f.events, event.Type))
	})
}
