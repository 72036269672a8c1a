package turns

import (
	"slices"

	"example.com/gh-wake/wake/chain"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/publish"
	"example.com/gh-wake/wake/world"
)

// handInWords ends the work on an issue whose turn has left a plan or a comment, and no change. Another turn
// would only say the same again.
func handInWords(l *ledger.Ledger, pulse model.Pulse, item model.Item, receipt model.Receipt, span model.Span) bool {
	lock, kind := pulse.Claimed.Lock(), pulse.Claimed.Kind
	if !kind.OpensPull() && kind != model.KindPlan || item.State != model.Open ||
		!endedByItself(l.World, pulse, receipt) {
		return false
	}
	if publish.Plans(l.World, pulse.Agent, lock) && publish.HandInPlan(l, lock.Item) {
		chain.ProposePlans(l)
		return true
	}
	work, left := l.Work(lock), receipt.Leftovers
	if _, hasPull := world.PullOf(l.World, work); hasPull || receipt.Committed || receipt.Submission != nil ||
		left.IsSaved() || left.Stranded() || left.WasRefused() || receipt.Denied != "" ||
		progressed(l.World, pulse.Claimed.Kind, work, item, span) {
		return false
	}
	spoke := pulse.Used.Comments > 0 || slices.ContainsFunc(l.Thread(lock.Item), func(r model.Remark) bool {
		return r.Kind == model.Comment && r.Envelope == nil && len(r.Commands) == 0 &&
			span.Start.Precedes(r.ID, r.At) && world.Voice(l.World, r) == pulse.Agent
	})
	if spoke {
		ledger.ParkForPerson(l, lock, model.WaitAnswer,
			string(pulse.Agent)+" has finished without a change; its comment is the result")
	}
	return spoke
}

// endedByItself reports whether an agent ran to the end of what it meant to do.
func endedByItself(w *world.World, pulse model.Pulse, receipt model.Receipt) bool {
	paused := receipt.Envelope != nil && !receipt.Envelope.Ready || holdsItself(w, pulse.Agent)
	return receipt.Outcome == model.Finished && receipt.Ran && !receipt.GoesOn && !paused && !pulse.WithCopilot() &&
		w.State.MayPublish(pulse.Agent, pulse.ID)
}
