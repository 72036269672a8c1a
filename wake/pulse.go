package wake

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"time"
)

const (
	pulseEntries = 5
	pulseLife    = 30 * time.Minute
	// An untaken pulse keeps its first entry from being dealt again for this long.
	pulseHeadStart = 2 * time.Minute
	// StartDeadline is how long a taken pulse may take to start its turn.
	StartDeadline = 5 * time.Minute
)

// PulseID identifies a pulse.
type PulseID string

// PulseType says what gave rise to a pulse.
type PulseType string

// The pulse types.
const (
	PulseIdleOut       PulseType = "idle-out"
	PulseRecall        PulseType = "recall"
	PulseReviewRequest PulseType = "review-request"
	PulseMention       PulseType = "mention"
	PulseHandover      PulseType = "sunset-handover"
	PulseChainTask     PulseType = "chain-task"
	PulseManual        PulseType = "manual"
)

// Outcome is how a pulse ended.
type Outcome string

// The outcomes.
const (
	Finished   Outcome = "finished" // the turn ran to its end
	NoSend     Outcome = "no-send"  // there was nothing left to say
	Limited    Outcome = "limited"  // the vendor's usage limit ended it
	TurnFailed Outcome = "failed"
	Lost       Outcome = "lost"    // taken, and never heard of again
	Expired    Outcome = "expired" // never taken
)

// Lifecycle is what an agent was doing when a pulse was sent.
type Lifecycle string

// The lifecycle states in which an agent can get a pulse.
const (
	LifecycleIdle    Lifecycle = "idle"
	LifecycleDormant Lifecycle = "dormant" // outside the active window
)

// Tally is the counts that a tick reports and a pulse carries. Nil is unknown.
type Tally struct {
	OpenPRs    *int `json:"openPrCount"`
	Unassigned *int `json:"unassignedCurrentReleaseCount"`
	UpperBound bool `json:"upperBound,omitempty"` // Unassigned includes items that were not examined
}

// Pulse tells an agent's bridge that there is work. It reserves nothing.
type Pulse struct {
	ID             PulseID   `json:"id"`
	Agent          Name      `json:"agent"`
	Type           PulseType `json:"type"`
	ExpectedAction string    `json:"expectedAction"`
	Lifecycle      Lifecycle `json:"lifecycle"`
	Queue          []Entry   `json:"queue"`
	Tally
	Forced    bool      `json:"forced,omitempty"`
	Explicit  bool      `json:"explicit,omitempty"` // an explicit list of targets outranked targets: disabled
	SentAt    time.Time `json:"sentAt"`
	ExpiresAt time.Time `json:"expiresAt"`
	Dispatch  *Dispatch `json:"dispatch,omitempty"`

	Machine   string    `json:"machine,omitempty"`
	Claimed   Entry     `json:"claimed,omitzero"`
	TakenAt   time.Time `json:"takenAt,omitzero"`
	StartedAt time.Time `json:"startedAt,omitzero"`
	Budget    Dollars   `json:"budgetUsd,omitempty"` // what the agent's other slots must leave to this turn
	Stop      string    `json:"stop,omitempty"`      // why its bridge must end the turn
	Used      Used      `json:"used,omitzero"`
	Asked     bool      `json:"asked,omitempty"` // its agent has left the item to a person
	// Resubmits means that the turn only publishes allowed work. Until a harness starts, it counts toward no limit.
	Resubmits bool `json:"resubmits,omitempty"`
}

// live reports whether there is a pulse and a bridge has taken it.
func (p *Pulse) live() bool { return p != nil && !p.TakenAt.IsZero() }

// Waiting reports whether there is a pulse that no bridge has taken.
func (p *Pulse) Waiting() bool { return p != nil && p.TakenAt.IsZero() }

// overdueAt returns when a taken pulse is given up as lost.
func (p *Pulse) overdueAt(limits Limits) time.Time {
	switch {
	case p.StartedAt.IsZero() && p.withCopilot():
		return p.TakenAt.Add(copilotStartDeadline)
	case p.StartedAt.IsZero():
		return p.TakenAt.Add(StartDeadline)
	}
	return p.StartedAt.Add(limits.Turn + StartDeadline)
}

func (p *Pulse) headStart() time.Duration {
	if p.Dispatch != nil {
		return runHeadStart
	}
	return pulseHeadStart
}

// awaited names what a waiting pulse waits for.
func (p *Pulse) awaited() string {
	if p.Dispatch != nil {
		return p.Dispatch.String()
	}
	return "its bridge"
}

func (d *decision) hasHeadStart(pulse *Pulse) bool {
	return pulse.Waiting() && d.age(pulse.SentAt) < pulse.headStart()
}

func (d *decision) describeWaiting(pulse *Pulse) string {
	return fmt.Sprintf("a pulse for %s has waited %s for %s", pulse.Queue[0], Brief(d.age(pulse.SentAt)), pulse.awaited())
}

func expectedAction(entry Entry) string {
	switch entry.Kind {
	case KindFix:
		return fmt.Sprintf("fix pull request %s", entry.Item)
	case KindReview:
		return fmt.Sprintf("review pull request %s", entry.Item)
	case KindReply:
		return fmt.Sprintf("answer the mention in %s", entry.Item)
	case KindContinue:
		return fmt.Sprintf("continue %s and open a pull request", entry.Item)
	}
	return fmt.Sprintf("implement %s and open a pull request", entry.Item)
}

func (d *decision) pulseType(name Name, first Entry, active bool) PulseType {
	switch {
	case !active:
		return PulseRecall
	case d.succeeds(name, first):
		return PulseHandover
	case first.Kind == KindTask:
		return PulseChainTask
	case first.Kind == KindReview:
		return PulseReviewRequest
	case first.Kind == KindReply:
		return PulseMention
	}
	return PulseIdleOut
}

// send opens a pulse, whose Agent, Type, Lifecycle and Queue are set.
func (d *decision) send(pulse Pulse) Pulse {
	sum := sha256.Sum256(fmt.Append(nil, d.Nonce, pulse.Agent, d.state.Team.Seq))
	pulse.ID = PulseID("p" + hex.EncodeToString(sum[:6]))
	pulse.ExpectedAction = expectedAction(pulse.Queue[0])
	pulse.Explicit = d.disabled() != ""
	pulse.SentAt, pulse.ExpiresAt = d.Now, d.Now.Add(pulseLife)
	state := d.state.Agents[pulse.Agent]
	state.Pulse = &pulse
	if pulse.Type == PulseRecall {
		state.Recall = d.nextRecall(pulse.Agent)
	}
	d.putAgent(pulse.Agent, state)
	d.log(Event{Type: EventPulseSent, Agent: pulse.Agent, Item: pulse.Queue[0].Item, Pulse: pulse.ID, Detail: string(pulse.Type), Since: d.workSince(pulse.Queue[0])})
	return pulse
}

func (d *decision) endPulse(name Name, outcome Outcome, detail string) {
	state := d.state.Agents[name]
	event := Event{Type: EventPulseEnded, Agent: name, Item: state.Pulse.Claimed.Item, Outcome: string(outcome), Pulse: state.Pulse.ID, Detail: scrub(detail)}
	if event.Item.IsZero() && len(state.Pulse.Queue) > 0 {
		event.Item = state.Pulse.Queue[0].Item
	}
	d.dropSummons(state.Pulse.ID)
	state.Pulse, state.LastOutcome, state.LastEndedAt = nil, outcome, d.Now
	state.Unanswered = outcome == Expired || outcome == Lost
	d.putAgent(name, state)
	d.log(event)
}

// cancelPulse ends a waiting pulse that has lost its purpose. If its bridge has
// had the time to take it and did not, it still counts as unanswered.
func (d *decision) cancelPulse(name Name, why string, ignored bool) {
	recalled := d.state.Agents[name].Pulse.Type == PulseRecall
	d.endPulse(name, NoSend, why)
	state := d.state.Agents[name]
	state.Unanswered = ignored
	if recalled && !ignored {
		state.Recall = state.Recall.cancelled(d.Now)
	}
	d.putAgent(name, state)
}

// settlePulse ends a pulse that nobody took, or whose turn is overdue.
func (d *decision) settlePulse(name Name) {
	switch pulse := d.state.Agents[name].Pulse; {
	case pulse == nil:
	case pulse.Waiting():
		if !d.Now.Before(pulse.ExpiresAt) {
			d.expire(name, *pulse)
		}
	case pulse.withCopilot():
		d.followCopilot(*pulse)
	case !d.Now.After(pulse.overdueAt(d.Config.Limits)):
	case pulse.Dispatch != nil:
		d.closeTurn(*pulse, Finish{Outcome: Lost, Detail: "its run sent no receipt, so it was killed or timed out", Stopped: true})
	case pulse.StartedAt.IsZero():
		d.closeTurn(*pulse, Finish{Outcome: Lost, Detail: "its turn did not start within " + Brief(StartDeadline)})
	default:
		d.closeTurn(*pulse, Finish{Outcome: Lost, Detail: "its bridge sent no receipt"})
	}
}

func (d *decision) expire(name Name, pulse Pulse) {
	if pulse.Dispatch != nil {
		why := fmt.Sprintf("its pulse waited in vain for %s; see: %s", pulse.Dispatch, runsCommand(pulse.Dispatch.Workflow))
		d.endPulse(name, Expired, why)
		d.backOffSince(pulse.ExpiresAt, name, Expired, why)
		return
	}
	d.endPulse(name, Expired, "no bridge took it")
	if pulse.Type != PulseRecall { // recalls space themselves out
		d.backOff(name, Expired)
	}
}

func (d *decision) putPulse(pulse Pulse) {
	state := d.state.Agents[pulse.Agent]
	state.Pulse = &pulse
	d.putAgent(pulse.Agent, state)
}
