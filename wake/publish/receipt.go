package publish

import (
	"errors"

	"example.com/gh-wake/wake/backlog"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/waits"
	"example.com/gh-wake/wake/world"
)

// RecordAttempt takes a write out of the outbox if GitHub has it, and else says when to try again.
func RecordAttempt(l *ledger.Ledger, receipt model.WriteReceipt) {
	write, inOutbox := l.FindWrite(receipt.Write.Key)
	if !inOutbox {
		return
	}
	changed := l.Changed
	if receipt.Err == nil {
		l.RemoveWrite(write.Key)
	}
	if receipt.Err == nil || !receipt.Made.IsZero() {
		l.Leniently(func() { arrived(l, write, receipt) })
	}
	switch {
	case receipt.Err == nil && receipt.Patient && l.Now.Before(receipt.Write.Sending.Until.Add(-model.ReceiptMargin)):
		l.Changed = changed
	case receipt.Err == nil:
	case write.Sending == nil || write.Attempts != receipt.Write.Attempts: // a later attempt has overtaken it
	case errors.Is(receipt.Err, model.ErrPointless):
		l.Leniently(func() { ledger.GiveUpWrite(l, write, receipt.Err.Error()) })
	default:
		failWrite(l, write, receipt.Err)
	}
}

// arrived does what must follow once GitHub has a write.
func arrived(l *ledger.Ledger, write model.Write, receipt model.WriteReceipt) {
	switch message := write.Message.(type) {
	case model.PullRequest:
		pullArrived(l, message, write, receipt)
	case model.NewIssue:
		issueArrived(l, write, receipt)
	case model.RoutineIssue:
		ledger.NoteRoutineIssue(l, message.Routine, receipt.Made)
	case model.RepairIssue:
		ledger.NoteRepairIssue(l, receipt.Made)
	case model.Revert:
		ledger.NoteRevert(l, receipt.Made, *message.Red.Culprit)
	case model.Return:
		ledger.NoteReturn(l, write.Item, message.Red)
	case model.Closing:
		l.ItemSince(write.Item, l.Began)
		l.PullsSince(write.Item.Repo, l.Began)
	case model.EvidenceNote:
		if message.Draft != nil && !*message.Draft {
			l.PullsSince(write.Item.Repo, l.Began) // it may be next to land
		}
	case model.ProtectedNote:
		protectedNoteArrived(l, write, receipt)
	case model.AgentComment, model.Question, model.AgentReview:
		noteRelayed(l, write, receipt)
	}
}

func failWrite(l *ledger.Ledger, write model.Write, err error) {
	sender, gap := write.Sender(write.Sending.Login), firstWriteGap
	refused := fault.Of(err) != fault.Failed
	if refused {
		gap = refusedWriteGap
	}
	sender.NotBefore = l.Now.Add(min(gap<<min(sender.Failures, 10), maxWriteGap))
	sender.Failures++
	write = write.WithSender(sender)
	write.Sending, write.Failure = nil, prose.Scrub(err.Error())
	if !write.Stuck && (refused || write.Attempts >= stuckAfter || sender.Failures >= stuckAfter) {
		write.Stuck = true
		l.Log(waits.Announcement(waits.OfStuckWrite(write)))
	}
	l.PutWrite(write)
}

// retryWrites ends the pauses of an item's failed writes.
func retryWrites(l *ledger.Ledger, ref model.Ref) {
	failed := func(write model.Write) bool { return write.Item == ref && write.Failure != "" }
	for _, write := range l.State.Outbox {
		if failed(write) {
			for _, login := range write.Logins() {
				write = write.WithSender(model.Sender{Login: login})
			}
			l.PutWrite(write)
			l.Note("Trying again to send %s", write)
		}
	}
	ReviewOutbox(l, failed)
}

// Retry sets an item going again. Only a person may do that.
func Retry(l *ledger.Ledger, ref model.Ref, speaker model.Name) error {
	if err := world.OnlyPerson(l.World, speaker, "retry "+ref.String()); err != nil {
		return err
	}
	var locks []model.Lock
	var item model.Item
	l.Leniently(func() {
		locks = world.RelatedLocks(l.World, ref)
		item, _ = l.Item(ref)
	})
	notes := len(l.Notes)
	for _, lock := range locks {
		if lock.Duty == model.DutyWork && !l.Work(lock).Issue.IsZero() && ledger.StandAlone(l, lock.Item) {
			l.Note("%s will be tried without what it stood on", lock.Item)
		}
		work := l.State.Work[lock]
		if e := work.Evidence; e != nil && e.Proof != nil && e.Proof.Outcome != model.ProofPassed &&
			!e.Proof.Outcome.AgentCanMend() {
			unproven := *e
			unproven.Proof, work.Evidence, work.Lease = nil, &unproven, model.Lease{}
			l.PutWork(work)
			l.Note("The work on %s will be proven again", lock.Item)
		}
		switch {
		case work.Parked != nil:
			l.Note("%s is no longer parked", lock.Item)
		case work.Counts != (model.Counts{}):
			l.Note("%s was not parked; its counts start afresh", lock.Item)
		case len(work.Declines) > 0:
			l.Note("%s is offered again to the agents that it was kept from", lock.Item)
		default:
			continue
		}
		l.Leniently(func() { ledger.Unpark(l, lock, "retried by "+string(model.Person(l.Actor()))) })
	}
	retryWrites(l, ref)
	switch {
	case len(l.Notes) > notes:
	case item.State == model.Missing:
		return fault.Failed.Errorf("%s %s", ref, backlog.NotOpen(l.World, item).Why)
	default:
		l.Note("%s is not parked", ref)
	}
	return nil
}

// An item's record remembers this many remarks that only it can attribute.
const keptRelays = 20

// noteRelayed follows the arrival of an agent's words.
func noteRelayed(l *ledger.Ledger, write model.Write, receipt model.WriteReceipt) {
	if write.Agent == "" {
		return
	}
	// What was read before they were there would call for them again.
	since := times.Earliest(receipt.At.Add(model.ClockSlack), l.Began)
	l.ActivitySince(write.Item.Repo, since)
	if _, isPull := l.OpenPull(write.Item); isPull {
		l.PullsSince(write.Item.Repo, since)
	}
	if !receipt.Write.Sending.Login.IsBot() && len(receipt.Remarks) < 2 {
		return
	}
	work := l.Record(write.Item)
	for _, id := range receipt.Remarks {
		work.Relays = list.Tail(list.With(work.Relays, model.Relay{ID: id, Agent: write.Agent}), keptRelays)
	}
	l.PutWork(work)
}

// issueArrived sets the issue aside. It has a writer's login for its author, and would otherwise pass for a person's.
func issueArrived(l *ledger.Ledger, write model.Write, receipt model.WriteReceipt) {
	work := l.Record(receipt.Made)
	if work.Opened {
		return // an earlier attempt got this far
	}
	work.Opened = true
	since := model.Moment{At: write.At.Add(-2 * model.ClockSlack)}
	ledger.AwaitVouching(l, work, write.Agent, write.Item, "filed it", since)
	if issue, _ := write.Message.(model.NewIssue); issue.Planned {
		addToPlan(l, issue, receipt.Made)
	}
}
