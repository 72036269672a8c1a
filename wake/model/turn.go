package model

import (
	"time"
)

// Receipt says how a turn ended.
type Receipt struct {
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
	// LoggedOut means that its harness has no login, which no item can have caused.
	LoggedOut bool `json:"loggedOut,omitempty"`
	// Stopped means that the bridge ended the turn, through no fault of the agent.
	Stopped bool `json:"stopped,omitempty"`
	// Slept means that its machine slept during the turn. If the others have counted it as lost, that is taken back.
	Slept bool `json:"slept,omitempty"`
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
	// Proof is that of the last commit that was tried, which need not be the submission's.
	Proof *ProofResult `json:"proof,omitempty"`
	// Protected is set instead if that work needs a writer's allow first.
	Protected *ProtectedChange `json:"protected,omitempty"`
}

// Counted reports whether a turn counts toward the limits on fruitless work.
func (c Receipt) Counted() bool {
	return c.Outcome != Limited && c.Outcome != NoSend && !c.Setup && !c.Stopped && !c.Outage
}

// Turn is a taken pulse: all that a bridge needs to run the agent.
type Turn struct {
	Pulse   Pulse
	Entry   Entry
	URL     string // of the item
	Home    Repo
	Private bool   // the item's repository is
	Branch  string // to commit on; empty where the turn only reads
	From    string // what the workspace starts from, unless Branch exists
	Base    string // what a pull request goes to; empty for another repository's default branch
	Footing Footing
	// Foreign says what proves the work, if it is in another repository than home.
	Foreign ProofSettings
	Draft   Ref // the unfinished pull request of a claim

	TimeLimit time.Duration
	Stall     time.Duration // how long it may be silent
	Budget    Dollars       // its share of what is left of the day's money; zero for no limit
	SunsetAt  time.Time     // no session from before this is resumed
	// Hosted means that the workspace goes with its runner, so what is not pushed is lost.
	Hosted bool
	// Allowed are the protected files that a writer has let this item's work have.
	Allowed []Content
	// Resubmit is set if finished work only waited for that, and so needs no model.
	Resubmit *Submission
}

// TurnEdge is the boundary of a turn that a check-in reports.
type TurnEdge string

// The edges of a turn.
const (
	TurnStart TurnEdge = "start"
	TurnEnd   TurnEdge = "end"
)
