package ledger

import (
	"time"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

// PullMerged is why a task is complete although its issue stayed open.
var PullMerged = model.StageReason{Text: "its pull request was merged", Code: model.CodePullMerged}

// CloseLag is how long GitHub is given to close the issues of a merged pull request.
const CloseLag = 2 * time.Minute

// Deliver ends an issue's claim if its pull request is ready for review.
func Deliver(l *Ledger, work model.Work, item model.Item) bool {
	var ref model.Ref
	if pull, ok := world.PullOf(l.World, work); ok && !pull.Draft {
		ref = pull.Ref
		AdoptPull(l, work, ref)
	}
	for _, closer := range item.Closers {
		pull, listed := l.OpenPull(closer.Ref)
		ready := closer.State == model.Open && listed && !pull.Draft &&
			(pull.Author.IsBot() || world.Linked(l.World, pull, work))
		merged := closer.State == model.Merged && !model.ClearlyBefore(closer.ClosedAt, work.Claim.TakenAt)
		if ref.IsZero() && (ready || merged) && !world.SecretKin(l.World, item, closer.Ref) &&
			world.Trusted(l.World, work.Item.Repo, closer.Author) {
			ref = closer.Ref
		}
	}
	if ref.IsZero() {
		return false
	}
	DeliverPull(l, work, ref)
	return true
}

// EndForClosed ends the claim on an item that is closed. A pull request that was merged before anybody looked still
// counts as delivered.
func EndForClosed(l *Ledger, work model.Work, item model.Item) {
	merged, delivered := list.Find(item.Closers, func(c model.Closer) bool {
		return work.Claim != nil && work.Claim.Kind.OpensPull() && c.State == model.Merged &&
			!model.ClearlyBefore(c.ClosedAt, work.Claim.TakenAt) && !world.SecretKin(l.World, item, c.Ref) &&
			(c.Author == work.Login || c.Author.IsBot() || c.Author == l.Member(work.Owner).Login)
	})
	if !delivered {
		EndClaim(l, work.Lock(), model.EndClosed, "")
		return
	}
	work.Mirror = nil // what is not written by now must not be
	DeliverPull(l, work, merged.Ref)
}

// AdoptPull gives a pull request the owner of its issue.
func AdoptPull(l *Ledger, issue model.Work, pull model.Ref) {
	if record := l.Record(pull); record.Owner == "" {
		record.Owner, record.Login, record.Issue = issue.Owner, issue.Login, issue.Item
		record.Stack = issue.Stack
		l.PutWork(record)
	}
}

// DeliverPull ends an issue's claim, as it has its pull request.
func DeliverPull(l *Ledger, issue model.Work, pull model.Ref) {
	issue.Pull, issue.DeliveredAt, issue.Reverted = pull, l.Now, nil
	l.PutWork(issue)
	EndClaim(l, issue.Lock(), model.EndDelivered, pull.String())
}

// Reject parks an issue whose pull request was closed unmerged. Whoever closed it did not ask for another.
func Reject(l *Ledger, issue model.Work, pull model.Ref) {
	issue.Rejected, issue.Mirror = pull, issue.Mirror.Undone()
	l.PutWork(issue)
	if issue.Parked == nil {
		Park(l, issue.Lock(), "its pull request "+pull.String()+" was closed unmerged")
	}
}

// SettleReopened takes up a pull request again that was closed unmerged, and has been reopened.
func SettleReopened(l *Ledger, issue model.Work) {
	if _, listed := l.OpenPull(issue.Rejected); !listed || !issue.Pull.IsZero() || l.Record(issue.Rejected).Closing ||
		issue.Parked != nil && issue.Parked.Awaits != "" {
		return
	}
	// The list may still show what was closed a moment ago.
	if pull, known := l.ItemSince(issue.Rejected, l.Began); !known || pull.State != model.Open {
		return
	}
	issue.Pull, issue.Rejected = issue.Rejected, model.Ref{}
	l.PutWork(issue)
	AdoptPull(l, issue, issue.Pull)
	if issue.Parked != nil {
		Unpark(l, issue.Lock(), "its pull request was reopened")
	}
}

// SettleDelivery follows the pull request of an issue that is still open.
func SettleDelivery(l *Ledger, work model.Work, item model.Item) {
	if work.Pull.IsZero() {
		return
	}
	if _, open := l.OpenPull(work.Pull); open {
		return
	}
	// Both are read afresh, or a merge could be seen before the close that it causes.
	pull, ok := l.ItemSince(work.Pull, l.Began)
	item, known := l.ItemSince(item.Ref, l.Began)
	if !ok || !known || item.State != model.Open || pull.State == model.Open || pull.State == model.Missing {
		return
	}
	ended := work.Pull
	work.Pull = model.Ref{}
	if _, reopened := model.ReopenedSince(item, pull.ClosedAt); reopened {
		work.Mirror, work.Rejected = work.Mirror.Undone(), model.Ref{}
		l.PutWork(work)
		return
	}
	if pull.State == model.Closed {
		l.PutWork(work)
		if work.Rejected != ended { // or else it was dropped, and may have been retried since
			Reject(l, work, ended)
		}
		return
	}
	if p, isTask := world.TaskOf(l.World, work.Item); isTask {
		l.PutWork(work)
		SetStageFor(l, p, model.StageComplete, PullMerged)
	} else if l.Age(pull.ClosedAt) >= CloseLag {
		l.PutWork(work)
		Park(l, work.Lock(), ended.String()+" was merged, but the issue stayed open")
	}
}
