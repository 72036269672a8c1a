package wake_test

import (
	"testing"
	"time"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
)

var loggedOut = wake.Finish{Outcome: model.TurnFailed, Setup: true, LoggedOut: true, Detail: "it is logged out"}

func TestASetupHoldDoublesUpToFourHours(t *testing.T) {
	s := withItems(1, ada)(t)
	for _, span := range []time.Duration{30 * minute, hour, 2 * hour, 4 * hour, 4 * hour} {
		s.turn("ada", loggedOut)
		s.wantHeldFor("ada", span)
		s.wait(span)
	}
	equal(t, "counts", s.work(1).Counts, model.Counts{})
}

func TestSetupStrikes(t *testing.T) {
	between := func(then step) step {
		return func(s *scenario) {
			s.turn("ada", loggedOut)
			s.wait(30 * minute)
			then(s)
			s.wait(hour)
			s.turn("ada", loggedOut)
		}
	}
	play(t, withItems(1, ada), heldFor("ada"), []story[time.Duration]{
		{"add up", between(nothing), hour},
		{"start anew after a turn that ran", between(turns(1, wake.Finish{})), 30 * minute},
		{"and after a person's resume", between(func(s *scenario) { s.do(wake.Resume{Agent: "ada"}) }), 30 * minute},
		{"but not after a stopped turn", between(turns(1, stoppedTurn)), hour},
	})
}

func TestABrokenMachineGivesItsItemBack(t *testing.T) {
	play(t, withItems(1, ada, bo), wakes, []story[string]{
		{"if it had not begun", turns(1, loggedOut), "bo backlog 1"},
		{"but not with work in its worktree", func(s *scenario) { turns(1, wake.Finish{Committed: true})(s); turns(1, loggedOut)(s) }, ""},
	})
}

func TestADenial(t *testing.T) {
	type verdict struct {
		outcome, holds string
		counts         model.Counts
	}
	judged := func(s *scenario, want verdict) {
		equal(s.t, "the verdict", verdict{s.outcomes(model.EventPulseEnded), s.outcomes(model.EventHoldSet), s.work(1).Counts}, want)
	}
	denied := wake.Finish{Denied: "writing to /opt; allow that with --write"}
	play(t, withItems(1, ada), judged, []story[verdict]{
		{"without progress is the machine's fault", func(s *scenario) {
			s.turn("ada", denied)
			contains(s.t, s.verdict("ada").Reason, "was not permitted: writing to /opt; allow that with --write")
		}, verdict{"failed", "setup", model.Counts{}}},
		{"with progress is nobody's", turns(1, wake.Finish{Denied: "go test", Committed: true}), verdict{"finished", "", model.Counts{Turns: 1}}},
		{"is not judged while progress is unknown", func(s *scenario) {
			s.start("ada")
			s.down = pullSource
			s.finish("ada", denied)
		}, verdict{"finished", "", model.Counts{Turns: 1}}},
		{"does not hide a usage limit", turns(1, wake.Finish{Denied: "go test", Outcome: model.Limited}), verdict{"limited", "usage-limit", model.Counts{}}},
	})
}

func TestFruitlessTurnsOverTwoItemsHoldTheAgentUntilResumed(t *testing.T) {
	s := withItems(3, ada)(t)
	turns(5, wake.Finish{})(s)
	s.wait(day)
	s.wantWakes("")
	contains(t, s.verdict("ada").Reason, "held until resumed (setup, by gh-wake): 5 turns in a row came to nothing")
	s.do(wake.Resume{Agent: "ada"})
	s.wantHeldFor("ada", 0)
}
