package publish

import (
	"example.com/gh-wake/wake/handover"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

func pullArrived(l *ledger.Ledger, m model.PullRequest, w model.Write, receipt model.WriteReceipt) {
	if m.Issue.IsZero() {
		return
	}
	l.PullsSince(w.Item.Repo, l.Began)
	work, tracked := l.State.Work[model.Lock{Item: m.Issue}]
	if !tracked {
		return
	}
	ledger.AdoptPull(l, work, receipt.Made)
	record := l.Record(receipt.Made)
	record.Opened = record.Opened || receipt.Opened
	l.PutWork(record)
	// A tick may have seen it first. An open session submits during its turn, whose end then delivers it.
	if work.Pull != receipt.Made && work.Rejected != receipt.Made && !world.InLiveTurn(l.World, work) {
		ledger.DeliverPull(l, work, receipt.Made)
	}
	if work = l.Work(work.Lock()); m.Draft && work.Pull == receipt.Made && !work.Drafted {
		work.Drafted = true
		l.PutWork(work)
	}
	if m.Draft {
		ParkFailing(l, work.Lock())
	}
	if p, isTask := world.TaskOf(l.World, m.Issue); isTask {
		p.Task.Pull = receipt.Made
	}
	handover.AmendHandoffs(l, w, receipt.Made)
	ledger.AnnouncePulls(l)
	ShowEvidence(l)
}
