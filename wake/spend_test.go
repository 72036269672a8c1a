package wake_test

import (
	"testing"
	"time"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/schedule"
)

func tenDollarsADay(t testing.TB) *scenario {
	s := withItems(2, ada, bo)(t)
	s.config.Limits.MoneyPerDay = 10
	return s
}

// spends runs a fruitful turn of one minute for each sum.
func spends(costs ...model.Dollars) step {
	return func(s *scenario) {
		for _, cost := range costs {
			s.turn("ada", wake.Finish{Committed: true, Spend: model.Spend{Cost: cost}})
		}
	}
}

func TestMoneyPerDay(t *testing.T) {
	costly := model.Spend{Cost: 10}
	play(t, tenDollarsADay, heldFor("ada"), []story[time.Duration]{
		{"a cent is left", spends(4, 5.98), 0},
		{"less is none", spends(9.995), day},
		{"it rests until the oldest charge is a day old", spends(4, 6), day - minute},
		{"or as many as it takes", spends(1, 1, 12), day},
		{"yesterday's do not count", func(s *scenario) { spends(9)(s); s.wait(day); spends(9)(s) }, 0},
		{"nor do another agent's", func(s *scenario) { s.turn("bo", wake.Finish{Spend: costly}) }, 0},
		{"a failed turn costs too", func(s *scenario) { s.turn("ada", wake.Finish{Outcome: model.TurnFailed, Spend: costly}) }, day},
		{"so does one that was given up as lost", func(s *scenario) {
			turn := s.start("ada")
			s.wait(2 * hour)
			s.do(wake.Tick{Targets: []model.Name{"bo"}})
			s.do(wake.Finish{Agent: "ada", Pulse: turn.Pulse.ID, Outcome: model.Finished, Spend: costly})
		}, day},
		{"resume does not lift it", func(s *scenario) { spends(10)(s); s.do(wake.Resume{Agent: "ada"}) }, day},
		{"a higher limit does", func(s *scenario) { spends(10)(s); s.config.Limits.MoneyPerDay = 11 }, 0},
		{"no limit", func(s *scenario) { s.config.Limits.MoneyPerDay = 0; spends(1000)(s) }, 0},
	})
}

func TestAnAgentWorksAgainAfterItsRest(t *testing.T) {
	s := withItems(1, ada)(t)
	s.config.Limits.MoneyPerDay = 10
	spends(12.5)(s)
	rested := s.now.Add(day)
	contains(t, s.verdict("ada").Reason, "after $12.50 in a day (limits.money-per-day is $10.00)")
	s.wait(day - minute)
	s.wantWakes("")
	equal(t, "next due", schedule.NextDue(s.state, s.config, s.now), rested)
	s.now = rested
	equal(t, "its budget", s.start("ada").Budget, 10)
}

func TestATurnsBudget(t *testing.T) {
	budget := func(s *scenario, want model.Dollars) { equal(s.t, "the budget", s.start("ada").Budget, want) }
	play(t, tenDollarsADay, budget, []story[model.Dollars]{
		{"all of it", nothing, 10},
		{"what is left", spends(1.5, 2), 6.5},
		{"an unknown cost takes nothing", spends(0), 10},
		{"a negative one gives nothing", spends(-5), 10},
		{"none without a limit", func(s *scenario) { spends(3)(s); s.config.Limits.MoneyPerDay = 0 }, 0},
		{"a repeated receipt charges once", func(s *scenario) {
			receipt := wake.Finish{Agent: "ada", Pulse: s.start("ada").Pulse.ID, Outcome: model.Finished, Committed: true, Spend: model.Spend{Cost: 3}}
			s.do(receipt)
			s.wait(minute)
			equal(s.t, "the repeat changed the state", s.do(receipt).Changed, false)
		}, 7},
	})
}

func TestATurnKnowsItsDeadlines(t *testing.T) {
	turn := withItems(1, ada)(t).start("ada")
	equal(t, "its time limit", turn.TimeLimit, 90*minute)
	equal(t, "its longest silence", turn.Stall, 20*minute)
}

func TestWorkResumesAtAUsageLimitsReset(t *testing.T) {
	s := withItems(2, model.Agent{Name: "ada", Account: "max"}, model.Agent{Name: "bo", Account: "max"})(t)
	// More limits in a row than would park an item, each longer than a claim lasts.
	for range 4 {
		s.start("ada")
		reset := s.now.Add(5 * hour)
		s.finish("ada", wake.Finish{Outcome: model.Limited, Envelope: &model.Envelope{UsageLimit: true, ExpiresAt: reset}})
		s.now = reset.Add(-time.Second)
		s.wantWakes("")
		equal(t, "next due", schedule.NextDue(s.state, s.config, s.now), reset)
		s.now = reset
		equal(t, "woken at the reset", len(tickIn(s.preview(wake.Tick{})).Pulses), 2)
	}
	equal(t, "holds", s.outcomes(model.EventHoldSet), "usage-limit, usage-limit, usage-limit, usage-limit")
	equal(t, "counts", s.work(1).Counts, model.Counts{})
}

func TestAResetThatHasPassed(t *testing.T) {
	limitedUntil := func(ago time.Duration) step {
		return func(s *scenario) {
			s.start("ada")
			s.finish("ada", wake.Finish{Outcome: model.Limited, Envelope: &model.Envelope{UsageLimit: true, ExpiresAt: s.now.Add(-ago)}})
		}
	}
	play(t, withItems(1, ada), heldFor("ada"), []story[time.Duration]{
		{"just now is a vendor's clock", limitedUntil(10 * time.Second), minute},
		{"and doubles if it is not", func(s *scenario) { limitedUntil(0)(s); s.wait(minute); limitedUntil(minute)(s) }, 2 * minute},
		{"long ago is no time at all", limitedUntil(hour), 30 * minute},
	})
}

func TestAnAccountWithARunningTurnIsDealtToLater(t *testing.T) {
	s := withItems(2, model.Agent{Name: "ada", Account: "max"}, model.Agent{Name: "bo", Account: "max"}, cy)(t)
	s.start("ada")
	s.wantWakes("cy backlog 2")
}
