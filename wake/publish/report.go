package publish

import (
	"slices"

	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/world"
)

const maxReportBytes = 8000

// PostReport puts an agent's report into the outbox, where reports are posted.
func PostReport(l *ledger.Ledger, name model.Name, item model.Item, text string) {
	text = prose.Cut(prose.Mask(text), maxReportBytes)
	if text == "" || item.State == "" || item.State == model.Missing || world.TooPrivate(l.World, item.Private) ||
		!l.Config.PostsReports(item.Private) {
		return
	}
	authors := slices.Compact([]model.Login{l.Snapshot.Home.Viewer, model.ActionsBot})
	for _, lock := range model.LocksOf(item.Ref) {
		for _, span := range l.State.Work[lock].Spans {
			if !slices.Contains(authors, span.Login) {
				authors = append(authors, span.Login)
			}
		}
	}
	l.Enqueue(item.Ref, "", model.TurnReport{Agent: name, Text: text, Authors: authors})
}
