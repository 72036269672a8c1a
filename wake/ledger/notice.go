package ledger

import (
	"slices"
	"strings"

	"example.com/gh-wake/wake/evidence"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/waits"
	"example.com/gh-wake/wake/work"
	"example.com/gh-wake/wake/world"
)

// Announce is called only where a wait begins, and its commit is what makes it happen once.
func Announce(l *Ledger, notice model.Notice) {
	l.Log(model.Event{
		Type: model.EventAnnounced, Agent: notice.Agent, Item: notice.Item, Outcome: string(notice.Kind),
		Detail: notice.Why,
	})
	notice.At = l.Now
	l.Enqueue(notice.Item, "", notice)
}

// AnnouncePulls announces the delivered pull requests that nobody has been asked to review.
func AnnouncePulls(l *Ledger) {
	news := func(ref model.Ref) bool {
		record := l.Record(ref)
		if record.Issue.IsZero() || record.Announced {
			return false
		}
		pull, open := l.OpenPull(ref)
		all, _ := world.AllPulls(l.World)
		// One that gh-wake has just opened has had no time to start its checks.
		early := record.Opened && work.ChecksMayCome(l.World, pull, all)
		early = early || open && len(l.Config.Verify) > 0 && evidence.Of(l.World, pull).Pending
		return open && len(pull.Requests) == 0 && pull.Checks != model.ChecksPending && !early
	}
	if !slices.ContainsFunc(l.Locks(), func(lock model.Lock) bool { return news(lock.Item) }) {
		return
	}
	found, _ := waits.OfPulls(l.World)
	for _, wait := range found {
		// A failed read may hide that an agent still has to fix or review it.
		if strings.HasPrefix(wait.Why, waits.NoReviewer) && news(wait.Item) && l.AllRead(wait.Item.Repo) {
			work := l.Record(wait.Item)
			work.Announced = true
			l.PutWork(work)
			Announce(l, model.Notice{Kind: model.WaitPull, Item: wait.Item, Agent: wait.Agent, Why: waits.NoReviewer})
		}
	}
}
