package view

import (
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/model"
)

// Entry is the JSON of a queue's entry.
type Entry struct {
	Item  model.Ref  `json:"item"`
	Kind  model.Kind `json:"kind"`
	Title string     `json:"title"`
	Why   string     `json:"why,omitempty"`
}

// QueueJSON returns the JSON of a queue.
func QueueJSON(report *explain.QueueReport) []Entry {
	return Mapped(report.Entries, entryJSON)
}

func entryJSON(e model.Entry) Entry { return Entry{e.Item, e.Kind, e.Title, e.Why} }

// Queue shows a queue in pickup order.
func (s Screen) Queue(report *explain.QueueReport) error {
	s.backlog(report.Release, report.Census)
	return s.table("ITEM | KIND | TITLE", Mapped(report.Entries, func(e model.Entry) []string {
		return []string{e.Item.String(), string(e.Kind), s.shortened(e.Title, len(e.Item.String())+16)}
	}))
}
