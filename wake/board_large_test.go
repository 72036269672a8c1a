package wake_test

import (
	"fmt"
	"testing"
	"time"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
)

// elsewhere runs a step on another machine, which reads everything afresh.
func (s *scenario) elsewhere(then step) {
	own, keeps := s.cache, s.keepScan
	s.cache, s.keepScan = nil, false
	then(s)
	s.cache, s.keepScan = own, keeps
}

func TestAPulseMayBeNewerThanWhatItsBridgeHasRead(t *testing.T) {
	idle := func(t testing.TB) *scenario {
		s := withItems(2, ada)(t)
		s.move(1, icebox)
		s.change(2, writer, model.Labeled, "epic")
		s.offBoard(3)
		s.cache = model.NewSnapshot(s.home)
		s.wantWakes("")
		s.wait(10 * time.Second)
		return s
	}
	takes := func(s *scenario, want string) {
		s.elsewhere(func(s *scenario) { s.wantWakes("ada " + want) })
		s.wait(time.Second)
		turns := s.do(wake.Tick{}, take("ada")).Turns
		equal(s.t, "turns", len(turns), 1)
		equal(s.t, "taken", describe([]model.Entry{turns[0].Entry}), want)
		equal(s.t, "ended pulses", s.outcomes(model.EventPulseEnded), "")
	}
	play(t, idle, takes, []story[string]{
		{"a new card", func(s *scenario) { s.issue(4) }, "backlog 4"},
		{"a moved card", func(s *scenario) { s.move(1, todo) }, "backlog 1"},
		{"a label taken off", func(s *scenario) { s.change(2, writer, model.Unlabeled, "epic") }, "backlog 2"},
		{"a mention", func(s *scenario) { s.comment(3, writer, "@ada-bot?") }, "reply 3"},
		{"an assignment", func(s *scenario) { s.change(3, writer, model.Assigned, string(adaBot)) }, "continue 3"},
		{"a review", func(s *scenario) { s.requestReview(s.pull(100, coworker), writer, adaBot) }, "review 100"},
	})
}

// largeBoard has been scanned, and has nothing to pick up: item 1 is blocked, 2
// has an excluded label, 3 has a pull request, and the rest are not ready.
func largeBoard(t testing.TB) *scenario {
	s := withItems(1001, ada)(t)
	for _, card := range s.cards[3:] {
		card.Status = icebox
	}
	s.items[ref(1)].Blockers = []model.Ref{ref(4)}
	s.change(2, writer, model.Labeled, "epic")
	s.pull(2000, coworker, 3)
	s.wait(minute)
	s.cache = model.NewSnapshot(s.home)
	s.wantWakes("")
	s.wait(10 * minute)
	s.cache = s.cache.AfterChange()
	return s
}

func TestALargeBoardsDetailsAreReadOnlyWhereTheyMayHaveChanged(t *testing.T) {
	read := func(s *scenario, want string) {
		plan := s.tick()
		var numbers []int
		for number := 1; number <= 3; number++ {
			if _, ok := s.cache.Items[ref(number)]; ok {
				numbers = append(numbers, number)
			}
		}
		equal(s.t, "details read, and pulses", fmt.Sprint(numbers, len(tickIn(plan).Pulses)), want)
	}
	play(t, largeBoard, read, []story[string]{
		{"nothing has changed", nothing, "[3] 0"},
		{"a blocker has gone", func(s *scenario) { s.items[ref(1)].Blockers = nil }, "[1 3] 1"},
		{"a label is taken off", func(s *scenario) { s.change(2, writer, model.Unlabeled, "epic") }, "[2 3] 1"},
		{"a pull request is closed", func(s *scenario) { s.end(2000, model.Closed) }, "[3] 1"},
		{"a label was deleted yesterday", func(s *scenario) { s.items[ref(2)].Labels = nil; s.wait(day) }, "[1 2 3] 1"},
	})
}

func TestAKeptScanWakesNobodyAndCancelsNothing(t *testing.T) {
	kept := func(t testing.TB) *scenario { s := largeBoard(t); s.keepScan = true; return s }
	check := func(s *scenario, want string) {
		s.tick()
		var queue []model.Entry
		if pulse := s.state.Agents["ada"].Pulse; pulse != nil {
			queue = pulse.Queue[:1]
		}
		equal(s.t, "pulse", fmt.Sprintf("%s; scanned %t", describe(queue), s.cache.Backlog.ReadAt().Equal(s.now)), want)
	}
	play(t, kept, check, []story[string]{
		{"it will do to find no work", nothing, "; scanned false"},
		{"work is ranked by a new one", func(s *scenario) { s.end(2000, model.Closed); s.issue(1002).card.Priority = "P0" }, "backlog 1002; scanned true"},
		{"another bridge's pulse stays", func(s *scenario) {
			s.issue(1002)
			s.elsewhere(func(s *scenario) { s.wantWakes("ada backlog 1002") })
		}, "backlog 1002; scanned false"},
	})
}
