package wake

import (
	"cmp"
	"fmt"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/publish"
	"example.com/gh-wake/wake/world"
)

const (
	maxOptions     = 10
	maxOptionBytes = 500
)

// Ask puts a question to a person. It frees the agent, and sets the item aside until a writer replies.
type Ask struct {
	Agent   model.Name
	Item    model.Ref
	Pulse   model.PulseID
	Text    string
	Options []string
}

func (c Ask) check() error {
	err := model.CheckText("the question", c.Text, publish.MaxCommentBytes, true)
	if len(c.Options) > maxOptions {
		return fault.Misused.Errorf("a question has at most %s; leave some out", prose.Plural(maxOptions, "option"))
	}
	for _, option := range c.Options {
		err = cmp.Or(err, model.CheckText("an option", option, maxOptionBytes, true))
	}
	return err
}

func (c Ask) apply(d *decision) error {
	if err := c.check(); err != nil {
		return err
	}
	s, err := publish.SpeakOn(d.Ledger, c.Agent, c.Item, c.Pulse)
	if err != nil {
		return err
	}
	if s.InTurn && d.PulseOf(s.Name).Asked {
		return fault.Denied.Errorf(
			"%s has asked its question already, and a turn has only one; end the turn now", s.Name)
	} else if !world.HoldsClaim(d.World, s.Name, s.Lock) {
		return fault.Denied.Errorf("%s no longer claims %s, so no answer would reach it; end the turn now", s.Name,
			s.Lock.Item)
	} else if world.Publishing(d.World, s.Lock.Item) {
		return fault.Denied.Errorf("the work on %s is handed in already; ask on its pull request", s.Lock.Item)
	}
	text := c.Text + "\n"
	for i, option := range c.Options {
		text += fmt.Sprintf("\n%d. %s", i+1, prose.OneLine(option))
	}
	question := model.Question{Text: publish.FitToPost(d.World, text, model.MaxTextBytes)}
	if s.Lock.Duty == model.DutyReply {
		// The question is the reply that was asked for, so nothing is left to resume.
		question.Mention = s.Handle()
		ledger.NoteAsked(d.Ledger, s.Lock)
		ledger.EndClaim(d.Ledger, s.Lock, model.EndDone, "")
	} else {
		d.Leniently(func() {
			ledger.ParkForPerson(d.Ledger, s.Lock, model.WaitQuestion, string(s.Name)+" asks: "+c.Text)
		})
	}
	d.Enqueue(s.Lock.Item, s.Name, question)
	return nil
}
