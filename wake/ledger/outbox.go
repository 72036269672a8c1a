package ledger

import (
	"encoding/json"
	"fmt"
	"slices"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/world"
)

const (
	// Past these the oldest of gh-wake's own comments are dropped. Agents are refused at half of them.
	maxOutboxWrites = 400
	maxOutboxBytes  = 4 << 20
)

// Enqueue puts a message into the outbox, and returns its key.
func (l *Ledger) Enqueue(item model.Ref, agent model.Name, message model.Message) string {
	// The count keeps the writes of one commit in their order.
	key := fmt.Sprintf("%s-%03d", model.ShortHash(l.Nonce, l.Began, l.Stored.Team.Seq), len(l.Queued))
	l.State.Outbox = list.With(l.State.Outbox, model.Write{
		Key: key, Item: item, Agent: agent, At: l.Now, Message: message,
	})
	l.Queued, l.Changed = list.With(l.Queued, key), true
	l.Forget()
	return key
}

// PutWrite replaces a write that is in the outbox.
func (l *Ledger) PutWrite(w model.Write) {
	l.State.Outbox = slices.Clone(l.State.Outbox)
	l.State.Outbox[slices.IndexFunc(l.State.Outbox, func(old model.Write) bool { return old.Key == w.Key })] = w
	l.Changed = true
}

// RemoveWrite takes a write out of the outbox.
func (l *Ledger) RemoveWrite(key string) {
	l.State.Outbox = list.Without(l.State.Outbox, func(w model.Write) bool { return w.Key == key })
	l.Changed = true
	l.Forget()
}

// GiveUpWrite drops a write that is still wanted, and leaves a line in the log.
func GiveUpWrite(l *Ledger, w model.Write, why string) {
	l.RemoveWrite(w.Key)
	l.Log(model.Event{
		Type: model.EventWriteDropped, Agent: w.Agent, Item: w.Item, Outcome: w.Kind(),
		Detail: prose.Scrub(w.String() + ": " + why),
	})
	if _, is := w.Message.(model.Revert); is {
		repairInstead(l, w.Item)
	}
	if pull, is := w.Message.(model.PullRequest); is &&
		world.HoldsClaim(l.World, w.Agent, model.Lock{Item: pull.Issue}) {
		Park(l, model.Lock{Item: pull.Issue}, "no pull request could be opened for "+pull.Branch+": "+why)
	}
}

// MergeOutbox lets later writes replace earlier ones that are not on their way.
// It returns the keys of those that must wait for one that is.
func MergeOutbox(l *Ledger) (behind []string) {
	var kept []model.Write
	for _, later := range l.State.Outbox {
		replaced := func(earlier model.Write) bool {
			both, ok := later.Replacing(earlier)
			if ok && OnItsWay(l, earlier) {
				behind = append(behind, later.Key)
				return false
			}
			if ok {
				later.Message = both
				later.Senders, later.Failure, later.Stuck = earlier.Senders, earlier.Failure, earlier.Stuck
			}
			return ok
		}
		if later.CanReplace() {
			kept = slices.DeleteFunc(kept, replaced)
		}
		kept = append(kept, later)
	}
	l.State.Outbox = kept
	return behind
}

// TrimOutbox keeps the outbox within its limits. It never drops an agent's work or words.
func TrimOutbox(l *Ledger) {
	size := outboxBytes(l.State.Outbox...)
	for _, w := range l.State.Outbox {
		if len(l.State.Outbox) <= maxOutboxWrites && size <= maxOutboxBytes {
			return
		}
		if w.Agent == "" {
			size -= outboxBytes(w)
			GiveUpWrite(l, w, "the outbox was full")
		}
	}
}

// OutboxFull is the refusal of an agent's verb while too much waits.
func OutboxFull(w *world.World) error {
	if len(w.State.Outbox) < maxOutboxWrites/2 && outboxBytes(w.State.Outbox...) < maxOutboxBytes/2 {
		return nil
	}
	return fault.Failed.Errorf("%s have not reached GitHub yet, and no more are taken; to see why, run: gh wake status",
		prose.Plural(len(w.State.Outbox), "write"))
}

func outboxBytes(writes ...model.Write) int {
	data, _ := json.Marshal(writes) // what cannot be written is refused when the state is
	return len(data)
}

// StopPublishing takes back a pull request that has not been opened yet.
func StopPublishing(l *Ledger, issue model.Ref) {
	for _, w := range l.State.Outbox {
		if message, is := w.Message.(model.PullRequest); is && message.Issue == issue && !OnItsWay(l, w) {
			l.RemoveWrite(w.Key)
		}
	}
}

// OnItsWay reports whether a living process is sending a write.
func OnItsWay(l *Ledger, w model.Write) bool {
	return w.Sending != nil && l.Now.Before(w.Sending.Until) && !slices.Contains(l.Ended, w.Sending.Process)
}
