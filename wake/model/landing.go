package model

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/gh-wake/wake/list"
)

// LandPolicy says what lands without a person's word for it.
type LandPolicy string

// The policies.
const (
	LandOff      LandPolicy = "off"
	LandApproved LandPolicy = "approved"
	LandReviewed LandPolicy = "reviewed"
)

// Word is what a person has said of a pull request. It is about one change: see [Evidence.Change].
type Word struct {
	Change string    `json:"change"`
	By     Login     `json:"by"`
	At     time.Time `json:"at"`
	Note   string    `json:"note,omitempty"`
}

// Consent lets a pull request land.
type Consent struct {
	Pull Ref `json:"pull"`
	Word
	// Named means that the person named it, and did not just say all.
	Named bool `json:"named,omitempty"`
	// Unproven means that it was so when they named it, so that no check is waited for as its proof.
	Unproven bool `json:"unproven,omitempty"`
	// Policy is set where no person gave the word, but the config.
	Policy LandPolicy `json:"policy,omitempty"`
}

// Landing is what is on its way to the base, and what has lately arrived.
type Landing struct {
	Consents []Consent `json:"consents,omitempty"`
	Plan     *Plan     `json:"plan,omitempty"`
	Refusals []Refusal `json:"refusals,omitempty"`
	Landed   []Landed  `json:"landed,omitempty"` // of the last day, oldest first
	// Unproven means that the base may have been left at a tree that nobody has proven.
	Unproven bool  `json:"unproven,omitempty"`
	Lease    Lease `json:"lease,omitzero"`
	// Left is the next merge of a plan that was just given up. Another machine may have been making it.
	Left *Plan `json:"left,omitempty"`
}

// Active reports whether anything is to land, or may be under a policy.
func (l Landing) Active(policy LandPolicy) bool {
	return l.Left != nil || len(l.Consents) > 0 || l.Plan != nil || policy != LandOff
}

// Plan is some merges whose end is proven.
type Plan struct {
	// Commit and Tree are the base's before the first stop.
	Commit string `json:"commit"`
	Tree   string `json:"tree"`
	Stops  []Stop `json:"stops"`
	// MovedAt is when it was made, or last merged something.
	MovedAt time.Time `json:"movedAt"`
	// Queued means that the first stop was put into the merge queue.
	Queued bool `json:"queued,omitempty"`
}

// Has reports whether a pull request is among its stops. A nil plan has none.
func (p *Plan) Has(pull Ref) bool {
	return p != nil && slices.ContainsFunc(p.Stops, func(s Stop) bool { return s.Pull == pull })
}

// Stop is one merge, with the tree that the base must have after it.
type Stop struct {
	Pull   Ref    `json:"pull"`
	Change string `json:"change"`
	Tree   string `json:"tree"`
	// Whole means that its head had that very tree, so that its own checks cover the merge. It is set only where
	// those are the proof.
	Whole bool `json:"whole,omitempty"`
	// These outlast the records of the pull request and its issue. Heads are all that its change has had.
	Heads  []string   `json:"heads,omitempty"`
	Issue  Ref        `json:"issue,omitzero"`
	Agent  Name       `json:"agent,omitempty"`
	Title  string     `json:"title,omitempty"`
	Mirror *Mirror    `json:"mirror,omitempty"`
	Policy LandPolicy `json:"policy,omitempty"`
}

// Refusal keeps a pull request out of a landing for a while.
type Refusal struct {
	Pull   Ref       `json:"pull"`
	Change string    `json:"change"`
	Why    string    `json:"why"`
	Until  time.Time `json:"until"`
	// Login is set if only that one may not merge it.
	Login Login `json:"login,omitempty"`
}

// Landed is a merge that gh-wake has made.
type Landed struct {
	Stop
	Before string    `json:"before"` // the base's commit
	Commit string    `json:"commit"`
	Head   string    `json:"head"`
	At     time.Time `json:"at"`
}

// Held is a pull request that is to land, and why it has not.
type Held struct {
	Pull   Ref    `json:"pull"`
	Reason string `json:"reason"`
}

// Closing is the [Message] that closes its item, and says why.
type Closing struct {
	Why  string `json:"why"`
	Pull bool   `json:"pull,omitempty"`
}

func (Closing) describe(w Write) string { return "the closing of " + w.Item.String() }

// SentBack is the [Message] that shows a person's note on a pull request.
type SentBack struct{ Word }

func (SentBack) describe(Write) string { return "the note with which a pull request was sent back" }

// Revert is the [Message] that opens the revert of the pull request that has made the base red.
type Revert struct {
	Red RedBase `json:"red"`
}

func (Revert) describe(w Write) string { return "the revert of " + w.Item.String() }

// Return is the [Message] that reopens the issue of a pull request that was reverted.
type Return struct {
	Red RedBase `json:"red"`
}

func (Return) describe(w Write) string { return "the reopening of " + w.Item.String() }

// LandCommand returns the command with which a person lands some pull requests of home.
func LandCommand(pulls []Ref) string {
	return "gh wake land " + strings.Join(list.Map(pulls, func(r Ref) string { return strconv.Itoa(r.Number) }), " ")
}
