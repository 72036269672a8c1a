package ledger

import (
	"fmt"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

// AwaitVouching sets aside an issue that an agent opened while working on another, until a person touches it.
func AwaitVouching(l *Ledger, issue model.Work, by model.Name, while model.Ref, did string, since model.Moment) {
	issue.EndedAt, issue.Parked = l.Now, &model.Parking{
		Reason: fmt.Sprintf("%s %s while working on %s, and no person has vouched for it", by, did, while),
		Since:  since, Awaits: model.WaitFiled,
	}
	l.PutWork(issue)
	l.Log(model.Event{Type: model.EventFiled, Agent: by, Item: issue.Item, Detail: while.String()})
}

// NoteOpenedIssues finds the issues that an unconfined agent may have opened by itself in the turn that has just
// ended. They have a writer's login, and as ordinary work each could lead to the next for ever.
func NoteOpenedIssues(l *Ledger, during model.Work, span model.Span) {
	if span.Confined || span.Resubmit || span.End == nil {
		return
	}
	activity, _ := l.Activity(during.Item.Repo)
	for _, remark := range activity.Remarks {
		own := l.Roster().ByLogin[remark.Author] == span.Agent
		if remark.Kind != model.Opening || remark.Ours || remark.Key != "" || !own && remark.Author != span.Login ||
			!span.Covers(span.Login, remark.ID, remark.At) {
			continue
		}
		record := l.Record(remark.Item)
		if item, _ := l.Item(remark.Item); item.IsPull || record.Owner != "" || record.Parked != nil {
			continue
		}
		record.DuringTurn = true
		did := "may have opened it"
		if own || remark.Tagged != "" {
			did = "opened it"
		}
		if world.NeedsVouching(l.World, during, remark.Author, remark.Tagged) {
			AwaitVouching(l, record, span.Agent, during.Item, did, *span.End)
		} else {
			l.PutWork(record)
		}
	}
}
