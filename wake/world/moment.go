package world

import (
	"time"

	"example.com/gh-wake/wake/model"
)

// MomentAt marks a time among the events of an item and its repository.
func MomentAt(w *World, at time.Time, ref model.Ref) model.Moment {
	_, known := w.Activity(ref.Repo)
	moment := model.Moment{At: at, Blind: !known}
	see := func(id string, happened time.Time) {
		if happened.Sub(at).Abs() <= model.ClockSlack {
			moment.Seen = append(moment.Seen, id)
		}
	}
	for _, remark := range remarks(w, ref.Repo) {
		see(remark.ID, remark.At)
	}
	item, _ := w.Snapshot.Items[ref].Get()
	for _, change := range item.Changes {
		see(change.ID, change.At)
	}
	return moment
}
