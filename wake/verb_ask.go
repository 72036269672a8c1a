package wake

import (
	"cmp"
	"fmt"
)

const (
	maxOptions     = 10
	maxOptionBytes = 500
)

// Ask puts a question to a person. It frees the agent, and sets the item aside until a writer replies.
type Ask struct {
	Agent   Name
	Item    Ref
	Pulse   PulseID
	Text    string
	Options []string
}

// Question is the [Message] of [Ask].
type Question struct {
	Text string `json:"text"` // with its numbered options
	// Mention is the handle that an answer must name, where no work waits for it.
	Mention string `json:"mention,omitempty"`
}

func (c Ask) check() error {
	err := checkText("the question", c.Text, maxCommentBytes, true)
	if len(c.Options) > maxOptions {
		return Misused.Errorf("a question has at most %s; leave some out", plural(maxOptions, "option"))
	}
	for _, option := range c.Options {
		err = cmp.Or(err, checkText("an option", option, maxOptionBytes, true))
	}
	return err
}

func (c Ask) apply(d *decision) error {
	if err := c.check(); err != nil {
		return err
	}
	s, err := d.speakOn(c.Agent, c.Item, c.Pulse)
	if err != nil {
		return err
	}
	if s.inTurn && d.state.Agents[s.Name].Pulse.Asked {
		return Denied.Errorf("%s has asked its question already, and a turn has only one; end the turn now", s.Name)
	} else if !d.holdsClaim(s.Name, s.lock) {
		return Denied.Errorf("%s no longer claims %s, so no answer would reach it; end the turn now", s.Name, s.lock.Item)
	} else if d.publishing(s.lock.Item) {
		return Denied.Errorf("the work on %s is handed in already; ask on its pull request", s.lock.Item)
	}
	text := c.Text + "\n"
	for i, option := range c.Options {
		text += fmt.Sprintf("\n%d. %s", i+1, OneLine(option))
	}
	question := Question{Text: d.fitToPost(text, maxTextBytes)}
	if s.lock.Duty == DutyReply {
		// The question is the reply that was asked for, so nothing is left to resume.
		question.Mention = s.handle()
		d.noteAsked(s.lock)
		d.endClaim(s.lock, endDone, "")
	} else {
		d.leniently(func() { d.setAside(s.lock, WaitQuestion, string(s.Name)+" asks: "+c.Text) })
	}
	d.enqueue(s.lock.Item, s.Name, question)
	return nil
}

func (Question) kind() messageKind       { return "question" }
func (Question) describe(w Write) string { return "the question of " + string(w.Agent) }

func (Question) wanted(d *decision, w Write) (still, known bool) { return d.whileOpen(w) }
func (Question) arrived(d *decision, w Write, receipt Sent)      { d.noteRelayed(w, receipt) }
