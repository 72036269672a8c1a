package wake

import (
	"errors"
	"slices"
	"time"
)

// order is a writer's comment while its commands are applied.
type order struct {
	id     string
	author Login
	at     time.Time
}

// actor is the login in whose name commands are applied.
func (d *decision) actor() Login {
	if d.order != nil {
		return d.order.author
	}
	return d.Snapshot.Home.Viewer
}

// saidAt is when a command was given. Durations count from then, however late the tick is.
func (d *decision) saidAt() time.Time {
	if d.order != nil {
		return d.order.at
	}
	return d.Now
}

// obey applies a writer's commands, and prepares their answer.
func (d *decision) obey(remark Remark) {
	answer := Answer{Item: remark.Item, Comment: remark.ID}
	d.order = &order{remark.ID, remark.Author, remark.At}
	for i, line := range remark.Commands {
		part, err := d.obeyLine(remark, line, i)
		event := Event{Type: EventCommand, Item: remark.Item, Outcome: "applied", Detail: scrub(string(person(remark.Author)) + ": " + line)}
		if err != nil {
			answer.Refused, part, event.Outcome = true, AnswerPart{Text: d.publicly(err)}, "refused"
		} else if part.question != nil {
			event.Outcome = "answered"
		}
		d.log(event)
		if part.Command = clip(OneLine(line)); part.Text != "" || part.question != nil {
			answer.Parts = append(answer.Parts, part)
		}
		if remark.Edited {
			break
		}
	}
	d.order = nil
	d.plan.answers = with(d.plan.answers, answer)
}

func (d *decision) obeyLine(remark Remark, line string, index int) (AnswerPart, error) {
	switch {
	case remark.Edited:
		return AnswerPart{}, errors.New("a comment that was edited holds no command; post it anew")
	case index == maxCommands:
		return AnswerPart{}, errors.New("a comment holds at most " + plural(maxCommands, "command") + "; post this one and the rest anew")
	}
	command, err := parseSlash(line, remark.Item, d.declaredVoice(remark), d.voice(remark))
	switch command.(type) {
	case nil:
		return AnswerPart{}, err
	case help, Overview, Who, Queue, Why, Chains, SuggestChain:
		return AnswerPart{question: command}, nil
	}
	// The reports and notes belong to the command that started the tick.
	before := d.plan
	err = command.apply(d)
	notes, sent := d.plan.Notes[len(before.Notes):], d.plan.Tick
	d.plan.Notes, d.plan.Tick, d.plan.Claimed = slices.Clip(before.Notes), before.Tick, before.Claimed
	d.plan.Handoffs, d.plan.Chains = before.Handoffs, before.Chains
	if _, nudged := command.(Nudge); nudged && err == nil {
		d.nudged = append(d.nudged, sent.Pulses...)
	}
	// Where nothing came of it, a reaction alone would mislead.
	if err == nil && len(d.plan.Events) == len(before.Events) && len(notes) > 0 {
		return AnswerPart{Text: notes[0]}, nil
	}
	return AnswerPart{}, err
}
