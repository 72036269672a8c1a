package model

import (
	"cmp"
	"slices"

	"example.com/gh-wake/wake/list"
)

// messageKinds has every type of [Message], with the name under which it is stored.
var messageKinds = []messageKind{
	storedAs[Notice]("notice"),
	storedAs[TurnReport]("report"),
	storedAs[Reply]("reply"),
	storedAs[ChainPage]("chain-page"),
	storedAs[PullRequest]("pull-request"),
	storedAs[ProtectedNote]("protected-change"),
	storedAs[AgentComment]("comment"),
	storedAs[Question]("question"),
	storedAs[PersonsAnswer]("answer"),
	storedAs[CallNote]("call"),
	storedAs[PlanNote]("plan"),
	storedAs[Discard]("discard"),
	storedAs[AgentReview]("review"),
	storedAs[EvidenceNote]("evidence"),
	storedAs[RepairIssue]("repair-issue"),
	storedAs[RoutineIssue]("routine-issue"),
	storedAs[RepairDone]("repair-done"),
	storedAs[Closing]("closing"),
	storedAs[SentBack]("sent-back"),
	storedAs[Revert]("revert"),
	storedAs[Return]("return"),
	storedAs[NewIssue]("issue"),
}

// PullRequest is the [Message] that opens the pull request of a branch, or brings the open one up to date.
type PullRequest struct {
	Submission
	// Issue is what it closes. Pull is set instead for a fix, which opens none.
	Issue Ref `json:"issue,omitzero"`
	Pull  Ref `json:"pull,omitzero"`
	// Readies lists the logins whose draft it marks as ready for review.
	Readies []Login `json:"readies,omitempty"`
	// Draft opens it as one, since its proof has failed.
	Draft bool `json:"draft,omitempty"`
	// Stacked opens it as one, since it stands on others.
	Stacked    bool       `json:"stacked,omitempty"`
	Assessment Assessment `json:"assessment,omitzero"`
}

func (PullRequest) describe(w Write) string { return "the pull request of " + string(w.Agent) }

func (m PullRequest) replace(earlier Message) (Message, bool) {
	if old, _ := earlier.(PullRequest); old.Declared && !m.Declared {
		m.Declared, m.Title, m.Body, m.Readies = true, old.Title, old.Body, old.Readies
	}
	return m, true
}

// EvidenceNote is the [Message] that brings a pull request's evidence, and its head's status, up to date.
type EvidenceNote struct{ Assessment }

func (EvidenceNote) describe(Write) string { return "the evidence of a pull request" }

func (n EvidenceNote) replace(Message) (Message, bool) { return n, true }

// RepairIssue is the [Message] that opens the issue about a red base. The write's item is the work that met it.
type RepairIssue struct {
	Branch string  `json:"branch"`
	Red    RedBase `json:"red"`
}

func (r RepairIssue) describe(Write) string { return "the issue that asks to repair " + r.Branch }

// RepairDone is the [Message] that closes that issue, as somebody else has mended the base.
type RepairDone struct {
	Commit string `json:"commit"`
}

func (RepairDone) describe(Write) string {
	return "the closing of a repair that is not needed any more"
}

// SummaryMark starts the one comment that sums a chain up.
const SummaryMark = ReplyMark + "\n<!-- gh-wake:chain-summary -->"

// ChainPage is the [Message] that has a chain's issue show how it stands. Repeating it changes nothing.
type ChainPage struct {
	Run     string  `json:"run"`
	Chain   Chain   `json:"-"`                 // as it stands when the page is sent; zero if it is gone
	Summary bool    `json:"summary,omitempty"` // its last wave has ended
	Authors []Login `json:"authors"`           // whose earlier summary it may replace
	Close   []Ref   `json:"close,omitempty"`   // the issues of what is complete, and last the chain's own
}

func (ChainPage) describe(Write) string { return "the page of a chain" }

func (p ChainPage) replace(earlier Message) (Message, bool) {
	old, _ := earlier.(ChainPage)
	p.Close = slices.Concat(list.Without(old.Close, func(ref Ref) bool { return slices.Contains(p.Close, ref) }),
		p.Close)
	return p, old.Run == p.Run
}

// ReportMark starts the one comment on an item that holds an agent's last report.
const ReportMark = ReplyMark + "\n<!-- gh-wake:report -->"

// TurnReport is the [Message] with an agent's account of a turn.
type TurnReport struct {
	Agent Name   `json:"agent"`
	Text  string `json:"text"`
	// Authors are the logins whose earlier report comment it may replace.
	Authors []Login `json:"authors"`
}

func (r TurnReport) describe(Write) string { return "the report of " + string(r.Agent) }

func (r TurnReport) replace(Message) (Message, bool) { return r, true }

// ProtectedNote is the [Message] that shows a protected change to the writers.
type ProtectedNote struct {
	Paths    []string `json:"paths"`
	Patch    string   `json:"patch,omitempty"`
	Cut      bool     `json:"cut,omitempty"` // the patch is longer
	PatchRef string   `json:"patchRef,omitempty"`
}

func (ProtectedNote) describe(w Write) string {
	return "the comment that shows the protected change of " + string(w.Agent)
}

// AgentReview is the [Message] of wake.PostReview.
type AgentReview struct {
	Verdict Verdict `json:"verdict"`
	Head    string  `json:"head"`
	Text    string  `json:"text,omitempty"` // with its findings
	// As is the login that may send it as a real review. Any other posts a comment,
	// because a person's login must never approve for an agent.
	As Login `json:"as,omitempty"`
}

func (AgentReview) describe(w Write) string { return "the review of " + string(w.Agent) }

// NewIssue is the [Message] of wake.FileIssue. It goes to the repository of the write's item.
type NewIssue struct {
	Title     string   `json:"title"`
	Text      string   `json:"text,omitempty"`
	Parent    Ref      `json:"parent,omitzero"`
	BlockedBy []Ref    `json:"blockedBy,omitempty"`
	Planned   bool     `json:"planned,omitempty"` // it is a task of its parent's plan
	Labels    []string `json:"labels,omitempty"`
}

func (NewIssue) describe(w Write) string { return "an issue that " + string(w.Agent) + " filed" }

// Reply is the [Message] of a wake.Answer. Without a Comment to react to, it says that a request was carried out.
type Reply struct {
	Comment string `json:"comment"`
	Refused bool   `json:"refused,omitempty"`
	Text    string `json:"text,omitempty"` // empty if the reaction says it all
}

func (r Reply) describe(Write) string {
	if r.Comment == "" {
		return "the reply to a request"
	}
	return "the reply to a command"
}

// Question is the [Message] of wake.Ask.
type Question struct {
	Text string `json:"text"` // with its numbered options
	// GoesOn means that no work waits for the answer.
	GoesOn bool    `json:"goesOn,omitempty"`
	To     []Login `json:"to,omitempty"` // the people whom it mentions
	// Handoff names the agent in whose handoff it stood. gh-wake then speaks, as the agent's own word would
	// settle the comments that it leaves to its successor.
	Handoff Name `json:"handoff,omitempty"`
}

func (q Question) describe(w Write) string {
	return "the question of " + string(cmp.Or(w.Agent, q.Handoff))
}

// AgentComment is the [Message] of wake.Say, and of a submission that is an answer.
type AgentComment struct {
	Text   string `json:"text"`
	Thread string `json:"thread,omitempty"`
	Result bool   `json:"result,omitempty"` // it ends the work on an issue
	Closes bool   `json:"closes,omitempty"` // and that issue's chain closes it
}

func (AgentComment) describe(w Write) string { return "a comment of " + string(w.Agent) }

// ReplyMark starts gh-wake's own comments, which are never anybody's activity.
const ReplyMark = "<!-- gh-wake:reply -->"
