package wake_test

import (
	"errors"
	"testing"
	"time"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

func TestPriorityLabels(t *testing.T) {
	for want, labels := range map[float64][]string{
		0:   {"P0", "URGENT", "🔥 urgent", ":fire: critical", "priority/critical-urgent", "p5-urgent", "Priority: P0"},
		1:   {"p1", "priority: high", "priority:high", "High Priority", "P-high", "prio/1", "P1-critical"},
		2:   {"P2", "priority: medium", "priority/important-longterm"},
		2.5: {"bug", "effort: high", "major", "backlog", "p5.js", "1", "priority", "not urgent", "p10"},
		3:   {"P3", "low-priority"},
		4:   {"priority/backlog", "priority: lowest"},
	} {
		for _, label := range labels {
			_, got := world.PriorityLabel([]string{"docs", label})
			equal(t, label, got, want)
		}
	}
}

func TestPlainIssues(t *testing.T) {
	plain := func(t testing.TB) *scenario {
		s := withItems(1, bo)(t)
		s.config.Backlog.Source = model.SourceIssues
		return s
	}
	opened := func(s *scenario) { s.items[ref(1)].CreatedAt = s.second() }
	titled := func(title string, labels ...string) step {
		return func(s *scenario) { s.items[ref(1)].Title, s.items[ref(1)].Labels = title, labels }
	}
	play(t, plain, queueOf("bo"), []story[string]{
		{"just opened", opened, ""},
		{"two minutes old", func(s *scenario) { opened(s); s.wait(2 * minute) }, "backlog 1"},
		{"still edited", func(s *scenario) { opened(s); s.wait(minute); s.change(1, writer, model.Edited, ""); s.wait(minute) }, ""},
		{"edited much later", func(s *scenario) { opened(s); s.wait(hour); s.change(1, writer, model.Edited, "") }, "backlog 1"},
		{"with the wait off", func(s *scenario) { opened(s); s.config.Backlog.NewIssueWait = 0 }, "backlog 1"},
		{"on a board", func(s *scenario) { opened(s); s.config.Backlog.Source = model.SourceProject }, "backlog 1"},
		{"claimed by name", func(s *scenario) { opened(s); s.claim("bo", 1) }, "continue 1"},
		{"asked for", func(s *scenario) { opened(s); s.comment(1, writer, "@bo fix this") }, "continue 1"},
		{"vouched for", func(s *scenario) {
			opened(s)
			s.items[ref(1)].Author, s.config.Backlog.TrustLabel = stranger, "ok"
			s.change(1, writer, model.Labeled, "ok")
		}, "backlog 1"},
		{"a question", titled("Proxies", "Type: Question"), ""},
		{"a discussion", titled("[Discussion] A new name"), ""},
		{"a question by its title", titled("How do I set a proxy?"), ""},
		{"a bug that asks", titled("Why does it crash?", "bug"), "backlog 1"},
		{"about questions", titled("Question marks break the search", "questionnaire"), "backlog 1"},
		{"a question that is claimed", func(s *scenario) { titled("", "question")(s); s.claim("bo", 1) }, "continue 1"},
		{"without the label", func(s *scenario) { s.config.Backlog.OnlyLabels = []string{"agent"} }, ""},
		{"with it", func(s *scenario) { s.config.Backlog.OnlyLabels = []string{"agent"}; titled("", "Agent")(s) }, "backlog 1"},
	})
	s := plain(t)
	opened(s)
	equal(t, "the next tick", tickIn(s.tick()).RecheckAt, s.second().Add(2*minute))
}

func TestAWriterAsksAnAgentToFixAReport(t *testing.T) {
	report := func(t testing.TB) *scenario {
		s := team(t, ada, bo)
		s.offBoard(9).Author = stranger
		return s
	}
	ask := func(s *scenario) { s.comment(9, writer, "@bo please fix this"); s.wait(time.Second) }
	play(t, report, queueOf("bo"), []story[string]{
		{"it is work", ask, "continue 9"},
		{"by a stranger", func(s *scenario) { s.comment(9, stranger, "@bo please fix this") }, ""},
		{"by another agent", func(s *scenario) { s.comment(9, adaBot, "@bo please fix this") }, "reply 9"},
		{"edited by the reporter since", func(s *scenario) { ask(s); s.change(9, stranger, model.Edited, "") }, "reply 9"},
		{"and asked again", func(s *scenario) {
			ask(s)
			s.change(9, stranger, model.Edited, "")
			s.do(wake.Tick{Targets: []model.Name{"ada"}})
			s.wait(minute)
			ask(s)
		}, "continue 9"},
		{"after the comment has left the feed", func(s *scenario) {
			ask(s)
			s.do(wake.Tick{Targets: []model.Name{"ada"}})
			s.wait(4 * day)
		}, "continue 9"},
		{"a person has it", func(s *scenario) { s.change(9, writer, model.Assigned, "carol"); ask(s) }, "reply 9"},
		{"its pull request is the answer", func(s *scenario) {
			ask(s)
			turn := s.start("bo")
			s.wait(minute)
			s.pull(100, writer, 9).Head = turn.Branch
			s.finish("bo", wake.Finish{Committed: true})
		}, ""},
	})
	s := team(t, ada, bo)
	s.issue(9).Author = stranger
	ask(s)
	s.wantQueue("ada", "")
	s.wait(2 * hour)
	s.wantQueue("ada", "backlog 9")
	s.wantQueue("bo", "continue 9")
}

func TestADroppedBlockerFreesNothingSilently(t *testing.T) {
	stranded := func(t testing.TB) *scenario {
		s := team(t, bo)
		s.issue(1).DroppedBlockers = []model.Ref{ref(6)}
		s.wantWakes("")
		s.wait(minute)
		s.wantWakes("")
		equal(t, "the comments", len(s.notices), 1)
		contains(t, s.notices[0].Why, "acme/app#6 was closed without being done")
		return s
	}
	play(t, stranded, wakes, []story[string]{
		{"a writer wants it", func(s *scenario) { s.comment(1, writer, "Still needed.") }, "bo backlog 1"},
		{"a stranger does", func(s *scenario) { s.comment(1, stranger, "Still needed.") }, ""},
		{"retry", func(s *scenario) { s.do(wake.Retry{Item: ref(1)}) }, "bo backlog 1"},
		{"the link is removed", func(s *scenario) { s.items[ref(1)].DroppedBlockers = nil }, "bo backlog 1"},
		{"another is dropped", func(s *scenario) {
			s.do(wake.Retry{Item: ref(1)})
			s.items[ref(1)].DroppedBlockers = []model.Ref{ref(6), ref(7)}
		}, ""},
	})
	stranded(t).wantRefusal(wake.Claim{Agent: "bo", Item: ref(1)}, fault.Failed, "gh wake retry acme/app#1")
}

type atMidnight struct{}

func (atMidnight) Next(after time.Time) time.Time { return after.Truncate(day).Add(day) }

func TestRoutines(t *testing.T) {
	daily := func(t testing.TB) *scenario {
		s := team(t, bo)
		s.config.Routines = []model.Routine{{Name: "deps", Schedule: model.Schedule{Text: "daily", Times: atMidnight{}}}}
		s.do(wake.SetHold{Agent: "bo", For: 30 * day})
		s.tick()
		return s
	}
	after := func(s *scenario, span time.Duration) { s.wait(span); s.commit(s.preview(wake.Tick{})) }
	play(t, daily, func(s *scenario, want string) {
		equal(s.t, "the log", s.outcomes(model.EventRoutine), "scheduled"+want)
	}, []story[string]{
		{"not yet", func(s *scenario) { after(s, 14*hour) }, ""},
		{"once, however many were missed", func(s *scenario) { after(s, 5*day); after(s, minute) }, ", opened"},
		{"the last is open", func(s *scenario) { after(s, day); after(s, day) }, ", opened, skipped"},
		{"closing it opens none", func(s *scenario) { after(s, day); after(s, day); s.end(50, model.Closed); after(s, hour) }, ", opened, skipped"},
		{"the last is closed", func(s *scenario) { after(s, day); s.end(50, model.Closed); after(s, day) }, ", opened, opened"},
		{"the last is unreadable", func(s *scenario) { after(s, day); s.down = itemSource; after(s, day) }, ", opened"},
		{"the last has not arrived", func(s *scenario) {
			s.writeErr = errors.New("502")
			after(s, day)
			s.writeErr = nil
			after(s, day)
		}, ", skipped, opened"},
		{"a new schedule starts from now", func(s *scenario) { s.config.Routines[0].Schedule.Text = "nightly"; after(s, 2*day) }, ", scheduled"},
		{"waking is off", func(s *scenario) { s.config.Targets.Source = model.TargetDisabled; after(s, day) }, ""},
	})
	s := daily(t)
	after(s, day)
	s.wantQueue("bo", "routine 50")
}

func TestWorkToCome(t *testing.T) {
	held := func(span time.Duration) step {
		return func(s *scenario) { s.issue(1); s.do(wake.SetHold{Agent: "bo", For: span}) }
	}
	play(t, withItems(0, bo), func(s *scenario, want bool) {
		equal(s.t, "work to come", len(tickIn(s.tick()).WorkToCome) > 0, want)
	}, []story[bool]{
		{"none", nothing, false},
		{"after a hold", held(5 * hour), true},
		{"another night", held(2 * day), false},
		{"a hold with no work", func(s *scenario) { s.do(wake.SetHold{Agent: "bo", For: hour}) }, false},
		{"a pull request that waits for a person", func(s *scenario) { s.deliver("bo", writer) }, false},
		{"its checks run", func(s *scenario) { s.deliver("bo", writer).Checks = model.ChecksPending }, true},
		{"they are stuck", func(s *scenario) { s.deliver("bo", writer).Checks = model.ChecksPending; s.wait(3 * hour) }, false},
	})
}
