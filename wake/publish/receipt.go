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
	"example.com/gh-wake/wake/world"
)

// RecordAttempt takes a write out of the outbox if GitHub has it, and else says when to try again.
func RecordAttempt(l *ledger.Ledger, c model.WriteReceipt) {
	w, waits := l.FindWrite(c.Write.Key)
	if !waits {
		return
	}
	changed := l.Changed
	if c.Err == nil {
		l.RemoveWrite(w.Key)
	}
	if c.Err == nil || !c.Made.IsZero() {
		l.Leniently(func() { arrived(l, w, c) })
	}
	switch {
	case c.Err == nil && c.Patient && l.Now.Before(c.Write.Sending.Until.Add(-model.ReceiptMargin)):
		l.Changed = changed
	case c.Err == nil, w.Sending == nil || w.Attempts != c.Write.Attempts: // a later attempt has overtaken it
	case errors.Is(c.Err, model.ErrPointless):
		l.Leniently(func() { ledger.GiveUpWrite(l, w, c.Err.Error()) })
	default:
		failWrite(l, w, c.Err)
	}
}

// arrived does what must follow once GitHub has a write.
func arrived(l *ledger.Ledger, w model.Write, receipt model.WriteReceipt) {
	switch message := w.Message.(type) {
	case model.PullRequest:
		pullArrived(l, message, w, receipt)
	case model.NewIssue:
		issueArrived(l, w, receipt)
	case model.RoutineIssue:
		ledger.NoteRoutineIssue(l, message.Routine, receipt.Made)
	case model.RepairIssue:
		ledger.NoteRepairIssue(l, receipt.Made)
	case model.Revert:
		ledger.NoteRevert(l, receipt.Made, *message.Red.Culprit)
	case model.Return:
		ledger.NoteReturn(l, w.Item, message.Red)
	case model.Closing:
		l.ItemSince(w.Item, l.Began)
		l.PullsSince(w.Item.Repo, l.Began)
	case model.EvidenceNote:
		if message.Draft != nil && !*message.Draft {
			l.PullsSince(w.Item.Repo, l.Began) // it may be next to land
		}
	case model.ProtectedNote:
		protectedNoteArrived(l, w, receipt)
	case model.AgentComment, model.Question, model.AgentReview:
		noteRelayed(l, w, receipt)
	}
}

func failWrite(l *ledger.Ledger, w model.Write, err error) {
	sender, gap := w.Sender(w.Sending.Login), firstWriteGap
	refused := fault.Of(err) != fault.Failed
	if refused {
		gap = refusedWriteGap
	}
	sender.NotBefore = l.Now.Add(min(gap<<min(sender.Failures, 10), maxWriteGap))
	sender.Failures++
	w = w.WithSender(sender)
	w.Sending, w.Failure = nil, prose.Scrub(err.Error())
	if !w.Stuck && (refused || w.Attempts >= stuckAfter || sender.Failures >= stuckAfter) {
		w.Stuck = true
		l.Log(model.Event{
			Type: model.EventAnnounced, Agent: w.Agent, Item: w.Item, Outcome: string(model.WaitWrite),
			Detail: w.WhyStuck(),
		})
	}
	l.PutWrite(w)
}

// retryWrites ends the pauses of an item's failed writes.
func retryWrites(l *ledger.Ledger, ref model.Ref) {
	failed := func(w model.Write) bool { return w.Item == ref && w.Failure != "" }
	for _, w := range l.State.Outbox {
		if failed(w) {
			for _, login := range w.Logins() {
				w = w.WithSender(model.Sender{Login: login})
			}
			l.PutWrite(w)
			l.Note("Trying again to send %s", w)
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
func noteRelayed(l *ledger.Ledger, w model.Write, receipt model.WriteReceipt) {
	if w.Agent == "" {
		return
	}
	// What was read before they were there would call for them again.
	l.ActivitySince(w.Item.Repo, times.Earliest(receipt.At.Add(model.ClockSlack), l.Began))
	if _, isPull := l.OpenPull(w.Item); isPull {
		l.PullsSince(w.Item.Repo, times.Earliest(receipt.At.Add(model.ClockSlack), l.Began))
	}
	if !receipt.Write.Sending.Login.IsBot() && len(receipt.Remarks) < 2 {
		return
	}
	work := l.Record(w.Item)
	for _, id := range receipt.Remarks {
		work.Relays = list.Tail(list.With(work.Relays, model.Relay{ID: id, Agent: w.Agent}), keptRelays)
	}
	l.PutWork(work)
}

// issueArrived sets the issue aside. It has a writer's login for its author, and would otherwise pass for a person's.
func issueArrived(l *ledger.Ledger, w model.Write, receipt model.WriteReceipt) {
	work := l.Record(receipt.Made)
	if work.Opened {
		return // an earlier attempt got this far
	}
	work.Opened = true
	ledger.AwaitVouching(l, work, w.Agent, w.Item, "filed it", model.Moment{At: w.At.Add(-2 * model.ClockSlack)})
	if issue, _ := w.Message.(model.NewIssue); issue.Planned {
		addToPlan(l, issue, receipt.Made)
	}
}
