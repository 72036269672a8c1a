package bridge

import (
	"context"
	"slices"
	"time"

	"example.com/gh-wake/internal/journal"
	"example.com/gh-wake/internal/turn"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
)

// A turn goes on for at most this long while its bridge cannot tell whether somebody has stopped it.
const cutOffAfter = 15 * time.Minute

// running is a turn that runs on this machine.
type running struct {
	pulse   model.PulseID
	takenAt time.Time
	limit   time.Duration
	started bool
	stop    context.CancelCauseFunc
	edges   chan model.TurnEdge // tells the turn that its agent has checked in with a start or an end
	relayed model.TurnEdge      // the last that was sent there
	// cutOff ends the turn unless it is renewed. It is nil for one that runs out of reach, in a session or elsewhere.
	cutOff *time.Timer
}

// update is a turn's news: it has started or, with a record, ended.
type update struct {
	agent  model.Name
	record *journal.Record
	err    error
}

// start runs a turn in a goroutine of its own.
func (b *bridge) start(ctx context.Context, taken model.Turn) {
	agent := taken.Pulse.Agent
	sub, _ := b.subscription(agent)
	// The turn ends only through stop, not with the bridge's context, so that its receipt has a reason.
	ctx, stop := context.WithCancelCause(context.WithoutCancel(ctx))
	edges := make(chan model.TurnEdge, 2)
	t := &running{pulse: taken.Pulse.ID, takenAt: taken.Pulse.TakenAt, limit: taken.TimeLimit, stop: stop, edges: edges}
	if sub.HasWorkspaces() {
		t.cutOff = time.AfterFunc(cutOffAfter+b.Poll, func() {
			stop(turn.Stopped("its bridge could not read the state branch for " + times.Short(cutOffAfter)))
		})
	}
	b.turns[agent], b.ran[agent] = t, true
	b.Observer.Took(taken)
	link := b.link()
	go func() {
		defer stop(nil)
		// The news of the start must not hold the turn up while the bridge is committing.
		told := make(chan struct{})
		link.Edges, link.Started = edges, func() {
			go func() { b.updates <- update{agent: agent}; close(told) }()
		}
		slept := measureSleep(b.repo.Now)
		record, err := b.runner.Run(ctx, taken, sub, link)
		if excuseSleep(record.Receipt, slept()) {
			err = b.journal.Save(record)
		}
		if record.Started {
			<-told
		}
		b.updates <- update{agent, &record, err}
	}()
}

func (b *bridge) link() turn.Link {
	link := b.repo.Link(b.last)
	link.Verbs, link.Warn, link.MoreTurns = b.Verbs, b.Observer.Warn, !b.Once
	return link
}

// receive keeps a turn's news for the next commit.
func (b *bridge) receive(u update) {
	b.warn(u.err)
	t := b.turns[u.agent]
	if u.record == nil {
		t.started = true
		b.pending = append(b.pending, wake.Started{Agent: u.agent, Pulse: t.pulse})
		return
	}
	if t != nil && t.pulse == u.record.Pulse {
		delete(b.turns, u.agent)
	}
	if b.isWorker() {
		b.amendForWorker(u.record)
	}
	b.receipts = append(b.receipts, *u.record)
	b.Observer.Ended(*u.record)
}

// journalUntaken keeps the pulses that ended before they were taken, for gh wake log --drafts.
func (b *bridge) journalUntaken(events []model.Event) {
	for _, event := range events {
		_, own := b.subscription(event.Agent)
		notSent := event.Type == model.EventPulseEnded && event.Outcome == string(model.NoSend)
		if own && notSent && !b.hasReceipt(event.Pulse) {
			_ = b.journal.Save(journal.Record{ // if this fails, the event log still has it
				Pulse: event.Pulse, Agent: event.Agent, Entry: model.Entry{Item: event.Item}, TakenAt: event.At,
				Author: journal.ByWake, Landed: true,
				Receipt: &wake.Finish{
					Agent: event.Agent, Pulse: event.Pulse,
					Outcome: model.NoSend, Detail: event.Detail, EndedAt: event.At,
				},
			})
		}
	}
}

// receiveAll takes all news that is waiting, so that one commit serves it all.
func (b *bridge) receiveAll() {
	for {
		select {
		case u := <-b.updates:
			b.receive(u)
		default:
			return
		}
	}
}

// renewTurns lets the turns go on, as the state branch has just been seen.
func (b *bridge) renewTurns() {
	for _, t := range b.turns {
		if t.cutOff != nil {
			t.cutOff.Reset(cutOffAfter + b.Poll)
		}
	}
}

func (b *bridge) allStarted() bool {
	for _, t := range b.turns {
		if !t.started {
			return false
		}
	}
	return true
}

// whyStop returns the reason for which a turn must end, if there is one.
func (b *bridge) whyStop(agent model.Name, t *running) error {
	// By GitHub's clock, which the others go by. A timer stands still while the machine sleeps.
	age := b.repo.Now().Sub(t.takenAt)
	switch pulse := b.last.State.Agents[agent].Pulse; {
	case age > t.limit:
		return turn.Overdue(t.limit)
	case pulse == nil || pulse.ID != t.pulse:
		return turn.Stopped("it has lost its claim")
	case pulse.Stop != "":
		return turn.Stopped(pulse.Stop)
	// The other machines count it as lost by now, and may give its item to another agent.
	case pulse.StartedAt.IsZero() && b.watch.failures > 0 && age > model.StartDeadline:
		return turn.Stopped("its start could not be recorded within " + times.Short(model.StartDeadline))
	}
	return nil
}

// relayCheckins tells each turn of its agent's own check-ins, which are the only
// receipt of an agent that runs elsewhere.
func (b *bridge) relayCheckins() {
	for agent, t := range b.turns {
		var edge model.TurnEdge
		switch state := b.last.State.Agents[agent]; {
		case state.TurnEnd != nil: // taking the pulse has cleared any earlier one
			edge = model.TurnEnd
		case !state.TurnSince.IsZero():
			edge = model.TurnStart
		}
		if edge != "" && edge != t.relayed {
			select {
			case t.edges <- edge:
				t.relayed = edge
			default: // nobody reads them, since its adapter sees the start and the end by itself
			}
		}
	}
}

func (b *bridge) stopLostTurns() {
	for agent, t := range b.turns {
		if cause := b.whyStop(agent, t); cause != nil {
			t.stop(cause)
		}
	}
}

// recoverJournal picks up what an earlier bridge left: receipts that never
// landed, and turns that never got one.
func (b *bridge) recoverJournal(ctx context.Context) {
	records, err := b.journal.Records()
	b.warn(err)
	for _, record := range records {
		switch {
		case record.Landed:
		case record.Receipt != nil:
			b.receipts = append(b.receipts, record)
		default:
			sub, _ := b.subscription(record.Agent)
			record, err := b.runner.Recover(ctx, record, sub, b.link())
			b.receive(update{record.Agent, &record, err})
		}
	}
	b.giveUpUnknownPulses()
}

// giveUpUnknownPulses ends the pulses that this machine took but knows nothing of, because
// it crashed or lost the answer just after the commit, or because their records are spoilt.
func (b *bridge) giveUpUnknownPulses() {
	for agent, state := range b.last.State.Agents {
		pulse := state.Pulse
		if pulse != nil && pulse.Machine == b.machineID && b.turns[agent] == nil && !b.hasReceipt(pulse.ID) {
			b.pending = append(b.pending, wake.Finish{
				Agent: agent, Pulse: pulse.ID, Outcome: model.Lost, Stopped: true,
				Detail: "its machine has no record of it",
			})
		}
	}
}

func (b *bridge) hasReceipt(pulse model.PulseID) bool {
	return slices.ContainsFunc(b.receipts, func(r journal.Record) bool { return r.Pulse == pulse })
}
