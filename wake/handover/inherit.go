package handover

import (
	"slices"

	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

// Covers reports whether a handoff covers an item, or its issue or pull request.
func Covers(w *world.World, ref model.Ref) func(model.Handoff) bool {
	work := w.Record(ref)
	if pull, ok := w.OpenPull(ref); ok && work.Issue.IsZero() {
		issue, _ := world.IssueWork(w, pull)
		work.Issue = issue.Item
	}
	return func(h model.Handoff) bool { return h.Covers(ref) || !work.Issue.IsZero() && h.Covers(work.Issue) }
}

// Inheritance lists the handoffs that an agent gets with an entry, oldest first. Of those
// on its item: the last, the last with notes, and each other agent's last with unpushed
// work. Of its own: the last unread one. Of both: all whose notes are unread.
func Inheritance(w *world.World, name model.Name, entry model.Entry) []model.Handoff {
	all := Handoffs(w)
	if len(all) == 0 {
		return nil
	}
	about, wanted := Covers(w, entry.Item), map[int64]bool{}
	onItem := func(h model.Handoff) bool { return entry.Lock().Duty == model.DutyWork && about(h) }
	for _, matches := range []func(model.Handoff) bool{
		onItem,
		func(h model.Handoff) bool { return onItem(h) && !h.Empty() },
		func(h model.Handoff) bool { return h.Agent == name && h.Unread },
	} {
		if h, ok := list.Newest(all, matches); ok {
			wanted[h.ID] = true
		}
	}
	told := map[model.Name]bool{name: true}
	for _, h := range slices.Backward(all) {
		if !told[h.Agent] && onItem(h.Unpushed()) {
			told[h.Agent], wanted[h.ID] = true, true
		}
		if h.Unread && !h.Empty() && (h.Agent == name || onItem(h)) {
			wanted[h.ID] = true
		}
	}
	return list.Only(all, func(h model.Handoff) bool { return wanted[h.ID] })
}

// Succeeds reports whether a turn on an entry would be the first after a handoff.
func Succeeds(w *world.World, name model.Name, entry model.Entry) bool {
	last, had := w.Work(entry.Lock()).LastSpan()
	return slices.ContainsFunc(Inheritance(w, name, entry), func(h model.Handoff) bool {
		return h.Agent == name && h.Unread || h.Agent != name && (!had || last.Agent == h.Agent)
	})
}

// MarkRead notes that a turn has finished with the handoffs from before it in hand.
func MarkRead(l *ledger.Ledger, pulse model.Pulse) {
	for _, h := range l.State.Handoffs[pulse.Agent] {
		if h.Unread && h.Pulse != pulse.ID && !h.At.After(pulse.TakenAt) {
			h.Unread = false
			putHandoff(l, h)
		}
	}
}
