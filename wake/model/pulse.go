package model

import (
	"time"

	"example.com/gh-wake/wake/list"
)

const (
	// An untaken pulse keeps its first entry from being dealt again for this long.
	PulseHeadStart = 2 * time.Minute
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
	// Request is the person's comment or review that a fix is for.
	Request Request `json:"request,omitzero"`
	// Resubmits means that the turn only publishes allowed work. Until a harness starts, it counts toward no limit.
	Resubmits bool `json:"resubmits,omitempty"`
}

// Live reports whether there is a pulse and a bridge has taken it.
func (p *Pulse) Live() bool { return p != nil && !p.TakenAt.IsZero() }

// Waiting reports whether there is a pulse that no bridge has taken.
func (p *Pulse) Waiting() bool { return p != nil && p.TakenAt.IsZero() }

// OverdueAt returns when a taken pulse is given up as lost.
func (p *Pulse) OverdueAt(limits Limits) time.Time {
	switch {
	case p.StartedAt.IsZero() && p.WithCopilot():
		return p.TakenAt.Add(CopilotStartDeadline)
	case p.StartedAt.IsZero():
		return p.TakenAt.Add(StartDeadline)
	}
	return p.StartedAt.Add(limits.Turn + StartDeadline)
}

// HeadStart is how long the pulse keeps its first entry from being dealt to another agent.
func (p *Pulse) HeadStart() time.Duration {
	if p.Dispatch != nil {
		return runHeadStart
	}
	return PulseHeadStart
}

// Awaited names what a waiting pulse waits for.
func (p *Pulse) Awaited() string {
	if p.Dispatch != nil {
		return p.Dispatch.String()
	}
	return "its bridge"
}

// WithCopilot reports whether it is the pulse of a turn that Copilot runs.
func (p *Pulse) WithCopilot() bool { return p.Live() && p.Machine == CopilotMachine }

// Repos returns the repositories of its entries.
func (p Pulse) Repos() []Repo { return list.Map(p.Queue, func(e Entry) Repo { return e.Item.Repo }) }

// Answered reports whether the turn has posted the review or reply that it was for.
func (p Pulse) Answered() bool {
	return p.Claimed.Kind == KindReview && p.Used.Reviews > 0 || p.Claimed.Kind.EndsInComment() && p.Used.Comments > 0
}

// Request is a comment or review that asks an agent for something.
type Request struct {
	By  Login  `json:"by"`
	URL string `json:"url"`
}

// Used counts what an agent has posted in a turn or, outside one, under a claim since a time.
type Used struct {
	Since    time.Time `json:"since,omitzero"`
	Comments int       `json:"comments,omitempty"`
	Reviews  int       `json:"reviews,omitempty"`
	Issues   int       `json:"issues,omitempty"`
}
