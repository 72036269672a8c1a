package upkeep

import (
	"slices"

	"example.com/gh-wake/wake/backlog"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

// NoteErrands stores the comments in which a writer asks an agent to do an issue. The latest counts.
func NoteErrands(l *ledger.Ledger) {
	for _, remark := range world.Requests(l.World) {
		record := l.Record(remark.Item)
		if last := record.Errand; last != nil && (last.Comment == remark.ID || last.At.After(remark.At) ||
			last.At.Equal(remark.At) && last.Comment > remark.ID) {
			continue
		}
		// Words about work that is under way are feedback, and an item that was taken over stays a person's.
		if record.Claim != nil || record.Parked != nil || record.EndedAt.Unix() > remark.At.Unix() {
			continue
		}
		asked, found := list.Find(l.Roster().Members, func(m model.Member) bool {
			return slices.Contains(remark.Asked, m.Handle())
		})
		if !found || !world.ByPerson(l.World, remark) {
			continue
		}
		item, known := l.Item(remark.Item)
		if !known || item.IsPull ||
			backlog.FirstObstacle(l.World, item, backlog.NotOpen, backlog.Delivered).Kind != "" {
			continue
		}
		record.Errand = &model.Errand{
			Agent: asked.Leader, By: remark.Author, At: remark.At, URL: remark.URL, Comment: remark.ID,
		}
		l.PutWork(record)
		l.Log(model.Event{
			Type: model.EventErrand, Agent: asked.Leader, Item: remark.Item,
			Detail: "by " + string(model.Person(remark.Author)),
		})
	}
}
