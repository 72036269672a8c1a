package wake_test

import (
	"testing"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/model"
)

func TestWho(t *testing.T) {
	presence := func(s *scenario, want explain.Presence) {
		plan := s.preview(wake.Who{})
		equal(s.t, "presence", whoIn(plan).Agents[0].Presence, want)
		equal(s.t, "changed", plan.Changed, false)
	}
	play(t, func(t testing.TB) *scenario { return listed(t, ada) }, presence, []story[explain.Presence]{
		{"fresh", func(s *scenario) { s.do(wake.Checkin{Agent: "ada"}); s.wait(15 * minute) }, explain.Online},
		{"stale", func(s *scenario) { s.comment(1, adaBot, "hi"); s.wait(16 * minute) }, explain.Offline},
		{"absent", nothing, explain.Dark},
		{"only subscribed", func(s *scenario) { s.join("ada") }, explain.Dark},
		{"only mentioned", func(s *scenario) { s.comment(1, writer, "@ada-bot") }, explain.Dark},
		{"benched, though fresh", func(s *scenario) { s.config.Agents[0].Status = model.Benched; s.comment(1, adaBot, "hi") }, explain.Offline},
		{"unreachable and absent", func(s *scenario) { s.config.Agents[0].Status = model.Unreachable }, explain.Offline},
	})
}

func TestWhoFiltersByFamily(t *testing.T) {
	agents := whoIn(team(t, ada, bo).preview(wake.Who{Family: "Codex"})).Agents
	equal(t, "agents", len(agents), 1)
	equal(t, "name", agents[0].Name, "bo")
	equal(t, "age", agents[0].Age, 20*minute)
}

func TestWhoSaysWhenItCannotSee(t *testing.T) {
	s := listed(t, ada)
	s.comment(1, adaBot, "hi")
	s.down = activitySource
	line := whoIn(s.preview(wake.Who{})).Agents[0]
	equal(t, "presence", line.Presence, explain.Dark)
	contains(t, line.Evidence, "could not be read")
}
