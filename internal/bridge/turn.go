package bridge

import (
	"context"
	"fmt"
	"slices"
	"time"

	"example.com/gh-wake/internal/journal"
	"example.com/gh-wake/internal/turn"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
)

// running is a turn that runs on this machine.
type running struct {
	pulse   model.PulseID
	takenAt time.Time
	limit   time.Duration
	started bool
	stop    context.CancelCauseFunc
	edges   chan model.TurnEdge // tells the turn that its agent has checked in with a start or an end
	relayed model.TurnEdge      // the last that was sent there
	// survivor is set for a turn that an earlier bridge started. This one only watches it.
	survivor *journal.Record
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
	b.turns[agent] = &running{
		pulse: taken.Pulse.ID, takenAt: taken.Pulse.TakenAt, limit: taken.TimeLimit, stop: stop, edges: edges,
	}
	b.ran[agent] = true
	b.Observer.Took(taken)
	link := b.link()
	go func() {
		defer stop(nil)
		// The news of the start must not hold the turn up while the bridge is committing.
		told := make(chan struct{})
		link.Edges, link.Started = edges, func() {
			go func() { b.updates <- update{agent: agent}; close(told) }()
		}
		record, err := b.runner.Run(ctx, taken, sub, link)
		if record.Started {
			<-told
		}
		b.updates <- update{agent, &record, err}
	}()
}

func (b *bridge) link() turn.Link {
	link := b.repo.Link(b.last)
	link.Verbs, link.Warn = b.Verbs, b.Observer.Warn
	return link
}

// receive keeps a turn's news for the next commit.
func (b *bridge) receive(u update) {
	if u.err != nil {
		b.Observer.Warn(u.err.Error())
	}
	if u.record == nil {
		b.turns[u.agent].started = true
		b.pending = append(b.pending, wake.Started{Agent: u.agent, Pulse: b.turns[u.agent].pulse})
		return
	}
	if t := b.turns[u.agent]; t != nil && t.pulse == u.record.Pulse {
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

// ownTurns counts the running turns that are not survivors.
func (b *bridge) ownTurns() (count int) {
	for _, t := range b.turns {
		if t.survivor == nil {
			count++
		}
	}
	return count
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
	switch pulse := b.last.State.Agents[agent].Pulse; {
	// By GitHub's clock, as a timer stands still while the machine sleeps.
	case b.repo.Now().Sub(t.takenAt) > t.limit:
		return turn.Overdue(t.limit)
	case pulse == nil || pulse.ID != t.pulse:
		return turn.Stopped("it has lost its claim")
	case pulse.Stop != "":
		return turn.Stopped(pulse.Stop)
	// The other machines count it as lost by now, and may give its item to another agent.
	case pulse.StartedAt.IsZero() && b.watch.failures > 0 && b.repo.Now().Sub(t.takenAt) > model.StartDeadline:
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
	if err != nil {
		b.Observer.Warn(err.Error())
	}
	for _, record := range records {
		switch {
		case record.Landed:
		case record.Receipt != nil:
			b.receipts = append(b.receipts, record)
		default:
			b.adopt(ctx, record)
		}
	}
	// A turn may have outlived its record. Its lock still shows it, and the state says what it is.
	for _, pulse := range b.journal.Unrecorded(records) {
		if record, known := b.recordFromState(pulse); known {
			b.warn(ctx, b.journal.Save(record))
			b.adopt(ctx, record)
		} else {
			b.runner.Abandon(pulse)
		}
	}
	b.giveUpUnknownPulses()
}

func (b *bridge) recordFromState(id model.PulseID) (record journal.Record, known bool) {
	for agent, state := range b.last.State.Agents {
		if pulse := state.Pulse; pulse != nil && pulse.ID == id {
			sub, _ := b.subscription(agent)
			return journal.Record{
				Pulse: id, Agent: agent, Entry: pulse.Claimed, TakenAt: pulse.TakenAt,
				TimeLimit: b.last.Config.Limits.Turn, Adapter: sub.Adapter, Started: true,
			}, true
		}
	}
	return record, false
}

// adopt watches the turn of an earlier bridge, or ends it if its time has come.
func (b *bridge) adopt(ctx context.Context, record journal.Record) {
	b.turns[record.Agent] = &running{
		pulse: record.Pulse, takenAt: record.TakenAt, limit: record.TimeLimit,
		started: true, stop: func(error) {}, survivor: &record,
	}
	if b.recoverSurvivors(ctx); b.turns[record.Agent] != nil {
		b.pending = append(b.pending, wake.Started{Agent: record.Agent, Pulse: record.Pulse})
		b.Observer.Warn(fmt.Sprintf(
			"%s is still in a turn on %s that an earlier bridge started, and gets no other until it ends",
			record.Agent, record.Entry.Item))
	}
}

// recoverSurvivors makes the receipts of the survivors that have ended or must end.
func (b *bridge) recoverSurvivors(ctx context.Context) {
	for agent, t := range b.turns {
		if t.survivor != nil && (!b.runner.Survives(*t.survivor) || b.whyStop(agent, t) != nil) {
			sub, _ := b.subscription(agent)
			record, err := b.runner.Recover(ctx, *t.survivor, sub, b.link())
			b.receive(update{agent, &record, err})
		}
	}
}

// giveUpUnknownPulses ends the pulses that this machine took but knows nothing of, because
// it crashed or lost the answer just after the commit.
func (b *bridge) giveUpUnknownPulses() {
	for agent, state := range b.last.State.Agents {
		pulse := state.Pulse
		if pulse != nil && pulse.Machine == b.machineID && b.turns[agent] == nil && !b.hasReceipt(pulse.ID) {
			b.pending = append(b.pending, wake.Finish{
				Agent: agent, Pulse: pulse.ID, Outcome: model.Lost, Stopped: true,
				Detail: "its bridge ended before it began",
			})
		}
	}
}

func (b *bridge) hasReceipt(pulse model.PulseID) bool {
	return slices.ContainsFunc(b.receipts, func(r journal.Record) bool { return r.Pulse == pulse })
}
