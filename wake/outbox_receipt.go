package wake

import (
	"errors"
	"time"
)

// ErrPointless marks a failure that no repeat and no person can mend. The write is given up.
var ErrPointless = errors.New("GitHub will never take it")

// Sent is the receipt of one attempt at a [Write]. Repeating it changes nothing.
type Sent struct {
	Write Write
	// Err says why the write still waits. One that is [Denied] or [Misused] is shown to a person at once.
	Err error

	Made    Ref       // the pull request or the filed issue
	Opened  bool      // gh-wake opened that pull request, now or earlier
	URL     string    // of that, or of the comment
	Remarks []string  // the ids of what it posted
	At      time.Time // when GitHub made it
	// Patient means that the receipt asks for no commit of its own while its lease has time left.
	// Its sender must then keep it until one has happened.
	Patient bool
}

// CanWait reports whether nothing but the outbox depends on the receipt.
func (c Sent) CanWait() bool {
	switch c.Write.Message.(type) {
	case PullRequest, NewIssue:
		return false
	}
	return c.Err == nil
}

func (c Sent) apply(d *decision) error {
	w, waits := d.write(c.Write.Key)
	if !waits {
		return nil
	}
	changed := d.plan.Changed
	if c.Err == nil {
		d.removeWrite(w.Key)
	}
	if message, is := w.Message.(followed); is && (c.Err == nil || !c.Made.IsZero()) {
		d.leniently(func() { message.arrived(d, w, c) })
	}
	switch {
	case c.Err == nil && c.Patient && d.Now.Before(c.Write.Sending.Until.Add(-receiptMargin)):
		d.plan.Changed = changed
	case c.Err == nil, w.Sending == nil || w.Attempts != c.Write.Attempts: // a later attempt has overtaken it
	case errors.Is(c.Err, ErrPointless):
		d.leniently(func() { d.giveUpWrite(w, c.Err.Error()) })
	default:
		d.failWrite(w, c.Err)
	}
	return nil
}

func (d *decision) failWrite(w Write, err error) {
	sender, gap := w.sender(w.Sending.Login), firstWriteGap
	refused := FaultOf(err) != Failed
	if refused {
		gap = refusedWriteGap
	}
	sender.NotBefore = d.Now.Add(min(gap<<min(sender.Failures, 10), maxWriteGap))
	sender.Failures++
	w = w.withSender(sender)
	w.Sending, w.Failure = nil, scrub(err.Error())
	if !w.Stuck && (refused || w.Attempts >= stuckAfter || sender.Failures >= stuckAfter) {
		w.Stuck = true
		d.log(Event{Type: EventAnnounced, Agent: w.Agent, Item: w.Item, Outcome: string(WaitWrite), Detail: w.whyStuck()})
	}
	d.putWrite(w)
}

func (w Write) whyStuck() string { return w.String() + " has not reached GitHub: " + w.Failure }

// outboxWaits lists the writes that keep failing.
func (d *decision) outboxWaits() (waits []Wait) {
	for _, w := range d.state.Outbox {
		if w.Stuck {
			waits = append(waits, Wait{Kind: WaitWrite, Item: w.Item, Agent: w.Agent, Why: w.whyStuck(), Cure: "gh wake retry " + w.Item.String()})
		}
	}
	return waits
}

// retryWrites ends the pauses of an item's failed writes.
func (d *decision) retryWrites(ref Ref) {
	failed := func(w Write) bool { return w.Item == ref && w.Failure != "" }
	for _, w := range d.state.Outbox {
		if failed(w) {
			for _, login := range w.Logins() {
				w = w.withSender(Sender{Login: login})
			}
			d.putWrite(w)
			d.note("Trying again to send %s", w)
		}
	}
	d.reviewOutbox(failed)
}
