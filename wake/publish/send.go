package publish

import (
	"fmt"
	"slices"
	"time"

	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/waits"
	"example.com/gh-wake/wake/world"
)

// A write that has not got through by then is given up.
const writeLife = 7 * times.OneDay

const (
	// Nobody else sends a write for this long, unless its sender is known to have died.
	sendLease       = 5 * time.Minute
	sendBatch       = 30
	firstWriteGap   = time.Minute
	refusedWriteGap = 30 * time.Minute
	maxWriteGap     = 6 * time.Hour
	stuckAfter      = 3 // failures
)

// ReviewOutbox drops the writes that have lost their purpose, and notes the others that are due again.
func ReviewOutbox(l *ledger.Ledger, among func(model.Write) bool) {
	for _, write := range l.State.Outbox {
		if !among(write) || ledger.OnItsWay(l, write) || l.Now.Before(write.Sender(l.Snapshot.Home.Viewer).NotBefore) {
			continue
		}
		still, known := true, true
		if write.Attempts > 0 {
			l.Leniently(func() { still, known = stillWanted(l.World, write) })
		}
		switch {
		case !known:
		case !still:
			l.RemoveWrite(write.Key)
		case l.Age(write.At) > writeLife && write.Failure != "":
			ledger.GiveUpWrite(l, write, fmt.Sprintf("it failed for %s: %s", times.Short(writeLife), write.Failure))
		default:
			l.Due = list.With(l.Due, write.Key)
		}
	}
}

// SendOutbox comes last. It takes the lease on the writes that are new or due, and asks for them to be sent.
func SendOutbox(l *ledger.Ledger) {
	if !l.Changed && len(l.Due) == 0 {
		return
	}
	behind := ledger.MergeOutbox(l)
	if len(l.Queued) > 0 {
		ledger.TrimOutbox(l)
	}
	viewer, room := l.Snapshot.Home.Viewer, sendBatch
	for _, write := range l.State.Outbox {
		untried := write.Attempts == 0 && !l.Now.Before(write.Sender(viewer).NotBefore)
		if room == 0 || ledger.OnItsWay(l, write) || slices.Contains(behind, write.Key) ||
			!untried && !slices.Contains(l.Due, write.Key) {
			continue
		}
		room--
		write = write.WithSender(write.Sender(viewer))
		write.Attempts, write.Sending = write.Attempts+1, &model.Sending{
			Process: l.Process, Login: viewer, Until: l.Now.Add(sendLease),
		}
		l.PutWrite(write)
		if page, is := write.Message.(model.ChainPage); is {
			write.Message = world.WithChain(l.World, page)
		}
		l.Effects = append(l.Effects, write)
	}
}

// stillWanted reports whether a write that is to be tried again has kept its purpose.
func stillWanted(w *world.World, write model.Write) (still, known bool) {
	switch message := write.Message.(type) {
	case model.Notice:
		return waits.NoticeWanted(w, message)
	case model.ProtectedNote:
		return protectedNoteWanted(w, write)
	case model.PlanNote, model.CallNote, model.PersonsAnswer,
		model.PullRequest, model.Question, model.AgentReview, model.EvidenceNote:
		return whileOpen(w, write)
	case model.Reply, model.TurnReport, model.AgentComment:
		// These stay for a closed item until they are stuck, as closing is then how a person dismisses them.
		if write.Stuck {
			return whileOpen(w, write)
		}
	}
	return true, true
}

// whileOpen is what most messages are wanted for.
func whileOpen(w *world.World, write model.Write) (still, known bool) {
	item, known := w.Item(write.Item)
	hidden := item.State == model.Missing && write.Item.Repo != w.Home // another token may well see it
	return item.State == model.Open, known && !hidden
}
