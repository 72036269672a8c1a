package cli

import (
	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/journal"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake/model"
)

// turnRecords returns as much of this machine's journal as can be read.
func turnRecords(e *engine.Engine, warn func(string)) []journal.Record {
	records, err := journal.Of(e).Records()
	if err != nil {
		warn(err.Error())
	}
	return records
}

// lastDrafts reads the texts only of those that it returns.
func lastDrafts(e *engine.Engine, filter logFilter, limit int, warn func(string)) []view.Draft {
	kept, records := journal.Of(e), turnRecords(e, warn)
	var events []model.Event
	for i, record := range records {
		events = append(events, model.Event{
			Seq: int64(i + 1), At: record.TakenAt, Type: "draft", Agent: record.Agent, Item: record.Entry.Item,
			Pulse: record.Pulse,
		})
	}
	return view.Mapped(last(filter.pick(events, e.Now()), limit), func(event model.Event) view.Draft {
		record := records[event.Seq-1]
		said := kept.Draft(record)
		if receipt := record.Receipt; receipt != nil {
			// Only the journal has what was denied with its paths.
			event.Outcome, event.Detail = string(receipt.Outcome), receipt.Detail
			if receipt.Denied != "" {
				said.Errors += "\ngh-wake: it was not permitted: " + receipt.Denied
			}
		}
		return view.Draft{
			Event: view.EventJSON(event), Source: record.Entry.Kind, Author: view.OrNull(string(record.Author)),
			Fate: view.OrNull(string(record.Fate())), Report: view.OrNull(string(record.ReportFate)),
			Prompt: said.Prompt, Output: said.Output, Errors: said.Errors,
		}
	})
}

func (a *app) drafts(filter logFilter, limit int) error {
	drafts := lastDrafts(a.Engine, filter, limit, a.warn)
	a.ifNone(len(drafts), "This machine has run no such turn.")
	return a.Print(drafts, func() error { return a.Screen.Drafts(drafts) })
}
