package wake_test

import (
	"testing"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
)

// delivered sets up a team whose first agent owns the green pull request 100.
func delivered(author model.Login, agents ...model.Agent) func(testing.TB) *scenario {
	return func(t testing.TB) *scenario {
		s := team(t, agents...)
		s.deliver(agents[0].Name, author)
		return s
	}
}

func checks(state model.Checks) step { return func(s *scenario) { s.pulls[0].Checks = state } }

func TestFix(t *testing.T) {
	askForChanges := func(s *scenario) { s.review(s.pulls[0], coworker, model.RequestChanges); s.wait(minute) }
	stories := []story[string]{
		{"green", nothing, ""},
		{"failed checks", checks(model.ChecksFailed), "fix 100"},
		{"pending checks", checks(model.ChecksPending), ""},
		{"cancelled checks", checks(model.ChecksCancelled), ""},
		{"a conflict", func(s *scenario) { s.pulls[0].Conflicting = true }, "fix 100"},
		{"a change request", askForChanges, "fix 100"},
		{"a change request, then a push", func(s *scenario) { askForChanges(s); s.push(s.pulls[0], adaBot) }, ""},
		{"a change request, then approval", func(s *scenario) { askForChanges(s); s.review(s.pulls[0], coworker, model.Approve) }, ""},
		{"a change request that was begun before the push", func(s *scenario) {
			before := *s.pulls[0]
			s.push(s.pulls[0], adaBot)
			s.wait(minute)
			s.review(&before, coworker, model.RequestChanges)
		}, "fix 100"},
		{"a change request, then a push in the same second", func(s *scenario) {
			s.review(s.pulls[0], coworker, model.RequestChanges)
			s.push(s.pulls[0], adaBot)
		}, ""},
		{"a writer's comment", func(s *scenario) { s.comment(100, writer, "why?") }, "fix 100"},
		{"an answered comment", func(s *scenario) { s.comment(100, writer, "why?"); s.comment(100, writer, markdown.Tag("ada", "")) }, ""},
		{"a command", func(s *scenario) { s.comment(100, writer, "/wake status") }, ""},
		{"a bot's comment", func(s *scenario) { s.comment(100, "coverage[bot]", "90%") }, ""},
		{"a stranger's change request", func(s *scenario) { s.review(s.pulls[0], stranger, model.RequestChanges) }, ""},
	}
	t.Run("own login", func(t *testing.T) { play(t, delivered(adaBot, ada), queueOf("ada"), stories) })
	t.Run("shared login", func(t *testing.T) { play(t, delivered(writer, model.Agent{Name: "ada"}), queueOf("ada"), stories) })
}

func TestAnyoneMayTakeAFixThatItsOwnerLeft(t *testing.T) {
	failing := func(t testing.TB) *scenario {
		s := delivered(adaBot, ada, bo)(t)
		s.pulls[0].Checks = model.ChecksFailed
		return s
	}
	play(t, failing, wakes, []story[string]{
		{"the owner is free", func(s *scenario) { s.wait(150 * minute) }, "ada fix 100"},
		{"the owner is held", func(s *scenario) { s.do(wake.SetHold{Agent: "ada"}); s.wait(hour) }, ""},
		{"for longer than the stale time", func(s *scenario) { s.do(wake.SetHold{Agent: "ada"}); s.wait(2 * hour) }, "bo fix 100"},
		{"the owner is benched", func(s *scenario) { s.config.Agents[0].Status = model.Benched }, "bo fix 100"},
	})
}

func TestAPersonsPullRequestIsNotTheFormerClaimants(t *testing.T) {
	s := withItems(1, bo)(t)
	s.claim("bo", 1)
	s.do(wake.Unclaim{Item: ref(1)})
	s.wait(hour)
	s.pull(100, writer, 1).Draft = true
	s.wantQueue("bo", "")
}

func TestADraftLeftByAStaleClaimIsAFix(t *testing.T) {
	s := withItems(1, bo)(t)
	s.claim("bo", 1)
	s.pull(100, writer, 1).Draft = true
	s.wait(150 * minute)
	s.wantWakes("bo fix 100")
}

func TestAnUnmarkedCommentDuringATurnWakesNobody(t *testing.T) {
	s := delivered(writer, bo)(t)
	s.comment(100, writer, "please rename it")
	s.start("bo")
	s.push(s.pulls[0], writer)
	s.comment(100, writer, "renamed")
	s.finish("bo", wake.Finish{})
	s.wantWakes("")
	s.comment(100, writer, "and this too") // in the same second, but after the turn
	s.wantWakes("bo fix 100")
}

func TestACommentDuringAConfinedTurnIsAPersons(t *testing.T) {
	s := delivered(writer, bo)(t)
	s.comment(100, writer, "please rename it")
	confined := take("bo")
	confined.Confined = true
	pulse := s.do(wake.Tick{}, confined).Turns[0].Pulse
	s.do(wake.Started{Agent: "bo", Pulse: pulse.ID})
	s.wait(minute)
	s.comment(100, writer, "and this too")
	s.push(s.pulls[0], writer)
	s.finish("bo", wake.Finish{})
	s.wantWakes("bo fix 100")
}

func TestAFixThatWasOnlySavedIsTakenUpAgain(t *testing.T) {
	s := delivered(writer, bo)(t)
	s.comment(100, writer, "please rename it")
	s.start("bo")
	s.push(s.pulls[0], coworker)
	s.finish("bo", wake.Finish{Committed: true, Leftovers: &model.Leftovers{Saved: "refs/wake/saved/a/b"}})
	s.wantWakes("bo fix 100")
}

func TestAReviewerThatTakesAFixOverMeetsItsOwnRequest(t *testing.T) {
	s := delivered(adaBot, ada, bo)(t)
	s.comment(100, writer, markdown.Tag("bo", model.RequestChanges))
	s.do(wake.SetHold{Agent: "ada"})
	s.wait(150 * minute)
	s.start("bo")
	s.finish("bo", wake.Finish{})
	s.wantQueue("bo", "fix 100")
	s.wait(minute)
	s.push(s.pulls[0], writer)
	s.wantQueue("bo", "")
}

func TestATurnThatDiedIsNoFixRound(t *testing.T) {
	s := delivered(adaBot, ada)(t)
	for _, outcome := range []model.Outcome{model.Finished, model.Finished, model.Lost} {
		s.pulls[0].Checks = model.ChecksFailed
		s.start("ada")
		if s.wait(minute); outcome == model.Finished {
			s.push(s.pulls[0], adaBot)
		}
		s.finish("ada", wake.Finish{Outcome: outcome})
		s.wait(hour)
	}
	s.wantWakes("ada fix 100")
}
