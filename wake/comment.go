package wake

import (
	"errors"
	"slices"

	"example.com/gh-wake/wake/deal"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/world"
)

// obey applies a writer's commands, and prepares their answer.
func obey(d *decision, remark model.Remark) {
	answer := Answer{Item: remark.Item, Comment: remark.ID}
	d.Comment = &world.CommandComment{ID: remark.ID, Author: remark.Author, At: remark.At}
	for i, line := range remark.Commands {
		part, err := obeyLine(d, remark, line, i)
		event := model.Event{
			Type: model.EventCommand, Item: remark.Item, Outcome: "applied",
			Detail: prose.Scrub(string(model.Person(remark.Author)) + ": " + line),
		}
		if err != nil {
			answer.Refused, part, event.Outcome = true, AnswerPart{Text: publicly(d.World, err)}, "refused"
		} else if part.question != nil {
			event.Outcome = "answered"
		}
		d.Log(event)
		part.Command = prose.Clip(prose.OneLine(line))
		if part.Text != "" || part.question != nil {
			answer.Parts = append(answer.Parts, part)
		}
		if remark.Edited {
			break
		}
	}
	d.Comment = nil
	d.answers = list.With(d.answers, answer)
}

func obeyLine(d *decision, remark model.Remark, line string, index int) (AnswerPart, error) {
	switch {
	case remark.Edited:
		return AnswerPart{}, errors.New("a comment that was edited holds no command; post it anew")
	case index == markdown.MaxCommands:
		return AnswerPart{}, errors.New("a comment holds at most " + prose.Plural(markdown.MaxCommands, "command") +
			"; post this one and the rest anew")
	}
	command, err := parseSlash(line, remark.Item, world.DeclaredVoice(d.World, remark), world.Voice(d.World, remark))
	if err != nil {
		return AnswerPart{}, err
	}
	switch command.(type) {
	case Help, Overview, Who, Queue, Why, Chains, SuggestChain:
		return AnswerPart{question: command}, nil
	}
	// The reports and notes belong to the command that started the tick.
	reports, changes := d.reports, d.Changes
	err = command.apply(d)
	notes, sent := d.Notes[len(changes.Notes):], lastReport[*deal.TickReport](d.reports)
	guess := lastReport[understood](d.reports)
	d.Notes, d.reports = slices.Clip(changes.Notes), reports
	if _, nudged := command.(Nudge); nudged && err == nil {
		d.nudged = append(d.nudged, sent.Pulses...)
	}
	// Where nothing came of it, a reaction alone would mislead.
	if err == nil && len(d.Events) == len(changes.Events) && len(notes) > 0 {
		return AnswerPart{Text: notes[0]}, nil
	}
	return AnswerPart{Text: string(guess)}, err
}
