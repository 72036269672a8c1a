package wake_test

import (
	"testing"
	"time"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/signals"
)

func TestADepartedAgentIsNotWoken(t *testing.T) {
	departed := func(t testing.TB) *scenario {
		s := listed(t, ada, bo)
		s.issue(1)
		s.offBoard(9)
		return s
	}
	play(t, departed, wakes, []story[string]{
		{"never seen", nothing, ""},
		{"seen within the active window", func(s *scenario) { s.comment(9, adaBot, "hi"); s.wait(3*hour - minute) }, "ada backlog 1"},
		{"seen before the active window", func(s *scenario) { s.comment(9, adaBot, "hi"); s.wait(3*hour + minute) }, ""},
		{"a writer mentions it", func(s *scenario) { s.comment(9, writer, "@ada-bot?") }, "ada reply 9"},
		{"a stranger mentions it", func(s *scenario) { s.comment(9, stranger, "@ada-bot?") }, ""},
		{"a stranger uses its tag", func(s *scenario) { s.comment(9, stranger, markdown.Tag("bo", "")); s.wait(hour) }, ""},
		{"its person is active", func(s *scenario) { s.comment(9, writer, "hi"); s.wait(hour) }, ""},
		{"it only posted an envelope", func(s *scenario) { s.comment(9, adaBot, s.block(minute, "")); s.wait(hour) }, ""},
		{"it left its bridge", func(s *scenario) { s.join("ada"); s.do(wake.Leave{Agent: "ada", Machine: "laptop"}) }, ""},
	})
}

func TestAWorkingAgentIsNotInterrupted(t *testing.T) {
	play(t, withItems(1, ada), wakes, []story[string]{
		{"idle", nothing, "ada backlog 1"},
		{"it commented lately", func(s *scenario) { s.comment(9, adaBot, "hi"); s.wait(14 * minute) }, ""},
		{"it commented a while ago", func(s *scenario) { s.comment(9, adaBot, "hi"); s.wait(16 * minute) }, "ada backlog 1"},
		{"it opened a pull request", func(s *scenario) { s.pull(100, adaBot) }, ""},
		{"it pushed", func(s *scenario) { s.push(s.pull(100, writer), adaBot) }, ""},
		{"it reviewed", func(s *scenario) { s.review(s.pull(100, writer), adaBot, model.Approve) }, ""},
		{"it claimed", func(s *scenario) { s.claim("ada", 1) }, ""},
		{"its turn is silent for an hour", func(s *scenario) { s.start("ada"); s.wait(hour) }, ""},
		{"it reported a turn", func(s *scenario) { s.do(wake.Checkin{Agent: "ada", Turn: model.TurnStart}); s.wait(hour) }, ""},
		{"the reported turn never ended", func(s *scenario) { s.do(wake.Checkin{Agent: "ada", Turn: model.TurnStart}); s.wait(2 * hour) }, "ada backlog 1"},
		{"it commented and ended its turn in one second", func(s *scenario) {
			s.start("ada")
			s.comment(1, adaBot, "so far")
			s.finish("ada", wake.Finish{Committed: true})
		}, "ada continue 1"},
		{"it ended its turn and commented in one second", func(s *scenario) {
			s.turn("ada", wake.Finish{Committed: true})
			s.comment(1, adaBot, "one more thing")
		}, ""},
	})
}

func TestABlockedAgentIsNotWokenInALoop(t *testing.T) {
	for name, row := range map[string]struct {
		receipt wake.Finish
		most    int
	}{
		"it makes no progress":             {wake.Finish{Ran: true}, 5},
		"its harness fails":                {wake.Finish{Outcome: model.TurnFailed, Ran: true}, 5},
		"its harness never starts":         {wake.Finish{Outcome: model.TurnFailed}, 9},
		"its set-up is broken":             {wake.Finish{Outcome: model.TurnFailed, Setup: true}, 12},
		"it is limited without a time":     {wake.Finish{Outcome: model.Limited, Envelope: &model.Envelope{UsageLimit: true}}, 4},
		"it is limited without any detail": {wake.Finish{Outcome: model.Limited}, 4},
		"its bridge has nothing to say":    {wake.Finish{Outcome: model.NoSend}, 9},
		"its bridge loses every turn":      {wake.Finish{Outcome: model.Lost}, 10},
	} {
		t.Run(name, func(t *testing.T) {
			s, turns := withItems(4, ada)(t), 0
			for range 6 * 60 {
				if len(s.do(wake.Tick{}, take("ada")).Turns) > 0 {
					s.finish("ada", row.receipt)
					turns++
				}
				s.wait(minute)
			}
			if turns < 2 || turns > row.most {
				t.Errorf("%d turns in six hours, want 2 to %d", turns, row.most)
			}
		})
	}
}

func TestAnAgentThatAPersonPromptedGetsItsGrace(t *testing.T) {
	prompt := wake.Checkin{Agent: "ada", Turn: model.TurnStart, Prompted: true}
	end := wake.Checkin{Agent: "ada", Turn: model.TurnEnd}
	play(t, withItems(1, ada), wakes, []story[string]{
		{"an unprompted turn ends", func(s *scenario) { s.do(wake.Checkin{Agent: "ada", Turn: model.TurnStart}, end) }, "ada backlog 1"},
		{"a long prompted turn ended lately", func(s *scenario) { s.do(prompt); s.wait(hour); s.do(end); s.wait(14 * minute) }, ""},
		{"the grace is over", func(s *scenario) { s.do(prompt, end); s.wait(16 * minute) }, "ada backlog 1"},
		{"the next turn was not prompted", func(s *scenario) { s.do(prompt, end, wake.Checkin{Agent: "ada", Turn: model.TurnStart}, end) }, "ada backlog 1"},
		{"it was prompted during a bridge's turn", func(s *scenario) {
			s.start("ada")
			s.do(prompt)
			s.finish("ada", wake.Finish{Committed: true})
		}, ""},
		{"it checked in before a late receipt landed", func(s *scenario) {
			s.start("ada")
			endedAt := s.now
			s.wait(20 * minute)
			s.do(wake.Checkin{Agent: "ada"})
			s.finish("ada", wake.Finish{Committed: true, EndedAt: endedAt})
		}, ""},
	})
}

func TestEverySignalHasEvidence(t *testing.T) {
	s := team(t, ada)
	s.comment(9, adaBot, "hi")
	s.do(wake.SetHold{Agent: "ada", For: hour, Reason: "lunch"})
	s.wait(5 * minute)
	after := func(span time.Duration) signals.Outlook { return signals.Outlook{At: s.second().Add(span - 5*minute)} }
	gates := s.verdict("ada").Signals
	equal(t, "active", gates.Active, signals.Signal{On: true, Evidence: "commented on acme/app#9 5m ago", Change: after(3 * hour)})
	equal(t, "idle", gates.Idle, signals.Signal{Evidence: "commented on acme/app#9 5m ago; idle after 15m", Change: after(15 * minute)})
	equal(t, "ready", gates.Ready, signals.Signal{Evidence: "held until 2030-01-07T10:20:00Z (operator, by @alice): lunch", Change: signals.Outlook{At: s.now.Add(55 * minute)}})
}

func TestActivityUnderASharedLogin(t *testing.T) {
	claimed := func(t testing.TB) *scenario {
		s := withItems(1, bo)(t)
		s.claim("bo", 1)
		s.wait(hour)
		return s
	}
	play(t, claimed, wakes, []story[string]{
		{"its person comments elsewhere", func(s *scenario) { s.comment(9, writer, "hi") }, "bo continue 1"},
		{"a marked comment", func(s *scenario) { s.comment(9, writer, "hi\n\n"+markdown.Tag("bo", "")) }, ""},
		{"a push to the claimed branch", func(s *scenario) { s.push(&model.Pull{Head: s.work(1).Branch}, writer) }, ""},
		{"a push to another branch", func(s *scenario) { s.push(&model.Pull{Head: "main"}, writer) }, "bo continue 1"},
	})
}
