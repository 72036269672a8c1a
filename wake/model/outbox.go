package model

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"time"

	"example.com/gh-wake/wake/list"
)

// Write is an entry of the outbox. It is stored by the commit that decides it, and stays until its
// receipt, a wake.Sent, says that GitHub has it.
type Write struct {
	// Key is hidden in what the write makes, so that a repeat can find it there.
	Key     string    `json:"key"`
	Item    Ref       `json:"item,omitzero"`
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
type Message interface {
	// describe names it for a person, as in "the report of ada".
	describe(w Write) string
}

// replacing is a message that makes an earlier one of its kind on the same item needless.
type replacing interface {
	Message
	// replace returns what stands for both.
	replace(earlier Message) (both Message, ok bool)
}

// Repeats reports whether an earlier attempt may have reached GitHub. The sender must then look for the key first.
func (w Write) Repeats() bool { return w.Attempts > 1 }

// Logins lists who has tried to send it. Anybody can copy a key, so it counts only in what they wrote.
func (w Write) Logins() []Login { return list.Map(w.Senders, func(s Sender) Login { return s.Login }) }

// CanReplace reports whether its message is of a kind that makes earlier ones needless.
func (w Write) CanReplace() bool {
	_, can := w.Message.(replacing)
	return can
}

// Replacing returns the message that stands for this write and an earlier one, if there is such.
func (w Write) Replacing(earlier Write) (both Message, ok bool) {
	if later, can := w.Message.(replacing); can && earlier.Item == w.Item && earlier.Kind() == w.Kind() {
		return later.replace(earlier.Message)
	}
	return nil, false
}

func (w Write) String() string { return w.Message.describe(w) }

func (Write) effect() {}

// WhyStuck says, for a person, why it keeps failing.
func (w Write) WhyStuck() string { return w.String() + " has not reached GitHub: " + w.Failure }

// Sender returns how it has gone for one login so far.
func (w Write) Sender(login Login) Sender {
	sender, _ := list.Newest(w.Senders, func(s Sender) bool { return s.Login == login })
	sender.Login = login
	return sender
}

// WithSender returns the write with that sender's record replaced.
func (w Write) WithSender(sender Sender) Write {
	w.Senders = list.With(list.Without(w.Senders, func(s Sender) bool { return s.Login == sender.Login }), sender)
	return w
}

// NextDue returns the times at which the clock alone can make a write due.
func (w Write) NextDue() []time.Time {
	if w.Sending != nil {
		return []time.Time{w.Sending.Until.Add(-ReceiptMargin), w.Sending.Until}
	}
	return list.Map(w.Senders, func(s Sender) time.Time { return s.NotBefore })
}

const (
	// A sender stops this long before its lease ends, so that a slow request cannot cross the next sender's.
	sendMargin = time.Minute
	// ReceiptMargin is how little of its lease is left when a receipt stops waiting for another commit.
	ReceiptMargin = 2 * time.Minute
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

// ErrPointless marks a failure that no repeat and no person can mend. The write is given up.
var ErrPointless = errors.New("GitHub will never take it")

// WriteReceipt says how one attempt at a [Write] went.
type WriteReceipt struct {
	Write Write
	// Err says why the write still waits. One that is [fault.Denied] or [fault.Misused] is shown to a person at once.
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

// ShortHash returns twelve hex digits that stand for some values.
func ShortHash(parts ...any) string {
	sum := sha256.Sum256(fmt.Appendln(nil, parts...))
	return hex.EncodeToString(sum[:6])
}
