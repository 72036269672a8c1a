package wake_test

import (
	"testing"

	"example.com/gh-wake/wake/model"
)

func TestPickupOrder(t *testing.T) {
	s := withItems(3, ada)(t)
	s.change(2, writer, model.Assigned, "ada-bot")
	s.claim("ada", 3)
	s.offBoard(9)
	s.comment(9, writer, "@ada-bot?")
	s.requestReview(s.pull(101, coworker), coworker, adaBot)
	s.pull(100, adaBot).Conflicting = true
	s.wantQueue("ada", "fix 100, review 101, reply 9, continue 3, continue 2, backlog 1")
}

func TestContinue(t *testing.T) {
	assign := func(s *scenario) { s.change(1, writer, model.Assigned, "ada-bot") }
	play(t, withItems(1, ada), queueOf("ada"), []story[string]{
		{"its claim", func(s *scenario) { s.claim("ada", 1) }, "continue 1"},
		{"its claim with a draft", func(s *scenario) { s.claim("ada", 1); s.pull(100, adaBot, 1).Draft = true }, "continue 1"},
		{"its claim that has become blocked", func(s *scenario) { s.claim("ada", 1); s.items[ref(1)].HiddenBlockers = true }, ""},
		{"assigned by a writer", assign, "continue 1"},
		{"assigned by a stranger", func(s *scenario) { s.change(1, stranger, model.Assigned, "ada-bot") }, ""},
		{"assigned, but blocked", func(s *scenario) { assign(s); s.items[ref(1)].HiddenBlockers = true }, ""},
		{"assigned, with a pull request", func(s *scenario) { assign(s); s.pull(100, adaBot, 1) }, ""},
	})
}

func TestASharedLoginConfersNothing(t *testing.T) {
	s := withItems(1, model.Agent{Name: "bo", Login: writer}, model.Agent{Name: "cy", Login: writer})(t)
	s.change(1, coworker, model.Assigned, "alice")
	s.comment(1, coworker, "@alice?")
	s.requestReview(s.pull(100, coworker), coworker, writer)
	s.pull(101, writer).Conflicting = true
	s.wantWakes("")
}
