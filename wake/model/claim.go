package model

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"example.com/gh-wake/wake/prose"
)

const branchPrefix = "wake/issue-"

// BranchOf returns the name of the branch for the work on an issue.
func BranchOf(issue Ref) string { return branchPrefix + strconv.Itoa(issue.Number) }

// IssueOfBranch is the reverse of [BranchOf]. It returns zero for any other branch.
func IssueOfBranch(repo Repo, branch string) Ref {
	// git allows no wake/issue-1 beside a branch called wake.
	digits, ok := strings.CutPrefix(strings.Replace(branch, "wake-", "wake/", 1), branchPrefix)
	if !ok {
		return Ref{}
	}
	if number, err := strconv.Atoi(digits); err == nil {
		return Ref{repo, number}
	}
	return Ref{}
}

// Ending says why a claim ended.
type Ending string

const (
	EndClosed    Ending = "closed"
	EndDelivered Ending = "delivered"
	EndDone      Ending = "done"
	EndUnclaimed Ending = "unclaimed"
	EndStale     Ending = "stale"
	EndWithdrawn Ending = "withdrawn"
	EndParked    Ending = "parked"
	EndWaiting   Ending = "waiting"  // for a person's word, after which it goes on
	EndAnswered  Ending = "answered" // its result is no commit
)

// Decline keeps an item from one agent until it changes: its composer found it
// not worth a turn, or the agent gave it up at its sunset.
type Decline struct {
	Agent  Name   `json:"agent"`
	Kind   Kind   `json:"kind"`
	Reason string `json:"reason,omitempty"`
	Since  Moment `json:"since"`
	Head   string `json:"head,omitempty"` // its pull request's commit then
	Mute   bool   `json:"mute,omitempty"` // as in [Receipt]
	GaveUp bool   `json:"gaveUp,omitempty"`
}

// Describe continues a sentence about its agent.
func (v Decline) Describe(item Ref) string {
	format := "its composer turned %s down (%s)"
	if v.GaveUp {
		format = "it gave %s up at its sunset (%s)"
	}
	return fmt.Sprintf(format, item, v.Reason) + ", until that changes or somebody runs retry"
}

// Span is a turn on an item. It tells the agent's words from its person's
// where both use one login.
type Span struct {
	Agent Name    `json:"agent"`
	Login Login   `json:"login"`
	Start Moment  `json:"start"`
	End   *Moment `json:"end,omitempty"`
	Head  string  `json:"head,omitempty"` // the pull request's commit at the start
	// Finished means that it was a fix that ran to its end, and so has read the comments before it.
	Finished bool `json:"finished,omitempty"`
	// Resubmit means that no agent ran, and so nothing was read.
	Resubmit bool `json:"resubmit,omitempty"`
	// Confined means that the agent had no login, so all that it said is tagged.
	Confined bool `json:"confined,omitempty"`
	// Wording is that of the issue when the turn began.
	Wording Wording `json:"wording,omitempty"`
}

// Covers reports whether something that a login did falls within the turn.
func (s Span) Covers(login Login, id string, at time.Time) bool {
	return login == s.Login && s.Start.Precedes(id, at) && (s.End == nil || !s.End.Precedes(id, at))
}

// Counts are the turns spent on an item since a person last touched it.
type Counts struct {
	Turns     int `json:"turns,omitempty"`
	Fruitless int `json:"fruitless,omitempty"` // in a row
	FixRounds int `json:"fixRounds,omitempty"`
	BotRounds int `json:"botRounds,omitempty"` // fixes that only a review bot called for
	// Breakdowns counts the turns that broke down on it although their agents then did well on other items.
	Breakdowns int `json:"breakdowns,omitempty"`
}

// Unattended is the reason for parking an item that has had too many turns.
func (c Counts) Unattended() string {
	return prose.Plural(c.Turns, "turn") + " without a word from a person"
}

// Parking sets an item aside until a person looks at it.
type Parking struct {
	Reason string `json:"reason"`
	Since  Moment `json:"since"`
	Column string `json:"column,omitempty"` // where a person moved its card; moving it on unparks it
	// Awaits is set where nothing has gone wrong, and says what a person is asked for.
	Awaits WaitKind `json:"awaits,omitempty"`
	// PlanOf is the issue for whose plan it was filed. While that is being made, only its approval vouches for it.
	PlanOf Ref `json:"planOf,omitzero"`
}

// HeldChange is a [ProtectedChange] as the state keeps it, until it is published or other work replaces it.
type HeldChange struct {
	Contents   []Content  `json:"contents"`
	PatchRef   string     `json:"patchRef,omitempty"`
	Submission Submission `json:"submission"`
	Report     string     `json:"report,omitempty"`

	Key     string    `json:"key"` // of the comment that shows it
	Since   Moment    `json:"since"`
	ShownAt time.Time `json:"shownAt,omitzero"`
	Allowed bool      `json:"allowed,omitempty"`
}

// Relay is a remark that gh-wake posted for an agent, and that neither its author nor a tag shows to be the agent's:
// it was posted by a workflow's token, or is the empty review that GitHub wraps around a reply.
type Relay struct {
	ID    string `json:"id"`
	Agent Name   `json:"agent"`
}
