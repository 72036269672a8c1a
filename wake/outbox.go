package wake

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"
)

const (
	// Past these the oldest of gh-wake's own comments are dropped. Agents are refused at half of them.
	maxOutboxWrites = 400
	maxOutboxBytes  = 4 << 20
	// A write that has not got through by then is given up.
	writeLife = 7 * oneDay
)

// Write is an entry of the outbox. It is stored by the commit that decides it, and stays until its
// receipt, a [Sent], says that GitHub has it.
type Write struct {
	// Key is hidden in what the write makes, so that a repeat can find it there.
	Key     string    `json:"key"`
	Item    Ref       `json:"item"`
	Agent   Name      `json:"agent,omitempty"` // whose words these are
	At      time.Time `json:"at"`
	Message Message   `json:"-"`

	Attempts int      `json:"attempts,omitempty"`
	Senders  []Sender `json:"senders,omitempty"`
	Sending  *Sending `json:"sending,omitempty"`
	Failure  string   `json:"failure,omitempty"` // of the last attempt
	Stuck    bool     `json:"stuck,omitempty"`   // a person should look at it
}

// Message is what a write says. A new kind needs a row in messageKinds and a sender in the engine.
// It may also be [perishable], [replacing], [followed] or [missed].
type Message interface {
	kind() messageKind
	// describe names it for a person, as in "the report of ada".
	describe(w Write) string
}

// perishable is a message that may have lost its purpose by the time it is tried again.
type perishable interface {
	wanted(d *decision, w Write) (still, known bool)
}

// replacing is a message that makes an earlier one of its kind on the same item needless.
type replacing interface {
	Message
	// replace returns what stands for both.
	replace(earlier Message) (both Message, ok bool)
}

// followed is a message whose arrival the state must know of.
type followed interface {
	arrived(d *decision, w Write, receipt Sent)
}

// missed is a message that cannot be given up without consequence.
type missed interface {
	givenUp(d *decision, w Write, why string)
}

// Repeats reports whether an earlier attempt may have reached GitHub. The sender must then look for the key first.
func (w Write) Repeats() bool { return w.Attempts > 1 }

// Logins lists who has tried to send it. Anybody can copy a key, so it counts only in what they wrote.
func (w Write) Logins() (logins []Login) {
	for _, sender := range w.Senders {
		logins = append(logins, sender.Login)
	}
	return logins
}

func (w Write) String() string { return w.Message.describe(w) }

// enqueue puts a message into the outbox, and returns its key.
func (d *decision) enqueue(item Ref, agent Name, message Message) string {
	// The count keeps the writes of one commit in their order.
	key := fmt.Sprintf("%s-%03d", shortHash(d.Nonce, d.Began, d.State.Team.Seq), len(d.plan.Queued))
	d.state.Outbox = with(d.state.Outbox, Write{Key: key, Item: item, Agent: agent, At: d.Now, Message: message})
	d.plan.Queued, d.plan.Changed, d.memo = with(d.plan.Queued, key), true, memo{}
	return key
}

func (d *decision) write(key string) (Write, bool) {
	return newest(d.state.Outbox, func(w Write) bool { return w.Key == key })
}

func (d *decision) putWrite(w Write) {
	d.state.Outbox = slices.Clone(d.state.Outbox)
	d.state.Outbox[slices.IndexFunc(d.state.Outbox, func(old Write) bool { return old.Key == w.Key })] = w
	d.plan.Changed = true
}

func (d *decision) removeWrite(key string) {
	d.state.Outbox = without(d.state.Outbox, func(w Write) bool { return w.Key == key })
	d.plan.Changed, d.memo = true, memo{}
}

// giveUpWrite drops a write that is still wanted, and leaves a line in the log.
func (d *decision) giveUpWrite(w Write, why string) {
	d.removeWrite(w.Key)
	d.log(Event{Type: EventWriteDropped, Agent: w.Agent, Item: w.Item, Outcome: string(w.Message.kind()), Detail: scrub(w.String() + ": " + why)})
	if message, is := w.Message.(missed); is {
		message.givenUp(d, w, why)
	}
}

// waitsInOutbox reports whether a message of one type that matches has yet to reach GitHub.
func waitsInOutbox[M Message](d *decision, matches func(Write, M) bool) bool {
	return slices.ContainsFunc(d.state.Outbox, func(w Write) bool {
		message, is := w.Message.(M)
		return is && matches(w, message)
	})
}

// mergeOutbox lets later writes replace earlier ones that are not on their way.
// It returns the keys of those that must wait for one that is.
func (d *decision) mergeOutbox() (behind []string) {
	var kept []Write
	replaced := func(later *Write, earlier Write) bool {
		message, _ := later.Message.(replacing)
		if earlier.Item != later.Item || earlier.Message.kind() != message.kind() {
			return false
		}
		both, ok := message.replace(earlier.Message)
		if ok && d.onItsWay(earlier) {
			behind = append(behind, later.Key)
			return false
		}
		if ok {
			later.Message, later.Senders, later.Failure, later.Stuck = both, earlier.Senders, earlier.Failure, earlier.Stuck
		}
		return ok
	}
	for _, later := range d.state.Outbox {
		if _, replaces := later.Message.(replacing); replaces {
			kept = slices.DeleteFunc(kept, func(earlier Write) bool { return replaced(&later, earlier) })
		}
		kept = append(kept, later)
	}
	d.state.Outbox = kept
	return behind
}

// trimOutbox keeps the outbox within its limits. It never drops an agent's work or words.
func (d *decision) trimOutbox() {
	size := outboxBytes(d.state.Outbox...)
	for _, w := range d.state.Outbox {
		if len(d.state.Outbox) <= maxOutboxWrites && size <= maxOutboxBytes {
			return
		}
		if w.Agent == "" {
			size -= outboxBytes(w)
			d.giveUpWrite(w, "the outbox was full")
		}
	}
}

// outboxFull is the refusal of an agent's verb while too much waits.
func (d *decision) outboxFull() error {
	if len(d.state.Outbox) < maxOutboxWrites/2 && outboxBytes(d.state.Outbox...) < maxOutboxBytes/2 {
		return nil
	}
	return Failed.Errorf("%s have not reached GitHub yet, and no more are taken; to see why, run: gh wake status",
		plural(len(d.state.Outbox), "write"))
}

func outboxBytes(writes ...Write) int {
	data, _ := json.Marshal(writes) // what cannot be written is refused when the state is
	return len(data)
}
