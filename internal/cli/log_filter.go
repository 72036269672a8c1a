package cli

import (
	"errors"
	"slices"
	"strings"
	"time"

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
	if opts.agent != "" {
		f.agent, errs[0] = model.ParseName(opts.agent)
	}
	if opts.item != "" {
		f.item, errs[1] = a.item(opts.item)
	}
	if opts.since != "" {
		f.since, errs[2] = times.ParseDuration(opts.since)
	}
	f.events, err = model.ParseEventTypes(opts.events)
	return f, errors.Join(append(errs[:], err)...)
}

func (f logFilter) picks(event model.Event, now time.Time) bool {
	return (f.agent == "" || event.Agent == f.agent) &&
		(f.item.IsZero() || strings.EqualFold(event.Item.String(), f.item.String())) &&
		(f.since == 0 || now.Sub(event.At) <= f.since) &&
		(f.events == nil || slices.Contains(f.events, event.Type))
}
