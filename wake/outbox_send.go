package wake

import (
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
