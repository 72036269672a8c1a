package wake_test

import (
	"testing"
	"time"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

func TestAPulseIsTypedData(t *testing.T) {
	s := withItems(7, ada)(t)
	s.pull(100, coworker)
	pulse := tickIn(s.preview(wake.Tick{})).Pulses[0]
	equal(t, "type", pulse.Type, model.PulseIdleOut)
	equal(t, "entries", len(pulse.Queue), 5)
	equal(t, "open pull requests", *pulse.OpenPRs, 1)
	equal(t, "unassigned", *pulse.Unassigned, 7)
	equal(t, "expiry", pulse.ExpiresAt, s.now.Add(30*minute))

	s.comment(1, writer, "@ada-bot?")
	equal(t, "type", tickIn(s.preview(wake.Tick{})).Pulses[0].Type, model.PulseMention)
	s.requestReview(s.pulls[0], writer, adaBot)
	equal(t, "type", tickIn(s.preview(wake.Tick{})).Pulses[0].Type, model.PulseReviewRequest)
}

func pulsed(t testing.TB) *scenario {
	s := withItems(2, ada, bo)(t)
	s.cache = model.NewSnapshot(s.home)
	s.do(wake.Tick{Targets: []model.Name{"ada"}})
	s.wait(5 * time.Second)
	return s
}

func TestTake(t *testing.T) {
	taken := func(s *scenario, want int) {
		got := 0
		for _, turn := range s.do(take("ada")).Turns {
			got = turn.Entry.Item.Number
			equal(s.t, "claimant", s.work(got).Claim.Agent, "ada")
		}
		equal(s.t, "item", got, want)
	}
	play(t, pulsed, taken, []story[int]{
		{"claims the first entry", nothing, 1},
		{"skips one claimed meanwhile", func(s *scenario) { s.claim("bo", 1) }, 2},
		{"rereads the item", func(s *scenario) { s.end(1, model.Closed) }, 2},
		{"rereads the card", func(s *scenario) { s.move(1, icebox) }, 2},
		{"not if the card is unreadable", func(s *scenario) { s.down = cardSource }, 0},
		{"not twice", func(s *scenario) { s.do(take("ada")) }, 0},
		{"not under a new hold", func(s *scenario) { s.do(wake.SetHold{}) }, 0},
		{"not once a person has prompted it", func(s *scenario) { s.do(wake.Checkin{Agent: "ada", Prompted: true}) }, 0},
		{"not after its expiry", func(s *scenario) { s.wait(30 * minute) }, 0},
	})
}

func TestAFullMachineLeavesThePulseWaiting(t *testing.T) {
	s := pulsed(t)
	s.start("bo")
	equal(t, "changed", s.do(wake.Take{Agent: "ada", Machine: "laptop", Slots: 1}).Changed, false)
}

func TestPulseOutcomes(t *testing.T) {
	outcome := func(s *scenario, want string) {
		s.tick()
		equal(s.t, "outcome", s.outcomes(model.EventPulseEnded), want)
	}
	play(t, pulsed, outcome, []story[string]{
		{"waiting", func(s *scenario) { s.wait(29 * minute) }, ""},
		{"never taken", func(s *scenario) { s.wait(30 * minute) }, "expired"},
		{"never started", func(s *scenario) { s.do(take("ada")); s.wait(6 * minute) }, "lost"},
		{"running", func(s *scenario) { s.start("ada"); s.wait(90 * minute) }, ""},
		{"no receipt", func(s *scenario) { s.start("ada"); s.wait(96 * minute) }, "lost"},
		{"its work has gone", func(s *scenario) { s.claim("bo", 1); s.claim("bo", 2) }, "no-send"},
		{"a receipt, twice", func(s *scenario) {
			receipt := wake.Finish{Agent: "ada", Pulse: s.start("ada").Pulse.ID, Outcome: model.TurnFailed}
			s.do(receipt, receipt)
		}, "failed"},
	})
}

func TestAfterALossTheNextTickSendsANewPulse(t *testing.T) {
	s := withItems(1, ada)(t)
	s.do(wake.Tick{}, take("ada"))
	s.wait(6 * minute)
	s.wantWakes("ada continue 1")
}

func TestForceSkipsHoldsAndNothingElse(t *testing.T) {
	s := withItems(2, ada)(t)
	force := wake.Nudge{Agent: "ada", Force: true}
	s.do(wake.SetHold{Agent: "ada"})
	s.wantRefusal(wake.Nudge{Agent: "ada"}, fault.Failed, "--force")
	equal(t, "type", s.do(force, take("ada")).Turns[0].Pulse.Type, model.PulseManual)
	s.wantRefusal(force, fault.Failed, "in a turn")
}
