// Package brief turns a turn's material into all that an agent is told. A
// harness takes only a [Brief], and only [Enrich] and [HandoffRequest] make one,
// so no bare prompt can be sent. It does no I/O.
package brief

import (
	"errors"
	"slices"
	"strings"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/material"
	"example.com/gh-wake/wake/model"
)

// Place is where an agent works.
type Place string

// The places.
const (
	Workspace Place = "workspace" // which the bridge has made for the turn
	Session   Place = "session"   // a person's open one, in their checkout
	Remote    Place = "remote"    // out of the bridge's sight, so the agent checks in
)

// Sources are what a brief is made of.
type Sources struct {
	material.Material
	Library
	Place   Place
	Budget  int    // bytes
	Message string // the composer's

	Confined bool
	Begun    bool     // its workspace holds earlier work
	Notes    []string // what it should know of its workspace
}

// Brief is a prompt in two forms: for a fresh session, and for one that has had the standing parts.
type Brief struct {
	fresh, resumed []Part
}

// Part is a section of a brief.
type Part struct {
	Name string `json:"name"`
	Size int    `json:"bytes"`
	Cut  int    `json:"cutBytes"`

	text string
}

// Parts returns the sections in their order. The zero Brief has none.
func (b Brief) Parts(resumed bool) []Part {
	if resumed {
		return b.resumed
	}
	return b.fresh
}

// Text returns the prompt.
func (b Brief) Text(resumed bool) string {
	return strings.Join(list.Map(b.Parts(resumed), func(part Part) string { return part.text }), "")
}

// Enrich makes the brief of a turn that has something to say.
func Enrich(sources Sources) (Brief, error) {
	if sources.NoSend != "" || sources.Turn.Entry.Item.IsZero() {
		return Brief{}, errors.New("there is nothing to brief an agent on")
	}
	all, err := sections(sources)
	if err != nil {
		return Brief{}, err
	}
	news := list.Without(all, func(s section) bool { return s.standing })
	return Brief{fit(all, sources.Budget), fit(news, sources.Budget)}, nil
}

// Refused returns the brief that sends a turn's work back. A session that has had this one gets only the reasons.
func (b Brief) Refused(reasons []string) Brief {
	return b.startingWith("refusal", "gh-wake did not publish your work:\n\n"+bullets(reasons)+"\n\n"+
		"Every commit is read, so a later commit that takes something out again does not help. Rewrite the commits "+
		"(git commit --amend, or git reset --soft and a new commit), check with gh wake verify, and end your turn.")
}

// Failed returns the brief that sends work back which has failed its proof. It does not say that the work is
// unpublished, as an unconfined agent may have pushed it.
func (b Brief) Failed(proof model.Proof) Brief {
	body := "Your work is not done, as it fails on a clean checkout, merged with the newest base:\n\n" +
		failureText(proof.Run.Failure) + "\n\nMend the cause, and do not weaken a test to make it pass."
	if proof.Outcome == model.ProofConflict {
		body = "Your work is not done: " + inert(proof.Run.Failure.How) +
			".\n\nRun git fetch, merge the base into your branch and resolve that."
	}
	return b.startingWith("failure", body+" Commit, check with gh wake verify, and end your turn.")
}

// HandoffRequest asks the session of a turn for its notes.
func HandoffRequest(library Library) Brief {
	return Brief{}.startingWith("handoff request",
		"gh-wake asks for your handoff.\n\n"+library.protocol(handoffProtocol))
}

// startingWith puts a part that is never cut before the brief. A resumed session gets that part alone.
func (b Brief) startingWith(name, body string) Brief {
	first := []Part{section{name: name, body: body}.part(0)}
	return Brief{slices.Concat(first, b.fresh), first}
}
