package model

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/times"
)

// PullState says how far an agent's pull request is proven.
type PullState string

// The states.
const (
	PullProven    PullState = "proven"
	PullHeld      PullState = "held" // it passes, but changes how tests are run
	PullFailing   PullState = "failing"
	PullColliding PullState = "colliding"
	PullUnproven  PullState = "unproven"
	// These two are only shown: see [Assessment.Standing].
	PullAboard  PullState = "aboard"
	PullLanding PullState = "landing"
)

// PullNote is a finding about a pull request's tests.
type PullNote string

// The notes.
const (
	NoteFlaky        PullNote = "flaky"
	NoteFailWithout  PullNote = "tests-fail-without-change"
	NotePassWithout  PullNote = "tests-pass-without-change"
	NoteChangesTests PullNote = "changes-existing-tests"
	NoteSkipsTests   PullNote = "skips-existing-tests"
	NoteNoTests      PullNote = "no-tests"
)

// Assessment is all that a person is told of the head of an agent's pull request.
type Assessment struct {
	Pull  Ref    `json:"pull,omitzero"`
	Issue Ref    `json:"issue,omitzero"`
	Agent Name   `json:"agent"`
	Title string `json:"-"`

	State PullState `json:"state"`
	Why   string    `json:"why"`
	// Pending means that a machine has yet to prove it.
	Pending  bool       `json:"pending,omitempty"`
	Notes    []PullNote `json:"notes,omitempty"`
	Risks    []string   `json:"risks,omitempty"` // none if the risk is low
	StandsOn []Ref      `json:"standsOn,omitempty"`
	// Moved means that what it stands on has changed, so that it must be rebased.
	Moved bool `json:"moved,omitempty"`
	// Draft says whether gh-wake wants it to be one. It is nil where that is left to others.
	Draft *bool `json:"draft,omitempty"`

	Evidence Evidence `json:"evidence"`
	Commands Commands `json:"commands,omitzero"`
	Reviews  []string `json:"reviews,omitempty"` // each verdict that stands
	Cost     Dollars  `json:"costUsd,omitempty"`
	// Obstacle says why no merge is advised. It changes too often to be posted.
	Obstacle string `json:"-"`
	// Aboard and Landing are set only by whoever shows the train. Landing says what that waits for.
	Aboard  bool   `json:"-"`
	Landing string `json:"-"`
	// SentBack is the word with which a person last did that.
	SentBack *Word `json:"-"`
}

// AwaitsRework reports whether a person has sent it back, and it has not changed since.
func (a Assessment) AwaitsRework() bool {
	return a.SentBack != nil && a.SentBack.Change == a.Evidence.Change()
}

// Standing is its state, with how far it has come on its way to the base.
func (a Assessment) Standing() PullState {
	switch {
	case a.Landing != "" && (a.State == PullProven || a.State == PullUnproven):
		return PullLanding
	case a.Aboard:
		return PullAboard
	}
	return a.State
}

// Word is what a person reads for that. It begins with the state, which is all that the pull request itself shows:
// to write each boarding there would cost a request.
func (a Assessment) Word() string {
	if standing := a.Standing(); standing != a.State {
		return string(a.State) + ", " + string(standing)
	}
	return string(a.State)
}

// NeedsNaming reports whether it lands only when a person names it.
func (a Assessment) NeedsNaming() bool { return a.WhyByName() != "" }

// WhyByName says what it does to the tests that calls for that.
func (a Assessment) WhyByName() string {
	switch {
	case slices.Contains(a.Notes, NoteChangesTests):
		return "it changes what existing tests expect"
	case slices.Contains(a.Notes, NoteSkipsTests):
		return "it switches existing tests off"
	}
	return ""
}

// Risk is low only if it is proven, and there is no reason against that.
func (a Assessment) Risk() string {
	if len(a.Risks) == 0 && a.State == PullProven {
		return "low"
	}
	return "high"
}

// Headline says in a line how it stands.
func (a Assessment) Headline() string {
	switch {
	case a.State != PullProven:
		return a.Word() + ": " + a.Why
	case len(a.Risks) == 0:
		return a.Word() + ", low risk"
	}
	return a.Word() + ", high risk: " + strings.Join(a.Risks, "; ")
}

// Caveat says what keeps a proven pull request from being merged.
func (a Assessment) Caveat() string {
	if a.State != PullProven {
		return ""
	}
	return a.Obstacle
}

var findings = map[PullNote]string{
	NoteFlaky:        "It failed once and then passed, so its tests are flaky",
	NoteFailWithout:  "Tested on the base, its tests fail without the change",
	NotePassWithout:  "Tested on the base, its tests pass without the change too",
	NoteChangesTests: "It changes what existing tests expect: the base's own tests fail on its code",
	NoteSkipsTests:   "It switches existing tests off",
	NoteNoTests:      "It adds or edits no file of tests",
}

// Findings says what ran, and what that has shown, in plain words.
func (a Assessment) Findings() (lines []string) {
	if proof := a.Evidence.Proof; proof != nil && proof.Outcome != ProofConflict && proof.Run.Tree != "" {
		onto := fmt.Sprintf("the base at %.12s", proof.Base)
		if !proof.Repair.Pull.IsZero() {
			onto += " and its repair " + proof.Repair.Pull.String()
		}
		if len(a.Evidence.On) > 0 {
			onto += " and " + NameAll(PullsOf(a.Evidence.On))
		}
		lines = append(lines, fmt.Sprintf("These ran for %[2]s on %.12[3]s, merged with %[4]s: %[1]s",
			strings.Join(list.Map(slices.Concat(a.Commands.Setup, a.Commands.Verify), prose.OneLine), ", then "),
			times.Short(time.Duration(proof.Run.Seconds)*time.Second), proof.Head, onto))
	}
	return slices.Concat(lines, list.Map(a.Notes, func(note PullNote) string { return findings[note] }), a.Reviews)
}
