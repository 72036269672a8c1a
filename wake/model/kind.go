package model

import (
	"fmt"
	"time"
)

// Kind is a kind of work. Package work has the rules of each.
type Kind string

// The kinds of work that other packages know by name.
const (
	KindRepair   Kind = "repair"
	KindFix      Kind = "fix"
	KindReview   Kind = "review"
	KindReply    Kind = "reply"
	KindPlan     Kind = "plan"
	KindContinue Kind = "continue"
	KindTask     Kind = "task"
	KindRoutine  Kind = "routine"
	KindBacklog  Kind = "backlog"
)

// OpensPull reports whether it is work on an issue, which ends in a new pull request.
func (k Kind) OpensPull() bool {
	return k == KindBacklog || k == KindContinue || k == KindTask || k == KindRepair || k == KindRoutine
}

// EndsInComment reports whether a comment is all that it asks for, as with a reply and any kind not named here.
func (k Kind) EndsInComment() bool {
	return k != "" && k != KindFix && k != KindReview && k != KindPlan && !k.OpensPull()
}

// Entry is a piece of work in a queue. Only its reference is ever stored.
type Entry struct {
	Item  Ref    `json:"item"`
	Kind  Kind   `json:"kind"`
	Title string `json:"-"`
	Why   string `json:"-"`
	URL   string `json:"-"` // of the comment or review that calls for it

	By    Login     `json:"-"` // the person or review bot that wrote that
	Since time.Time `json:"-"`
}

// Lock returns what a claim on the entry holds. A review and a reply can go on beside the work on their item.
func (e Entry) Lock() Lock {
	switch e.Kind {
	case KindReview:
		return Lock{e.Item, DutyReview}
	case KindReply:
		return Lock{e.Item, DutyReply}
	}
	return Lock{Item: e.Item}
}

func (e Entry) String() string { return fmt.Sprintf("%s %s", e.Kind, e.Item) }
