package cli

import (
	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/journal"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake/model"
)

// lastDrafts reads the texts only of those that it returns.
func lastDrafts(e *engine.Engine, filter logFilter, limit int) (drafts []view.Draft, err error) {
	kept := journal.Of(e)
	records, err := kept.Records()
	var picked []journal.Record
	for i, record := range records {
		event := model.Event{
			Seq: int64(i + 1), At: record.TakenAt, Type: "draft", Agent: record.Agent, Item: record.Entry.Item,
			Pulse: record.Pulse,
		}
		if !filter.picks(event, e.Now()) {
			continue
		}
		if record.Receipt != nil {
			event.Outcome, event.Detail = string(record.Receipt.Outcome), record.Receipt.Detail
		}
		picked, drafts = append(picked, record), append(drafts,
			view.NewDraft(event, string(record.Author), string(record.Fate()), string(record.ReportFate)))
	}
	drafts = append([]view.Draft{}, last(drafts, limit)...)
	for i, record := range last(picked, limit) {
		said := kept.Draft(record)
		drafts[i].Source, drafts[i].Prompt, drafts[i].Output, drafts[i].Errors = record.Entry.Kind, said.Prompt,
			said.Output, said.Errors
		// Only the journal has these with their paths.
		if receipt := record.Receipt; receipt != nil && receipt.Denied != "" {
			drafts[i].Errors += "\ngh-wake: it was not permitted: " + receipt.Denied
		}
	}
	return drafts, err
}

func (a *app) drafts(filter logFilter, limit int) error {
	drafts, err := lastDrafts(a.Engine, filter, limit)
	if err != nil {
		a.Screen.Warn("%v", err)
	}
	a.ifNone(len(drafts), "This machine has run no such turn.")
	return a.Print(drafts, func() error { return a.Screen.Drafts(drafts) })
}
