package publish

import (
	"example.com/gh-wake/wake/handover"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

func pullArrived(l *ledger.Ledger, message model.PullRequest, write model.Write, receipt model.WriteReceipt) {
	if message.Issue.IsZero() {
		return
	}
	l.PullsSince(write.Item.Repo, l.Began)
	work, tracked := l.State.Work[model.Lock{Item: message.Issue}]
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
	if work = l.Work(work.Lock()); message.Draft && work.Pull == receipt.Made && !work.Drafted {
		work.Drafted = true
		l.PutWork(work)
	}
	if message.Draft {
		ParkFailing(l, work.Lock())
	}
	if p, isTask := world.TaskOf(l.World, message.Issue); isTask {
		p.Task.Pull = receipt.Made
	}
	handover.AmendHandoffs(l, write, receipt.Made)
	ledger.AnnouncePulls(l)
	ShowEvidence(l)
}
