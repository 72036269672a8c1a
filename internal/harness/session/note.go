package session

import (
	"cmp"
	"os"
	"time"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/wake/model"
)

// Holds reports whether the event comes from the bound session.
func (b Binding) Holds(event Event) bool { return b.read().Session == event.Session }

// Note records an event, and binds its session if no other is open. It reports
// whether the session is this binding's.
func (b Binding) Note(event Event) (answer Answer, bound bool, err error) {
	err = b.edit(func(s *state) {
		if s.Session != event.Session {
			if s.settle(); s.Session != "" && !s.yieldsTo(event) || event.Name == sessionEnd {
				return
			}
			s.close()
			s.Since = time.Now()
		}
		s.Session, s.Adapter, s.Transcript, s.Inbox = event.Session, event.adapter,
			cmp.Or(event.Transcript, s.Transcript), event.inbox
		answer, bound = s.note(event), true
	})
	return answer, bound, err
}

// yieldsTo allows for a terminal that has begun a new conversation.
func (s *state) yieldsTo(event Event) bool {
	return s.Adapter != event.adapter || s.Adapter == config.AdapterClaude && s.Inbox == event.inbox
}

func (s *state) note(event Event) (answer Answer) {
	switch event.Name {
	case promptSubmit:
		return s.begin(event)
	case stop:
		s.endTurn(harness.Answered(event.Message))
	case stopFailure:
		if s.Wake != nil && s.Wake.Report == nil {
			s.Wake.Failure = event.Error
		}
		report := event.Error.Report(event.Message, time.Time{})
		report.Message = event.Message
		s.endTurn(report)
	case sessionEnd:
		s.close()
	}
	return answer
}

func (s *state) begin(event Event) (answer Answer) {
	pulse := event.pulse()
	switch {
	case pulse == "":
		s.checkIn(model.TurnStart)
	case s.Wake == nil || s.Wake.Pulse != pulse || s.Wake.Started:
		return event.Unbound()
	default:
		// Reading a file outside its folder would make the harness ask a person.
		brief, _ := os.ReadFile(s.Wake.Brief) // the line points to it too
		s.Wake.Started, answer.Addition.Event, answer.Addition.Context = true, promptSubmit, string(brief)
	}
	s.Paused = false
	s.Turn = &turn{ID: event.Turn, Since: time.Now(), Prompted: pulse == "" || s.Turn != nil && s.Turn.Prompted}
	return answer
}
