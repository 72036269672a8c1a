package wake_test

import (
	"fmt"
	"testing"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
)

func dormant(t testing.TB) *scenario {
	s := withItems(1, ada)(t)
	s.wait(day)
	return s
}

func TestRecallDoublesUntilUnreachable(t *testing.T) {
	s := dormant(t)
	var hours []int
	for elapsed := range 9 * 24 {
		for _, pulse := range tickIn(s.tick()).Pulses {
			equal(t, "type", pulse.Type, model.PulseRecall)
			hours = append(hours, elapsed)
		}
		s.wait(hour)
	}
	equal(t, "recalls", fmt.Sprint(hours), "[0 1 3 7 15 31 55 79 103 127 151]")
	equal(t, "holds set", s.outcomes(model.EventHoldSet), "")
	contains(t, s.verdict("ada").Reason, "unreachable")

	s.comment(1, adaBot, "I am back")
	s.wait(20 * minute)
	s.wantWakes("ada backlog 1")
}

func TestRecall(t *testing.T) {
	unanswered := func(s *scenario) { s.tick(); s.wait(40 * minute); s.tick() }
	play(t, dormant, wakes, []story[string]{
		{"goes out at once", nothing, "ada backlog 1"},
		{"can be switched off", func(s *scenario) { s.config.Recall = false }, ""},
		{"needs work", func(s *scenario) { s.end(1, model.Closed) }, ""},
		{"respects a hold", func(s *scenario) { s.do(wake.SetHold{Agent: "ada"}) }, ""},
		{"waits while unanswered", unanswered, ""},
		{"is repeated for a bridge that comes back", func(s *scenario) { unanswered(s); s.join("ada") }, "ada backlog 1"},
		{"is repeated if its work went at once", func(s *scenario) { s.tick(); s.end(1, model.Closed); s.issue(2) }, "ada backlog 2"},
		{"is answered by a bridge that finds the work gone", func(s *scenario) {
			s.tick()
			s.wait(5 * minute)
			s.end(1, model.Closed)
			s.do(take("ada"))
			s.issue(2)
		}, "ada backlog 2"},
	})
}
