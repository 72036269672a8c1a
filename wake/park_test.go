package wake_test

import (
	"testing"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
)

func turns(count int, receipt wake.Finish) step {
	return func(s *scenario) {
		for range count {
			s.wait(10 * minute)
			s.turn("ada", receipt)
		}
	}
}

func parked(number int) func(*scenario, bool) {
	return func(s *scenario, want bool) { s.tick(); s.wantParked(number, want) }
}

func TestAPersonTakesADraftOver(t *testing.T) {
	s := withItems(1, ada)(t)
	s.start("ada")
	s.pull(100, adaBot, 1).Draft = true
	s.finish("ada", wake.Finish{Committed: true})
	s.change(1, coworker, model.Unassigned, string(adaBot))
	s.change(1, coworker, model.Assigned, string(coworker))
	s.tick()
	s.wait(minute)
	s.comment(1, coworker, "I am taking this over.")
	s.wantWakes("")
}

func TestACardMovedToDoneEndsTheWork(t *testing.T) {
	s := withItems(1, ada)(t)
	s.turn("ada", wake.Finish{Committed: true})
	s.move(1, model.Option{ID: "done", Name: "✅ Done"})
	s.wantWakes("")
	equal(t, "the claim's end", s.outcomes(model.EventClaimEnded), "withdrawn")
}

func TestAnAgentsOwnBranchLinksItsPullRequest(t *testing.T) {
	s := withItems(1, bo)(t)
	s.start("bo")
	s.pull(100, writer).Head = "feature"
	s.finish("bo", wake.Finish{Committed: true, Branch: "feature"})
	equal(t, "the claim's end", s.outcomes(model.EventClaimEnded), "delivered")
	s.wantWakes("")
}

func TestParking(t *testing.T) {
	fruitless, fruitful := wake.Finish{}, wake.Finish{Committed: true}
	play(t, withItems(1, ada), parked(1), []story[bool]{
		{"two fruitless turns", turns(2, fruitless), false},
		{"three fruitless turns", turns(3, fruitless), true},
		{"progress in between", func(s *scenario) { turns(2, fruitless)(s); turns(1, fruitful)(s); turns(2, fruitless)(s) }, false},
		{"a person in between", func(s *scenario) { turns(2, fruitless)(s); s.comment(1, writer, "try X"); turns(2, fruitless)(s) }, false},
		{"a broken set-up", func(s *scenario) {
			turns(2, fruitless)(s)
			turns(1, wake.Finish{Outcome: model.TurnFailed, Setup: true})(s)
		}, false},
		{"nine turns", turns(9, fruitful), false},
		{"ten turns", turns(10, fruitful), true},
		{"three turns that were lost to a sleeping laptop", func(s *scenario) {
			for range 3 {
				s.wait(10 * minute)
				s.start("ada")
				s.wait(100 * minute)
				s.tick()
			}
			equal(s.t, "the turns", s.outcomes(model.EventPulseEnded), "lost, lost, lost")
		}, false},
		{"ten such turns", func(s *scenario) {
			for range 10 {
				s.turn("ada", wake.Finish{Outcome: model.Lost})
				s.do(wake.Resume{})
			}
		}, true},
		{"the agent gives the item of its turn back", func(s *scenario) {
			s.do(wake.Unclaim{Item: ref(1), As: "ada", Pulse: s.start("ada").Pulse.ID})
			s.comment(1, adaBot, "Which database?")
			s.finish("ada", fruitless)
		}, true},
	})
}

func TestUnparking(t *testing.T) {
	withDraft := func(t testing.TB) *scenario {
		s := withItems(1, ada)(t)
		s.start("ada")
		s.pull(100, adaBot, 1).Draft = true
		s.finish("ada", wake.Finish{})
		turns(3, wake.Finish{})(s)
		s.wantParked(1, true)
		return s
	}
	play(t, withDraft, parked(1), []story[bool]{
		{"not by time or by undoing the mirror", func(s *scenario) { s.wait(day) }, true},
		{"by a writer's comment in the same second", func(s *scenario) { s.comment(1, writer, "try X") }, false},
		{"by a writer's comment on its pull request", func(s *scenario) { s.comment(100, writer, "try X") }, false},
		{"by a writer's edit", func(s *scenario) { s.change(1, writer, model.Edited, "") }, false},
		{"by retry", func(s *scenario) { s.do(wake.Retry{Item: ref(1)}) }, false},
		{"not by a stranger", func(s *scenario) { s.comment(1, stranger, "try X"); strangerEdits(s) }, true},
		{"not by an agent", func(s *scenario) { s.comment(1, adaBot, "hm"); s.comment(1, writer, markdown.Tag("ada", "")) }, true},
	})
}

func TestFixRounds(t *testing.T) {
	threeRounds := func(t testing.TB) *scenario {
		s := delivered(adaBot, ada)(t)
		s.pulls[0].Checks = model.ChecksFailed
		for range 3 {
			s.start("ada")
			s.push(s.pulls[0], adaBot)
			s.finish("ada", wake.Finish{})
			s.wait(minute)
		}
		return s
	}
	play(t, threeRounds, parked(100), []story[bool]{
		{"it still fails", nothing, true},
		{"it passes at last", checks(model.ChecksPassed), false},
		{"it has passed since it was last read", func(s *scenario) {
			s.cache = model.NewSnapshot(s.home)
			s.preview(wake.Tick{})
			s.wait(minute / 2)
			checks(model.ChecksPassed)(s)
		}, false},
		{"a writer has spoken", func(s *scenario) { s.comment(100, writer, "try X") }, false},
		{"a writer may have spoken", func(s *scenario) { s.comment(100, writer, "try X"); s.down = roleSource }, false},
	})
}

func TestAskingAgainUnparksAReview(t *testing.T) {
	s := team(t, ada)
	s.requestReview(s.pull(100, coworker), coworker, adaBot)
	turns(3, wake.Finish{})(s)
	s.wait(hour)
	s.wantWakes("")
	s.pulls[0].Requests = nil
	s.requestReview(s.pulls[0], coworker, adaBot)
	s.wantWakes("ada review 100")
}

func TestAnIssueThatOutlivesItsMergedPullRequestWaitsForAPerson(t *testing.T) {
	s := delivered(writer, bo)(t)
	s.end(100, model.Merged)
	s.wait(minute)
	s.wantWakes("")
	s.wantParked(1, false) // GitHub closes it a little after the merge
	s.wait(hour)
	s.wantWakes("")
	s.wantParked(1, true)
}
