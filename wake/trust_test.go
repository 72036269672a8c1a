package wake_test

import (
	"testing"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

func strangersIssue(t testing.TB) *scenario {
	s := team(t, ada)
	s.config.Backlog.TrustLabel = "agent-ok"
	s.issue(1).Author = stranger
	return s
}

func vouch(s *scenario)         { s.change(1, writer, model.Labeled, "agent-ok") }
func strangerEdits(s *scenario) { s.change(1, stranger, model.Edited, "") }

func TestTrust(t *testing.T) {
	by := func(author model.Login) step { return func(s *scenario) { s.items[ref(1)].Author = author } }
	play(t, strangersIssue, leftOut, []story[world.Exclusion]{
		{"a stranger's", nothing, world.ExcludedUntrusted},
		{"a deleted account's", by(""), world.ExcludedUntrusted},
		{"a bot's that bears a writer's name", by("alice[bot]"), world.ExcludedUntrusted},
		{"an agent's", by(adaBot), ""},
		{"labelled by a writer", vouch, ""},
		{"labelled by a stranger", func(s *scenario) { s.change(1, stranger, model.Labeled, "agent-ok") }, world.ExcludedUntrusted},
		{"edited before the label", func(s *scenario) { strangerEdits(s); s.wait(minute); vouch(s) }, ""},
		{"edited in the label's second", func(s *scenario) { vouch(s); strangerEdits(s) }, world.ExcludedUntrusted},
		{"edited by a writer", func(s *scenario) { vouch(s); s.change(1, coworker, model.Edited, "") }, ""},
		{"with no trust label configured", func(s *scenario) { vouch(s); s.config.Backlog.TrustLabel = "" }, world.ExcludedUntrusted},
	})
}

func TestAStrangersEditStopsWorkThatHasBegun(t *testing.T) {
	assign := func(s *scenario) { s.change(1, writer, model.Assigned, "ada-bot") }
	for name, admit := range map[string]step{"labelled": vouch, "assigned": assign} {
		t.Run(name, func(t *testing.T) {
			s := strangersIssue(t)
			admit(s)
			s.turn("ada", wake.Finish{Committed: true})
			s.wantQueue("ada", "continue 1")
			strangerEdits(s)
			s.wantWakes("")
		})
	}
}
