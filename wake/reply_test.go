package wake_test

import (
	"testing"

	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
)

func TestReply(t *testing.T) {
	discussion := func(t testing.TB) *scenario {
		s := team(t, ada, bo)
		s.offBoard(9)
		return s
	}
	mention := func(s *scenario) { s.comment(9, writer, "What do you think, @Ada-Bot?") }
	banter := func(s *scenario) {
		for range 2 {
			s.comment(9, adaBot, "@bo?")
			s.comment(9, writer, "@ada-bot?\n\n"+markdown.Tag("bo", ""))
		}
	}
	play(t, discussion, queueOf("ada"), []story[string]{
		{"a writer's mention", mention, "reply 9"},
		{"a stranger's", func(s *scenario) { s.comment(9, stranger, "@ada-bot?") }, ""},
		{"its own", func(s *scenario) { s.comment(9, adaBot, "@ada-bot") }, ""},
		{"answered in the same second", func(s *scenario) { mention(s); s.comment(9, adaBot, "Fine.") }, ""},
		{"asked again in the same second", func(s *scenario) { s.comment(9, adaBot, "Fine."); mention(s) }, "reply 9"},
		{"three days old", func(s *scenario) { mention(s); s.wait(3*day + minute) }, ""},
		{"in a closed item", func(s *scenario) { mention(s); s.end(9, model.Closed) }, ""},
		{"another agent's", func(s *scenario) { s.comment(9, writer, "@ada-bot?\n\n"+markdown.Tag("bo", "")) }, "reply 9"},
		{"after three answers between agents", banter, ""},
		{"until a person speaks", func(s *scenario) { banter(s); mention(s) }, "reply 9"},
	})
}
