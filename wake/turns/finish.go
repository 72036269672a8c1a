package turns

import (
	"cmp"
	"slices"
	"time"

	"example.com/gh-wake/wake/chain"
	"example.com/gh-wake/wake/evidence"
	"example.com/gh-wake/wake/handover"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/publish"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/work"
	"example.com/gh-wake/wake/world"
)

// So many fruitless turns in a row, over more than one item, point at the
// agent's set-up and not at the items.
const fruitlessStreak = 5

// closeTurn ends a turn: it hands the work in, judges the agent and the item, and writes a handoff if one is due.
func closeTurn(l *ledger.Ledger, pulse model.Pulse, receipt model.Receipt) {
	agent, lock := l.Member(pulse.Agent), pulse.Claimed.Lock()
	endedAt := times.Earliest(cmp.Or(receipt.EndedAt, l.Now), l.Began)
	// What the turn did must be read after it ended.
	_, sawFeed := l.ActivitySince(lock.Item.Repo, endedAt)
	_, sawPulls := l.PullsSince(lock.Item.Repo, endedAt)
	item, sawItem := l.ItemSince(lock.Item, endedAt)

	receipt.Ran = !pulse.StartedAt.IsZero()
	// A bridge may also push finished work again, after GitHub had failed.
	pulse.Resubmits = pulse.Resubmits || !receipt.Ran && receipt.Submission != nil
	handover.NoteWork(l, pulse, receipt)
	publish.PostReport(l, agent.Name, item, receipt.Report)
	end := world.MomentAt(l.World, endedAt, lock.Item)
	span := closeSpan(l, pulse, end, receipt.Spend.Cost)
	ledger.NoteOpenedIssues(l, l.Work(lock), span)
	if receipt.Proof != nil { // whether or not its work is handed in
		pull, _ := l.OpenPull(lock.Item)
		ledger.LearnFrom(l, lock.Item, cmp.Or(pull.Base, evidence.BaseOf(l.World)), *receipt.Proof)
	}
	handedIn := world.HoldsClaim(l.World, agent.Name, lock) && !pulse.Asked && item.State != model.Closed &&
		publish.HandIn(l, l.Work(lock), receipt)
	handedIn = handedIn || handInWords(l, pulse, item, receipt, span)
	if pushed := receipt.Submission; pushed != nil && pushed.Head != "" {
		publish.AfterPush(l, pulse, item, *pushed, span.Head)
	}
	refused := receipt.Leftovers.WasRefused() && receipt.Submission == nil
	made := progressUnknown
	switch closed := item.State == model.Closed || item.State == model.Merged; {
	case handedIn || pulse.Asked || pulse.Answered():
		made = progressMade
	case refused && !closed:
		made = progressNone
	case receipt.Committed && lock.Duty == model.DutyWork,
		sawItem && progressed(l.World, pulse.Claimed.Kind, l.Work(lock), item, span):
		made = progressMade
	case sawFeed && sawPulls && sawItem && !world.HasUnknownSpeaker(l.World, lock.Item):
		made = progressNone
	}

	switch {
	case receipt.Outcome != model.Finished || made != progressNone:
	case refused:
		receipt.Detail = "its work was refused: " + receipt.Leftovers.Refused[0]
	case receipt.Denied != "":
		receipt.Outcome, receipt.Setup = model.TurnFailed, true
		receipt.Detail = "it made no progress, and was not permitted: " + receipt.Denied + "; see gh wake log --drafts"
	default:
		receipt.Detail = "no progress"
	}
	finished := receipt.Outcome == model.Finished && !refused
	if finished && pulse.Claimed.Kind == model.KindFix && !pulse.Asked && !pulse.Resubmits &&
		!l.State.DeclaredSunset(agent.Name, pulse.ID) {
		finishSpan(l, lock, span)
	}
	var nothingAsked bool
	if finished && made == progressNone {
		nothingAsked = settleEmptyTurn(l, pulse)
	}
	again := receipt.Outcome == l.State.Agents[agent.Name].LastOutcome
	ledger.EndPulse(l, agent.Name, receipt.Outcome, cmp.Or(receipt.Detail, whyNotHandedIn(l, pulse, receipt)))
	ended := &l.Events[len(l.Events)-1]
	// A full context also ends a turn without blame, but nobody has stopped that one.
	ended.Stopped = receipt.Outcome != model.Lost && receipt.Sunset == nil && (receipt.Stopped || pulse.Stop != "")
	ended.Fruitless, ended.Spend = made == progressNone && receipt.Ran, receipt.Spend
	if receipt.Outcome == model.Lost && receipt.EndedAt.IsZero() {
		end = span.Start // its real end is unknown, so whatever it did keeps its grace
	}
	recordTurnEnd(l, agent.Name, end, receipt)
	obeyEnvelope(l, agent, pulse, receipt)
	itemsFault := brokeDown(receipt, made) && !pulse.WithCopilot() && noteBreakdown(l, pulse, receipt)
	if !itemsFault && !nothingAsked && (!pulse.Resubmits || receipt.Setup || receipt.Outage) {
		judgeAgent(l, agent, pulse, receipt, made)
	}
	// These count against nobody, and would otherwise repeat without a pause.
	repeats := receipt.Outcome == model.Lost && again && !receipt.Stopped ||
		receipt.Outcome == model.NoSend && (again || !receipt.Stopped)
	if repeats && made != progressMade && !receipt.Setup {
		ledger.BackOff(l, agent.Name, receipt.Outcome)
	}
	if receipt.Outcome == model.Lost && receipt.Stopped && pulse.Dispatch != nil {
		// Or a run that is always killed would be billed all night.
		ledger.BackOffSince(l, pulse.OverdueAt(l.Config.Limits), agent.Name, model.Lost, receipt.Detail)
	}
	if receipt.Declined {
		ledger.Decline(l, pulse, receipt)
	}
	ledger.RenewGivingUp(l, pulse)
	noteTry(l, pulse, item, receipt)
	logSendingBack(l, pulse)
	judgeWork(l, pulse, item, receipt, made)
	if pulse.Claimed.Kind == model.KindFix && publish.FailsItsProof(receipt) && item.State == model.Open {
		publish.ParkFailing(l, lock)
	}
	chain.JudgeTask(l, pulse, item, receipt)
	if receipt.Outcome == model.Finished && !pulse.Resubmits {
		handover.MarkRead(l, pulse)
	}
	handover.AfterTurn(l, pulse, item, receipt)
	if all := l.State.Handoffs[agent.Name]; receipt.Sunset != nil && len(all) > 0 {
		publish.AskFromHandoff(l, all[len(all)-1])
	}
}

// whyNotHandedIn explains a turn that has finished, and whose work a stop or its own question keeps back.
func whyNotHandedIn(l *ledger.Ledger, pulse model.Pulse, receipt model.Receipt) string {
	question, asked := list.Newest(l.Work(pulse.Claimed.Lock()).Questions, func(q model.Inquiry) bool {
		return q.Agent == pulse.Agent && !model.ClearlyBefore(q.Since.At, pulse.TakenAt)
	})
	switch {
	case receipt.Outcome != model.Finished || receipt.Submission != nil:
	case pulse.Asked && asked:
		return "it asked a question: " + prose.OneLine(question.Text)
	case pulse.Stop != "" && receipt.Leftovers.IsSaved():
		return pulse.Stop + ", so its work is saved and not published"
	case pulse.Stop != "" && receipt.Leftovers.Stranded():
		return pulse.Stop + ", so its work stays on its machine and is not published"
	}
	return ""
}

// settleEmptyTurn follows a turn that has finished and changed nothing, and reports whether it was right to. A
// person's comment may ask for nothing, and one turn is enough for a check that no change can mend.
func settleEmptyTurn(l *ledger.Ledger, pulse model.Pulse) (nothingAsked bool) {
	pull, open := l.OpenPull(pulse.Claimed.Item)
	triedToFix := pulse.Claimed.Kind == model.KindFix && !pulse.StartedAt.IsZero()
	if open && triedToFix && work.TroubleOf(l.World, pull).Why == work.ChecksFailed {
		ledger.Excuse(l, pull, evidence.ToMend(l.World, pull), false)
	}
	return open && (triedToFix || pulse.Request.URL != "") && work.TroubleOf(l.World, pull).Why == "" ||
		l.Work(pulse.Claimed.Lock()).WasParked != ""
}

// recordTurnEnd makes an agent idle at once, unless it has checked in since or
// a person has prompted it meanwhile.
func recordTurnEnd(l *ledger.Ledger, name model.Name, end model.Moment, receipt model.Receipt) {
	state := l.State.Agents[name]
	state.Prompted = state.Prompted || receipt.Interrupted
	if !receipt.GoesOn && !model.ClearlyBefore(end.At, state.SeenAt) {
		state.SeenAt, state.TurnEnd = end.At, &end
		if !state.Prompted {
			state.TurnSince = time.Time{}
		}
	}
	if receipt.Outcome != model.Limited && receipt.Outcome != model.Lost {
		state.LimitStrikes = 0
	}
	l.PutAgent(name, state)
}

func closeSpan(l *ledger.Ledger, pulse model.Pulse, end model.Moment, cost model.Dollars) model.Span {
	name := pulse.Agent
	work, tracked := l.State.Work[pulse.Claimed.Lock()]
	i := slices.IndexFunc(work.Spans, func(s model.Span) bool { return s.Agent == name && s.End == nil })
	if !tracked || i < 0 {
		return model.Span{Agent: name, Start: end}
	}
	work.Spans = slices.Clone(work.Spans)
	work.Spans[i].End, work.Spans[i].Resubmit, work.Cost = &end, pulse.Resubmits, work.Cost+cost
	l.PutWork(work)
	return work.Spans[i]
}

func finishSpan(l *ledger.Ledger, lock model.Lock, span model.Span) {
	work := l.State.Work[lock]
	if i := slices.IndexFunc(work.Spans, func(s model.Span) bool { return s.End != nil && s.End == span.End }); i >= 0 {
		work.Spans = slices.Clone(work.Spans)
		work.Spans[i].Finished = true
		l.PutWork(work)
	}
}

// Finish takes in the receipt of a turn, also of one that was given up as lost.
func Finish(l *ledger.Ledger, receipt model.Receipt) {
	ledger.Charge(l, receipt)
	if pulse := l.PulseOf(receipt.Agent); !pulse.Live() || pulse.ID != receipt.Pulse {
		// The turn was given up as lost, but a usage limit is still worth knowing.
		agent := l.Member(receipt.Agent)
		if e := receipt.Envelope; e != nil && !e.Ready && e.ExpiresAt.After(l.Now) &&
			len(signals.Holds(l.World, agent)) == 0 {
			ledger.ApplyEnvelope(l, agent, model.Author(agent.Name), *e, l.Now)
		}
		if receipt.Slept {
			forgiveSleep(l, receipt)
		}
		handover.AmendLost(l, receipt)
		publish.HandInLate(l, receipt)
		return
	}
	if receipt.Ran {
		Start(l, receipt.Agent, receipt.Pulse)
	}
	closeTurn(l, *l.PulseOf(receipt.Agent), receipt)
	ledger.AnnouncePulls(l)
	publish.ShowEvidence(l)
}
