package world

import (
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// KnownTitle returns an item's title for a row that names it, and never causes a read: it is the one that was read
// anyway, or else the one that was stored at its claim. The state branch and agents see such rows too, so it is empty
// for an item that is too private, and for a stranger's that no writer has vouched for.
func KnownTitle(w *World, ref model.Ref) string {
	// It is also called in the middle of a change, so it leaves no index behind that would be out of date.
	team, placed := w.team, w.placed
	w.unasking = true
	defer func() { w.unasking, w.team, w.placed = false, team, placed }()
	if item, read := w.Snapshot.LastRead(ref).Get(); read && TooPrivate(w, item.Private) {
		return ""
	} else if read && item.Title != "" && VouchedFor(w, item) {
		return item.Title
	}
	pulls, _ := w.Snapshot.Pulls[ref.Repo].Get()
	pull, open := list.Find(pulls, func(pull model.Pull) bool { return pull.Ref == ref })
	if open && ref.Repo == w.Home && (w.Record(ref).Opened || Trusted(w, ref.Repo, pull.Author)) {
		return pull.Title
	}
	for _, lock := range model.LocksOf(ref) {
		if title := w.Work(lock).Title; title != "" {
			return title
		}
	}
	return ""
}

// TitlesOfPulls returns [KnownTitle] for each of home's open pull requests that has a record.
func TitlesOfPulls(w *World) model.Titles {
	titles := model.Titles{}
	pulls, _ := w.Snapshot.Pulls[w.Home].Get()
	for _, pull := range pulls {
		if _, stored := w.State.Work[model.Lock{Item: pull.Ref}]; stored {
			titles[pull.Ref] = KnownTitle(w, pull.Ref)
		}
	}
	return titles
}
