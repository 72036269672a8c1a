package world

import (
	"time"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
)

// Deleting or renaming a label leaves no mark on its issues.
const revisionMaxAge = 24 * time.Hour

// RankedItem returns the details by which a card is judged. On a large board old
// ones do while the scan shows no change, and none can hide: a pull request that
// is closed unmerged leaves no mark on its issue, nor does a blocker that only its text names.
func RankedItem(w *World, card model.Card) (model.Item, bool) {
	if w.Snapshot.Large() {
		fact := w.Snapshot.LastRead(card.Item)
		item, known := fact.Get()
		settled := model.ClearlyBefore(card.Revision.UpdatedAt, fact.ReadAt())
		if known && settled && item.Revision == card.Revision && len(item.Closers)+len(item.NamedBlockers) == 0 &&
			w.Began.Sub(fact.ReadAt()) < revisionMaxAge {
			return item, true
		}
	}
	return w.Item(card.Item)
}

// KeepsScan reports whether a scan of any age will do to find that nothing is to be done.
func KeepsScan(w *World) bool { return w.KeepScan && w.Snapshot.Large() }

// ConfirmEntry asks for facts that are new enough to wake an agent for an entry. Its last
// pulse may have ended on another machine, which did that work or found it gone.
func ConfirmEntry(w *World, agent model.Member, entry model.Entry) {
	if entry.Kind == model.KindBacklog {
		w.backlogSince(w.ago(ScanMaxAge))
		w.RecentItem(entry.Item)
	}
	// One that ended in this decision was judged on these facts.
	last := w.Stored.Agents[agent.Name]
	if last.Pulse == nil && (entry.Kind != model.KindBacklog || last.LastOutcome == model.NoSend) &&
		w.Age(last.LastEndedAt) < ScanMaxAge {
		CatchUp(w, agent, entry, last.LastEndedAt)
		if entry.Kind != model.KindBacklog {
			w.PullsSince(entry.Item.Repo, times.Earliest(last.LastEndedAt, w.Began)) // also where it has been closed
		}
	}
}

// CatchUp asks for what another reader may have seen of an entry by some time, and this one has not.
func CatchUp(w *World, agent model.Member, entry model.Entry, seenAt time.Time) {
	since := times.Earliest(seenAt, w.Began)
	item, known := w.ItemSince(entry.Item, since)
	if w.LacksFacts() || !known || item.State != model.Open {
		return
	}
	w.PullsSince(entry.Item.Repo, since)
	switch card, onBoard := CardOf(w, entry.Item); {
	case entry.Kind != model.KindBacklog:
		w.ActivitySince(entry.Item.Repo, since)
		assignedSince(w, agent, since)
	case !onBoard || !card.Open:
		w.backlogSince(since)
	case card.ID != "":
		CardSince(w, card.ID, since)
	}
}
