package wake

import (
	"cmp"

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
	// In a reply the question is what was asked for, so nothing is left to resume.
	parks := s.Lock.Duty != model.DutyReply
	if !parks {
		ledger.NoteAsked(d.Ledger, s.Lock)
		ledger.EndClaim(d.Ledger, s.Lock, model.EndDone, "")
	}
	publish.Inquire(d.Ledger, s.Lock, model.Inquiry{Agent: s.Name, Text: c.Text, Options: c.Options, Parks: parks})
	return nil
}
