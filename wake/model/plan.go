package model

import "time"

// MaxPlanTasks is how many sub-issues a plan may have. A person must be able to read them all in one comment.
const MaxPlanTasks = 20

// PlanStage says how far the planning of an issue is.
type PlanStage string

// The stages. From PlanProposed on, its chain says how it stands.
const (
	PlanWanted   PlanStage = "wanted"
	PlanDrafted  PlanStage = "drafted" // its agent is done, and its issues may still be in the outbox
	PlanProposed PlanStage = "proposed"
	PlanDropped  PlanStage = "dropped"
)

// Planning is a person's wish to have an issue split into sub-issues, and what came of it.
type Planning struct {
	Stage PlanStage `json:"stage"`
	By    Login     `json:"by"`
	At    time.Time `json:"at"`
	// Notes are what people said when they asked for it or sent it back, oldest first.
	Notes []string `json:"notes,omitempty"`
	PlanDraft
	SentBack PlanDraft `json:"sentBack,omitzero"` // the last one that was
}

// PlanDraft is what an agent proposes.
type PlanDraft struct {
	Summary string        `json:"summary,omitempty"`
	Tasks   []PlannedTask `json:"tasks,omitempty"`
}

// PlannedTask is a sub-issue of a plan, with the start of its text.
type PlannedTask struct {
	Item      Ref    `json:"item"`
	Title     string `json:"title"`
	Text      string `json:"text,omitempty"`
	BlockedBy []Ref  `json:"blockedBy,omitempty"`
}

// UnderWay reports whether there is a wish that no plan has met yet.
func (p *Planning) UnderWay() bool {
	return p != nil && (p.Stage == PlanWanted || p.Stage == PlanDrafted)
}

// AwaitsApproval reports whether a chain is an agent's plan that no person has let start.
func (c Chain) AwaitsApproval() bool {
	return c.Planned && !c.Ended() && !c.Waves[0].Approved && c.Waves[0].OpenedAt.IsZero()
}

// PlanNote is the [Message] that shows a plan and asks for its approval.
type PlanNote struct {
	PlanDraft
	Agent Name    `json:"agent"`
	To    []Login `json:"to,omitempty"` // the people whom it mentions
}

func (n PlanNote) describe(Write) string { return "the plan of " + string(n.Agent) }

// Discard is the [Message] that closes a sub-issue of a plan that was not approved.
type Discard struct{}

func (Discard) describe(Write) string { return "the closing of a task whose plan was not approved" }
