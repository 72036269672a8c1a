package model

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"example.com/gh-wake/wake/fault"
)

// TrainRef is where the train's commit is on GitHub. It is no branch, so it starts no CI.
const TrainRef = "refs/wake/train"

// Train is the base with every proven pull request merged in order, proven as a whole.
type Train struct {
	Number int       `json:"number,omitempty"` // it rises whenever its pull requests change
	At     time.Time `json:"at,omitzero"`
	Base   string    `json:"base,omitempty"`
	Head   string    `json:"head,omitempty"`
	Seats  []Seat    `json:"seats,omitempty"`
	// Order has the open pull requests in the order in which they first came to board.
	Order      []Ref       `json:"order,omitempty"`
	Collisions []Collision `json:"collisions,omitempty"`
	// Unsure says why the last build has blamed nobody, and left the train as it was.
	Unsure string `json:"unsure,omitempty"`
	// Tried stands for what the last build was given, and SawBase for the last push to the base that it knew of.
	Tried   string `json:"tried,omitempty"`
	SawBase string `json:"sawBase,omitempty"`
	Lease   Lease  `json:"lease,omitzero"`
}

// ID is the name by which a person pins it.
func (t Train) ID() string { return "t" + strconv.Itoa(t.Number) }

// ParseTrainID returns the number of a train.
func ParseTrainID(id string) (int, error) {
	number, err := strconv.Atoi(strings.TrimPrefix(strings.ToLower(id), "t"))
	if err != nil || number < 1 {
		return 0, fault.Misused.Errorf("%q names no train; give an id such as t7, as gh wake train shows it", id)
	}
	return number, nil
}

// Seat is a pull request that is aboard. It has been in every train since one, with this very change.
type Seat struct {
	Pull   Ref       `json:"pull"`
	Change string    `json:"change"`
	Since  int       `json:"since"`
	At     time.Time `json:"at"`
}

// Collision is why a proven pull request is not aboard.
type Collision struct {
	Pull   Ref    `json:"pull"`
	Change string `json:"change"`
	// With are those that it must give way to, each with its change. Without any, it collides with the base.
	With    []Tip    `json:"with,omitempty"`
	Paths   []string `json:"paths,omitempty"`   // in which it conflicts
	Failure *Failure `json:"failure,omitempty"` // or else how the train fails with it
	// Behind is an earlier one that collides in the same place. Until that is mended, a fix would only collide again.
	Behind Ref `json:"behind,omitzero"`
	// Stalled means that nobody is mending it. It is worked out for each build.
	Stalled bool `json:"-"`
}

// HoldsUp reports whether later ones that conflict in the same files wait until this is mended.
func (c Collision) HoldsUp() bool { return len(c.Paths) > 0 && c.Behind.IsZero() && !c.Stalled }

func (c Collision) String() string {
	with := cmp.Or(NameAll(PullsOf(c.With)), "the base")
	if c.Failure != nil {
		return "it fails together with " + with + ": " + c.Failure.String()
	}
	return "it conflicts with " + with + " in " + DescribePaths(c.Paths)
}

// Lease lets one machine do a job. When it ends too early, the job is only done twice.
type Lease struct {
	Of      string    `json:"of"`                // stands for what the job is given
	Machine string    `json:"machine,omitempty"` // empty while a hosted worker is on its way
	Until   time.Time `json:"until,omitzero"`    // zero once it has ended
	Tries   int       `json:"tries"`
	// Failure says why the last try came to nothing, and At when that was.
	Failure string    `json:"failure,omitempty"`
	At      time.Time `json:"at,omitzero"`
}

// Car is a pull request as a machine needs it to merge it with others.
type Car struct {
	Tip
	Change   string
	Needs    []Ref // those that must be before it
	Borrowed []string
	Repair   bool // it mends a red base
}

// JobKind says what a machine is to do without a model.
type JobKind string

// The kinds of job, the most urgent first.
const (
	JobPlan    JobKind = "plan"    // prove exactly what is to land
	JobPrepare JobKind = "prepare" // rebase the next to land, if it needs that
	JobBase    JobKind = "base"    // prove the base after a landing that was interrupted
	JobProof   JobKind = "proof"   // prove a pull request, and rebase it on what it stands on
	JobTrain   JobKind = "train"
)

// Job is such work, which one machine has taken.
type Job struct {
	Kind JobKind
	Of   string // as in [Lease]
	Base string // the branch
	// Order is empty of commands where the repository has none. NoRuns is for a machine that only uses known passes.
	Order  ProofOrder
	NoRuns bool

	// These are for one pull request. Restore is an earlier head to go back to.
	Pull                  Ref
	Agent                 Name
	Branch, Head, Restore string
	Linear                bool // it may hold no merge commit

	// These are for several. Mending are the collisions that stay as they are, and Landed what may have broken the
	// base.
	Cars    []Car
	Mending []Collision
	Landed  []Landed
	SawBase string
	Last    string // the head of the last train
}

func (j Job) String() string {
	switch j.Kind {
	case JobPlan:
		return "the proof of what is to land"
	case JobPrepare:
		return "the rebase of " + j.Pull.String()
	case JobProof:
		return "the proof of " + j.Pull.String()
	case JobBase:
		return "the proof of the base"
	}
	return "the train"
}

// JobResult is what a job has found.
type JobResult struct {
	Base string // its commit
	// Proof is that of the one pull request. Where nothing was run, it is nil, or has only a conflict.
	Proof *ProofResult
	// Rebased is that pull request's new head, which is pushed once the state knows it.
	Rebased string
	From    string // as in [Evidence]
	// Built is the result for several.
	Built *Built
}

// Built is some pull requests that pass together, and why the others are not among them.
type Built struct {
	BaseTree   string
	Head       string
	Stops      []Stop
	Collisions []Collision
	// Unsure says what fails, if nobody could be blamed. There are then no stops.
	Unsure string
	// NeedsRun means that nothing is known, as the machine may run nothing.
	NeedsRun bool
	Passes   []Run
	BaseRun  *Run
	Culprit  *Landed // that has made the base red
}
