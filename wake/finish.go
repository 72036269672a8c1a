package wake

import (
	"cmp"
	"slices"
	"time"
)

// So many fruitless turns in a row, over more than one item, point at the
// agent's set-up and not at the items.
const fruitlessStreak = 5

// Finish is the receipt of a turn. Repeating it changes nothing.
type Finish struct {
	Agent     Name      `json:"agent"`
	Pulse     PulseID   `json:"pulse"`
	Outcome   Outcome   `json:"outcome"`
	Detail    string    `json:"detail,omitempty"`
	EndedAt   time.Time `json:"endedAt"`
	Ran       bool      `json:"ran,omitempty"`       // the harness started
	Committed bool      `json:"committed,omitempty"` // the workspace has a new commit
	// Branch is where that commit is, if the agent chose a branch of its own.
	Branch string `json:"branch,omitempty"`
	// Setup means that the machine is at fault: the agent is held, and the turn
	// does not count against the item.
	Setup bool `json:"setup,omitempty"`
	// Stopped means that the bridge ended the turn, through no fault of the agent.
	Stopped bool `json:"stopped,omitempty"`
	// Outage means that a vendor or the network failed: the agent backs off, and
	// the turn does not count against the item.
	Outage   bool      `json:"outage,omitempty"`
	Envelope *Envelope `json:"envelope,omitempty"`
	// Denied says what the agent was not permitted to do, and which flag would allow it.
	// It is the machine's fault if the turn then made no progress.
	Denied string `json:"denied,omitempty"`
	Spend  Spend  `json:"spend,omitzero"`
	// Interrupted means that a person broke it off, and so is at the keyboard.
	Interrupted bool `json:"interrupted,omitempty"`
	// GoesOn means that the bridge only stopped following it. The agent's own check-in ends it.
	GoesOn bool `json:"goesOn,omitempty"`
	// Declined means that the agent's composer said NO_SEND, for the reason in Detail.
	Declined bool `json:"declined,omitempty"`
	// Mute means that it did so by printing nothing or its own instructions, as a broken one would.
	Mute      bool       `json:"mute,omitempty"`
	Leftovers *Leftovers `json:"leftovers,omitempty"` // of its workspace
	// Sunset is set if its context is full. It is empty if the agent could write none.
	Sunset *Notes `json:"sunset,omitempty"`
	Report string `json:"report,omitempty"` // the agent's wake-report block
	// Submission is set if the turn's work was pushed, or is an answer.
	Submission *Submission `json:"submission,omitempty"`
	// Protected is set instead if that work needs a writer's allow first.
	Protected *ProtectedChange `json:"protected,omitempty"`
}

func (c Finish) apply(d *decision) error {
	d.charge(c.Agent, c.Pulse, c.Spend.Cost)
	if pulse := d.state.Agents[c.Agent].Pulse; !pulse.live() || pulse.ID != c.Pulse {
		// The turn was given up as lost, but a usage limit is still worth knowing.
		if e := c.Envelope; e != nil && !e.Ready && e.ExpiresAt.After(d.Now) && len(d.holds(d.member(c.Agent))) == 0 {
			d.applyEnvelope(d.member(c.Agent), Author(c.Agent), *e, d.Now)
		}
		d.amendLost(c)
		d.publishLate(c)
		return nil
	}
	if c.Ran {
		_ = Started{c.Agent, c.Pulse}.apply(d) // it refuses nothing
	}
	d.closeTurn(*d.state.Agents[c.Agent].Pulse, c)
	d.announcePulls()
	return nil
}

func (d *decision) closeTurn(pulse Pulse, receipt Finish) {
	agent, lock := d.member(pulse.Agent), pulse.Claimed.lock()
	endedAt := earliest(cmp.Or(receipt.EndedAt, d.Now), d.Began)
	// What the turn did must be read after it ended.
	_, sawFeed := d.activitySince(lock.Item.Repo, endedAt)
	_, sawPulls := d.pullsSince(lock.Item.Repo, endedAt)
	item, sawItem := d.itemSince(lock.Item, endedAt)

	receipt.Ran = !pulse.StartedAt.IsZero()
	// A bridge may also push finished work again, after GitHub had failed.
	pulse.Resubmits = pulse.Resubmits || !receipt.Ran && receipt.Submission != nil
	d.noteWork(pulse, receipt)
	d.postReport(agent.Name, item, receipt.Report)
	end := d.moment(endedAt, lock.Item)
	span := d.closeSpan(pulse, end)
	handedIn := d.holdsClaim(agent.Name, lock) && !pulse.Asked && item.State != Closed && d.handIn(d.work(lock), receipt)
	refused := receipt.Leftovers.refused() && receipt.Submission == nil
	made := progressUnknown
	switch closed := item.State == Closed || item.State == Merged; {
	case handedIn || pulse.Asked || pulse.answered():
		made = progressMade
	case refused && !closed:
		made = progressNone
	case receipt.Committed && lock.Duty == DutyWork || sawItem && d.progressed(d.work(lock), item, span):
		made = progressMade
	case sawFeed && sawPulls && sawItem && !d.hasUnknownSpeaker(lock.Item):
		made = progressNone
	}

	switch {
	case receipt.Outcome != Finished || made != progressNone:
	case refused:
		receipt.Detail = "its work was refused: " + receipt.Leftovers.Refused[0]
	case receipt.Denied != "":
		receipt.Outcome, receipt.Setup = TurnFailed, true
		receipt.Detail = "it made no progress, and was not permitted: " + receipt.Denied + "; see gh wake log --drafts"
	default:
		receipt.Detail = "no progress"
	}
	if receipt.Outcome == Finished && pulse.Claimed.Kind == KindFix && !refused && !pulse.Asked && !pulse.Resubmits &&
		!d.state.declaredSunset(agent.Name, pulse.ID) {
		d.finishSpan(lock, span)
	}
	again := receipt.Outcome == d.state.Agents[agent.Name].LastOutcome
	d.endPulse(agent.Name, receipt.Outcome, receipt.Detail)
	ended := &d.plan.Events[len(d.plan.Events)-1]
	ended.Fruitless, ended.Spend = made == progressNone && !pulse.StartedAt.IsZero(), receipt.Spend
	if receipt.Outcome == Lost && receipt.EndedAt.IsZero() {
		end = span.Start // its real end is unknown, so whatever it did keeps its grace
	}
	d.recordTurnEnd(agent.Name, end, receipt)
	if !pulse.Resubmits || receipt.Setup || receipt.Outage {
		d.judgeAgent(agent, pulse, receipt, made)
	}
	// These count against nobody, and would otherwise repeat without a pause.
	repeats := receipt.Outcome == Lost && again && !receipt.Stopped || receipt.Outcome == NoSend && (again || !receipt.Stopped)
	if repeats && made != progressMade && !receipt.Setup {
		d.backOff(agent.Name, receipt.Outcome)
	}
	if receipt.Outcome == Lost && receipt.Stopped && pulse.Dispatch != nil {
		// Or a run that is always killed would be billed all night.
		d.backOffSince(pulse.overdueAt(d.Config.Limits), agent.Name, Lost, receipt.Detail)
	}
	if receipt.Declined {
		d.decline(pulse, receipt)
	}
	d.renewGivingUp(pulse)
	d.judgeWork(pulse, item, receipt, made)
	d.judgeTask(pulse, item, receipt)
	if receipt.Outcome == Finished && !pulse.Resubmits {
		d.markRead(pulse)
	}
	d.handOverTurn(pulse, item, receipt)
}

// recordTurnEnd makes an agent idle at once, unless it has checked in since or
// a person has prompted it meanwhile.
func (d *decision) recordTurnEnd(name Name, end Moment, receipt Finish) {
	state := d.state.Agents[name]
	if state.Prompted = state.Prompted || receipt.Interrupted; !receipt.GoesOn && !state.SeenAt.After(end.At.Add(clockSlack)) {
		state.SeenAt, state.TurnEnd = end.At, &end
		if !state.Prompted {
			state.TurnSince = time.Time{}
		}
	}
	if receipt.Outcome != Limited && receipt.Outcome != Lost {
		state.LimitStrikes = 0
	}
	d.putAgent(name, state)
}

func (d *decision) closeSpan(pulse Pulse, end Moment) Span {
	name := pulse.Agent
	work, tracked := d.state.Work[pulse.Claimed.lock()]
	i := slices.IndexFunc(work.Spans, func(s Span) bool { return s.Agent == name && s.End == nil })
	if !tracked || i < 0 {
		return Span{Agent: name, Start: end}
	}
	work.Spans = slices.Clone(work.Spans)
	work.Spans[i].End, work.Spans[i].Resubmit = &end, pulse.Resubmits
	d.putWork(work)
	return work.Spans[i]
}

func (d *decision) finishSpan(lock Lock, span Span) {
	work := d.state.Work[lock]
	if i := slices.IndexFunc(work.Spans, func(s Span) bool { return s.End != nil && s.End == span.End }); i >= 0 {
		work.Spans = slices.Clone(work.Spans)
		work.Spans[i].Finished = true
		d.putWork(work)
	}
}
