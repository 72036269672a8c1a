package wake

import (
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

// Answer is what a comment's commands get: a reaction, and at most one reply.
type Answer struct {
	Item    model.Ref
	Comment string // the remark's id
	Refused bool   // some command was
	Parts   []AnswerPart
}

// AnswerPart answers one command. A command that simply worked has none.
type AnswerPart struct {
	Command string // as it was written, after /wake
	Text    string
	// Report answers a question: it is a [Help], a [ChainsReport], or a report of overview, who, queue or why.
	Report Report

	question Command
}

// publicly words an error for a reply. A failed read may name what the thread's readers must not see.
func publicly(w *world.World, err error) string {
	if w.CameFromARead(err) {
		return "GitHub could not be read, so nothing was done; post it anew, or run gh wake doctor"
	}
	return err.Error()
}

// answerQuestions comes last, so that a reply shows what the same tick has done.
func answerQuestions(d *decision) {
	for _, answer := range d.answers {
		for i, part := range answer.Parts {
			if part.question == nil {
				continue
			}
			imagine(d, func() {
				if err := part.question.apply(d); err != nil {
					answer.Refused, answer.Parts[i].Text = true, publicly(d.World, err)
				} else {
					answer.Parts[i].Report = d.reports[len(d.reports)-1]
				}
			})
		}
		reply := model.Reply{Comment: answer.Comment, Refused: answer.Refused}
		if d.in.WordAnswer != nil && !d.LacksFacts() {
			reply.Text = d.in.WordAnswer(answer)
		}
		d.Enqueue(answer.Item, "", reply)
	}
	d.answers = nil
}
