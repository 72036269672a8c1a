package wake_test

import (
	"fmt"
	"testing"
	"time"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/schedule"
)

func TestATickWithNothingToDoChangesNothing(t *testing.T) {
	quiet := func(s *scenario, want bool) {
		s.tick()
		s.wait(minute)
		plan := s.tick()
		equal(s.t, "quiet", !plan.Changed && len(plan.Events)+len(plan.Effects) == 0, want)
	}
	play(t, withItems(0, ada), quiet, []story[bool]{
		{"an empty backlog", nothing, true},
		{"a pulse waits", func(s *scenario) { s.issue(1) }, true},
		{"a turn runs", func(s *scenario) { s.issue(1); s.start("ada") }, true},
		{"a pull request waits", func(s *scenario) { s.deliver("ada", adaBot) }, true},
		{"a hold has expired", func(s *scenario) { s.do(wake.SetHold{For: minute}) }, true},
		{"people talk", func(s *scenario) { s.comment(1, writer, "hi"); s.comment(1, stranger, s.block(hour, aboutAda)) }, true},
	})
}

func TestDealing(t *testing.T) {
	play(t, withItems(1, ada, bo), wakes, []story[string]{
		{"one item wakes one agent", nothing, "ada backlog 1"},
		{"first entries differ", func(s *scenario) { s.issue(2) }, "ada backlog 1, bo backlog 2"},
		{"the longest idle comes first", func(s *scenario) { s.do(wake.Checkin{Agent: "ada", Turn: model.TurnEnd}) }, "bo backlog 1"},
		{"a pulse has a head start", func(s *scenario) { s.tick(); s.wait(119 * time.Second) }, ""},
		{"and then its entry is dealt again", func(s *scenario) { s.tick(); s.wait(2 * minute) }, "bo backlog 1"},
		{"an unanswered agent comes last", func(s *scenario) {
			s.tick()
			s.wait(30 * minute)
			s.do(wake.Tick{Targets: []model.Name{"ada"}})
			s.wait(minute)
		}, "bo backlog 1"},
		{"also if another did its work before the pulse expired", func(s *scenario) {
			s.tick()
			s.wait(2 * minute)
			s.start("bo")
			s.end(1, model.Closed)
			s.finish("bo", wake.Finish{})
			s.issue(2)
		}, "bo backlog 2"},
	})
}

func TestTheLeastBusyAccountComesFirstAmongEquals(t *testing.T) {
	s := withItems(2, model.Agent{Name: "ada", Account: "max"}, model.Agent{Name: "bo", Account: "max"}, cy)(t)
	plan := s.wantWakes("ada backlog 1, cy backlog 2")
	equal(t, "idle-out", fmt.Sprint(tickIn(plan).IdleOut), "[ada cy bo]")
}

func TestLimits(t *testing.T) {
	play(t, withItems(3, model.Agent{Name: "ada", Login: adaBot, Account: "max"}, model.Agent{Name: "bo", Account: "max"}), wakes, []story[string]{
		{"an account's turns, counting those about to start", func(s *scenario) { s.config.Limits.AccountTurns = 1 }, "ada backlog 1"},
		{"an account's running turns", func(s *scenario) { s.config.Limits.AccountTurns = 1; s.start("bo") }, ""},
		{"turns a day", func(s *scenario) { s.config.Limits.TurnsPerDay = 1; s.turn("ada", wake.Finish{Committed: true}) }, "bo backlog 2"},
		{"no turns a day", func(s *scenario) { s.config.Limits.TurnsPerDay = 0 }, ""},
		{"waiting pull requests", func(s *scenario) { s.config.Limits.OpenPRs = 1; s.pull(100, adaBot); s.wait(hour) }, ""},
		{"room for one more", func(s *scenario) { s.config.Limits.OpenPRs = 2; s.pull(100, adaBot); s.wait(hour) }, "bo backlog 1"},
		{"people's pull requests do not count", func(s *scenario) { s.config.Limits.OpenPRs = 1; s.pull(100, coworker) }, "ada backlog 1, bo backlog 2"},
		{"fixes go on", func(s *scenario) { s.config.Limits.OpenPRs = 1; s.pull(100, adaBot).Conflicting = true; s.wait(hour) }, "ada fix 100"},
	})
}

func TestNextDueMissesNoChangeOfTheClock(t *testing.T) {
	for name, then := range map[string]step{
		"a hold":            func(s *scenario) { s.do(wake.SetHold{For: hour}) },
		"a waiting pulse":   func(s *scenario) { s.tick() },
		"an unstarted turn": func(s *scenario) { s.do(wake.Tick{}, take("ada")) },
		"an overdue turn":   func(s *scenario) { s.start("ada") },
		"a reported turn":   func(s *scenario) { s.do(wake.Checkin{Agent: "ada", Turn: model.TurnStart}) },
		"a stale claim":     func(s *scenario) { s.claim("ada", 1); s.do(wake.SetHold{}) },
		"a day's rest": func(s *scenario) {
			s.config.Limits.TurnsPerDay = 1
			s.turn("ada", wake.Finish{})
			s.do(wake.Unclaim{Item: ref(1)})
		},
		"a closed pull request": func(s *scenario) {
			s.claim("ada", 1)
			s.pull(100, adaBot, 1)
			s.do(wake.Checkin{Agent: "ada", Turn: model.TurnEnd}, wake.Tick{})
			s.end(100, model.Closed)
			s.tick()
			s.do(wake.Retry{Item: ref(1)})
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := withItems(1, ada)(t)
			then(s)
			for !s.preview(wake.Tick{}).Changed {
				due := schedule.NextDue(s.state, s.config, s.now)
				if due.IsZero() {
					t.Fatal("nothing more falls due")
				}
				s.now = due.Add(-2 * time.Second)
				equal(t, "changed before it was due", s.preview(wake.Tick{}).Changed, false)
				s.now = due
			}
		})
	}
}
