package wake

import (
	"errors"
	"slices"
	"strings"
)

// Answer is what a comment's commands get: a reaction, and at most one reply.
type Answer struct {
	Item    Ref
	Comment string // the remark's id
	Refused bool   // some command was
	Parts   []AnswerPart
}

// Reply is the [Message] of an [Answer].
type Reply struct {
	Comment string `json:"comment"`
	Refused bool   `json:"refused,omitempty"`
	Text    string `json:"text,omitempty"` // empty if the reaction says it all
}

func (Reply) kind() messageKind     { return "reply" }
func (Reply) describe(Write) string { return "the reply to a command" }

func (Reply) wanted(d *decision, w Write) (still, known bool) { return d.whileThere(w) }

// AnswerPart answers one command. A command that simply worked has none.
type AnswerPart struct {
	Command string // as it was written, after /wake
	Text    string
	Help    bool

	Overview *OverviewReport
	Who      *WhoReport
	Queue    *QueueReport
	Why      *WhyReport
	Chains   *ChainsAnswer

	question Command
}

// ChainsAnswer answers a question about chains.
type ChainsAnswer struct {
	Chains      []Chain
	Definitions []Definition
	Draft       string // why the only chain, which is a draft, is suggested
}

// publicly words an error for a reply. A failed read may name what the thread's readers must not see.
func (d *decision) publicly(err error) string {
	if slices.ContainsFunc(d.plan.Problems, func(problem error) bool { return errors.Is(err, problem) }) {
		return "GitHub could not be read, so nothing was done; post it anew, or run gh wake doctor"
	}
	return err.Error()
}

// answerQuestions comes last, so that a reply shows what the same tick has done.
func (d *decision) answerQuestions() {
	for _, answer := range d.plan.answers {
		for i, part := range answer.Parts {
			if part.question != nil {
				var refused bool
				answer.Parts[i], refused = d.answerQuestion(part)
				answer.Refused = answer.Refused || refused
			}
		}
		reply := Reply{Comment: answer.Comment, Refused: answer.Refused}
		if d.WordAnswer != nil && !d.waiting() {
			reply.Text = d.WordAnswer(answer)
		}
		d.enqueue(answer.Item, "", reply)
	}
	d.plan.answers = nil
}

func (d *decision) answerQuestion(part AnswerPart) (_ AnswerPart, refused bool) {
	d.imagine(func() {
		d.plan.Overview, d.plan.Who, d.plan.Queue, d.plan.Why = nil, nil, nil, nil
		d.plan.Chains, d.plan.Definitions, d.plan.Notes = nil, nil, nil
		if err := part.question.apply(d); err != nil {
			refused, part.Text = true, d.publicly(err)
		}
		switch part.question.(type) {
		case Chains, SuggestChain:
			if part.Text == "" {
				part.Chains = &ChainsAnswer{d.plan.Chains, d.plan.Definitions, strings.Join(d.plan.Notes, "")}
			}
		}
		_, part.Help = part.question.(help)
		part.Overview, part.Who, part.Queue, part.Why = d.plan.Overview, d.plan.Who, d.plan.Queue, d.plan.Why
	})
	return part, refused
}
