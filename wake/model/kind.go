package model

import (
	"cmp"
	"fmt"
	"time"
)

const implement = "implement %s and open a pull request"

// Kind is a kind of work. The constants stand in pickup order.
type Kind string

// The kinds of work.
const (
	KindFix      Kind = "fix"
	KindReview   Kind = "review"
	KindReply    Kind = "reply"
	KindContinue Kind = "continue"
	KindTask     Kind = "task"
	KindBacklog  Kind = "backlog"
)

// kindTraits says what sets one kind of work apart.
type kindTraits struct {
	duty      Duty
	opensPull bool
	action    string    // what a pulse asks for, with a place for the item
	pulse     PulseType // of a pulse whose queue starts with it
}

var kindsOfWork = map[Kind]kindTraits{
	KindFix:      {DutyWork, false, "fix pull request %s", PulseIdleOut},
	KindReview:   {DutyReview, false, "review pull request %s", PulseReviewRequest},
	KindReply:    {DutyReply, false, "answer the mention in %s", PulseMention},
	KindContinue: {DutyWork, true, "continue %s and open a pull request", PulseIdleOut},
	KindTask:     {DutyWork, true, implement, PulseChainTask},
	KindBacklog:  {DutyWork, true, implement, PulseIdleOut},
}

// OpensPull reports whether it is work on an issue, which ends in a new pull request.
func (k Kind) OpensPull() bool { return kindsOfWork[k].opensPull }

// PulseType returns the type of a pulse whose queue starts with this kind.
func (k Kind) PulseType() PulseType { return kindsOfWork[k].pulse }

// Entry is a piece of work in a queue. Only its reference is ever stored.
type Entry struct {
	Item  Ref    `json:"item"`
	Kind  Kind   `json:"kind"`
	Title string `json:"-"`
	Why   string `json:"-"`
	URL   string `json:"-"` // of the comment or review that calls for it

	Since time.Time `json:"-"`
}

// Lock returns what a claim on the entry holds.
func (e Entry) Lock() Lock { return Lock{e.Item, kindsOfWork[e.Kind].duty} }

// ExpectedAction says in a line what a turn on the entry is to do.
func (e Entry) ExpectedAction() string {
	return fmt.Sprintf(cmp.Or(kindsOfWork[e.Kind].action, implement), e.Item)
}

func (e Entry) String() string { return fmt.Sprintf("%s %s", e.Kind, e.Item) }
