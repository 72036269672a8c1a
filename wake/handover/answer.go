package handover

import (
	"fmt"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// Answer writes a person's answer into the handoffs whose questions have no item, for the agent's next turn.
func Answer(l *ledger.Ledger, name model.Name, text string) error {
	asking := list.Only(l.State.Handoffs[name], func(h model.Handoff) bool { return len(h.UnplacedQuestions()) > 0 })
	if len(asking) == 0 {
		return fault.Failed.Errorf("no handoff of %s has an open question without an item; "+
			"name the item, which gh wake status shows", name)
	}
	by := model.Person(l.Actor())
	for _, h := range asking {
		for _, question := range h.Questions {
			h.Decisions = list.With(h.Decisions, "It was asked: "+question)
		}
		h.Decisions = list.With(h.Decisions, fmt.Sprintf("%s answered: %s", by, text))
		h.Questions, h.Unread = nil, true
		putHandoff(l, h)
	}
	l.Log(model.Event{Type: model.EventAnswered, Agent: name, Detail: "by " + string(by)})
	l.Note("%s gets your answer with its next turn", name)
	return nil
}
