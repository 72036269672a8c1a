package model

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Inquiry is an agent's question to a person, and what became of it.
type Inquiry struct {
	Agent   Name     `json:"agent"`
	Text    string   `json:"text"`
	Options []string `json:"options,omitempty"`
	Since   Moment   `json:"since"`
	// Parks means that its item is set aside for it, so that it also ends when that is set going again.
	Parks bool `json:"parks,omitempty"`

	By Login     `json:"by,omitempty"` // who answered
	At time.Time `json:"at,omitzero"`
	// Comment is the id of the answer. Answer is set instead if that was given to gh-wake itself.
	Comment string `json:"comment,omitempty"`
	Answer  string `json:"answer,omitempty"`
}

// Waits reports whether a question of this record is still open.
func (w Work) Waits(q Inquiry) bool {
	return q.By == "" && (!q.Parks || w.Awaits(WaitQuestion))
}

// WithOptions returns the question as Markdown.
func (q Inquiry) WithOptions() string {
	text := q.Text + "\n"
	for i, option := range q.Options {
		text += fmt.Sprintf("\n%d. %s", i+1, option)
	}
	return text
}

// Choice spells out an answer that is only an option's number. It reports false if there is no such option.
func (q Inquiry) Choice(answer string) (spelled string, ok bool) {
	n, err := strconv.Atoi(strings.TrimRight(strings.TrimSpace(answer), ".)"))
	switch {
	case err != nil || len(q.Options) == 0:
		return answer, true
	case n < 1 || n > len(q.Options):
		return answer, false
	}
	return fmt.Sprintf("Option %d: %s", n, q.Options[n-1]), true
}

// UnplacedQuestions returns the questions of a handoff that has no item on which they could be asked.
func (h Handoff) UnplacedQuestions() []string {
	if len(h.Work) > 0 || h.By != Author(h.Agent) {
		return nil
	}
	return slices.Clone(h.Questions)
}

// PersonsAnswer is the [Message] that shows on an item what was answered elsewhere.
type PersonsAnswer struct {
	By   Login  `json:"by"`
	To   Name   `json:"to"`
	Text string `json:"text"`
}

func (a PersonsAnswer) describe(Write) string { return "the answer of " + string(Person(a.By)) }

// Call is a mention that waits for another login than its person's, as GitHub tells nobody of their own comment.
type Call struct {
	Item  Ref      `json:"item"`
	Kind  WaitKind `json:"kind"`
	Login Login    `json:"login"`
}

// CallNote is the [Message] of a [Call].
type CallNote struct {
	Login Login    `json:"login"`
	Kind  WaitKind `json:"wait"`
	Why   string   `json:"why"`
}

func (c CallNote) describe(Write) string {
	return "the comment that notifies " + string(Person(c.Login))
}

// TickWorkflow is the file of the workflow that ticks.
const TickWorkflow = "wake.yml"

// TickRequest is the [Effect] that starts a run of [TickWorkflow]. It has no receipt, as the schedule stands behind it.
type TickRequest struct{ Branch string }

func (TickRequest) effect() {}
