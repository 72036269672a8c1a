package wake

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

const (
	// Nobody else sends a write for this long, unless its sender is known to have died.
	sendLease = 5 * time.Minute
	// A sender stops this long before its lease ends, so that a slow request cannot cross the next sender's.
	sendMargin = time.Minute
	// A receipt waits for another commit until so little of its lease is left.
	receiptMargin = 2 * time.Minute
	sendBatch     = 30

	firstWriteGap   = time.Minute
	refusedWriteGap = 30 * time.Minute
	maxWriteGap     = 6 * time.Hour
	stuckAfter      = 3 // failures
)

// Sender is a login that has tried a write. Each has a pause of its own, so that
// a token that may not send it never holds up one that may.
type Sender struct {
	Login     Login     `json:"login"`
	Failures  int       `json:"failures,omitempty"`
	NotBefore time.Time `json:"notBefore,omitzero"`
}

// Process names a running gh-wake. Machine is set if the others on that machine can tell when it has ended.
type Process struct {
	ID      string `json:"process"`
	Machine string `json:"machine,omitempty"`
}

// Sending is the lease of the process that sends a write.
type Sending struct {
	Process
	Login Login     `json:"login"`
	Until time.Time `json:"until"`
}

// Deadline returns when the sender must have stopped.
func (s Sending) Deadline() time.Time { return s.Until.Add(-sendMargin) }

func (d *decision) onItsWay(w Write) bool {
	return w.Sending != nil && d.Now.Before(w.Sending.Until) && !slices.Contains(d.Ended, w.Sending.Process)
}

func (w Write) sender(login Login) Sender {
	sender, _ := newest(w.Senders, func(s Sender) bool { return s.Login == login })
	sender.Login = login
	return sender
}

func (w Write) withSender(sender Sender) Write {
	w.Senders = with(without(w.Senders, func(s Sender) bool { return s.Login == sender.Login }), sender)
	return w
}

// reviewOutbox drops the writes that have lost their purpose, and notes the others that are due again.
func (d *decision) reviewOutbox(among func(Write) bool) {
	for _, w := range d.state.Outbox {
		if !among(w) || d.onItsWay(w) || d.Now.Before(w.sender(d.Snapshot.Home.Viewer).NotBefore) {
			continue
		}
		still, known := true, true
		if message, is := w.Message.(perishable); is && w.Attempts > 0 {
			d.leniently(func() { still, known = message.wanted(d, w) })
		}
		switch {
		case !known:
		case !still:
			d.removeWrite(w.Key)
		case d.age(w.At) > writeLife && w.Failure != "":
			d.giveUpWrite(w, fmt.Sprintf("it failed for %s: %s", Brief(writeLife), w.Failure))
		default:
			d.plan.due = with(d.plan.due, w.Key)
		}
	}
}

// sendOutbox comes last. It takes the lease on the writes that are new or due, and asks for them to be sent.
func (d *decision) sendOutbox() {
	if !d.plan.Changed && len(d.plan.due) == 0 {
		return
	}
	behind := d.mergeOutbox()
	if len(d.plan.Queued) > 0 {
		d.trimOutbox()
	}
	viewer, room := d.Snapshot.Home.Viewer, sendBatch
	for _, w := range d.state.Outbox {
		untried := w.Attempts == 0 && !d.Now.Before(w.sender(viewer).NotBefore)
		if room == 0 || d.onItsWay(w) || slices.Contains(behind, w.Key) || !untried && !slices.Contains(d.plan.due, w.Key) {
			continue
		}
		room--
		w = w.withSender(w.sender(viewer))
		w.Attempts, w.Sending = w.Attempts+1, &Sending{d.Process, viewer, d.Now.Add(sendLease)}
		d.putWrite(w)
		if page, is := w.Message.(ChainPage); is {
			w.Message = d.withChain(page)
		}
		d.plan.Effects = append(d.plan.Effects, w)
	}
}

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

// nextDue returns the times at which the clock alone can make a write due.
func (w Write) nextDue() (times []time.Time) {
	if w.Sending != nil {
		return []time.Time{w.Sending.Until.Add(-receiptMargin), w.Sending.Until}
	}
	for _, sender := range w.Senders {
		times = append(times, sender.NotBefore)
	}
	return times
}

// whileOpen is what most messages are wanted for.
func (d *decision) whileOpen(w Write) (still, known bool) {
	item, known := d.item(w.Item)
	hidden := item.State == Missing && w.Item.Repo != d.home // another token may well see it
	return item.State == Open, known && !hidden
}

// whileThere keeps a message for a closed item until it is stuck, as closing is then how a person dismisses it.
func (d *decision) whileThere(w Write) (still, known bool) {
	if !w.Stuck {
		return true, true
	}
	return d.whileOpen(w)
}
