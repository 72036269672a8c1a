package wake_test

import (
	"slices"
	"testing"
	"time"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/night"
	"example.com/gh-wake/wake/schedule"
)

func TestAnAgentsOwnIssuesAreNotDealt(t *testing.T) {
	// opens has a login open an issue during a turn, and returns whether it is free during that turn and after it.
	opens := func(s *scenario, name model.Name, confined bool, number int, author model.Login, body string) [2]bool {
		free := func() bool {
			return slices.ContainsFunc(queueIn(s.preview(wake.Queue{})).Entries, func(e model.Entry) bool { return e.Item == ref(number) })
		}
		s.do(wake.Tick{}, wake.Take{Agent: name, Machine: "laptop", Slots: 1, Confined: confined})
		s.wait(minute)
		filed := s.issue(number)
		filed.Author, filed.CreatedAt = author, s.second()
		s.comment(number, author, body).Kind = model.Opening
		during := free()
		s.wait(minute)
		s.finish(name, wake.Finish{Ran: true, Submission: &model.Submission{Head: "h1"}})
		return [2]bool{during, free()}
	}
	for _, row := range []struct {
		name     string
		agent    model.Agent
		source   model.BacklogSource
		confined bool
		author   model.Login
		body     string
		want     [2]bool
	}{
		{"under its person's login", bo, model.SourceIssues, false, writer, "", [2]bool{}},
		{"a confined agent cannot have", bo, model.SourceIssues, true, writer, "", [2]bool{true, true}},
		{"by somebody else", bo, model.SourceIssues, false, coworker, "", [2]bool{true, true}},
		{"under its own login", ada, model.SourceProject, false, adaBot, "", [2]bool{}},
		{"on a board, with its tag", bo, model.SourceProject, false, writer, markdown.Tag("bo", ""), [2]bool{true, false}},
		{"on a board, in doubt", bo, model.SourceProject, false, writer, "", [2]bool{true, true}},
	} {
		t.Run(row.name, func(t *testing.T) {
			s := withItems(1, row.agent)(t)
			s.config.Backlog.Source, s.config.Backlog.NewIssueWait = row.source, 0
			equal(t, "free", opens(s, row.agent.Name, row.confined, 2, row.author, row.body), row.want)
			if row.name == "on a board, in doubt" {
				equal(t, "the next generation is free", opens(s, "bo", false, 3, writer, ""), [2]bool{})
			} else if !row.want[1] {
				s.wait(minute)
				s.comment(2, coworker, "LGTM")
				s.wantQueue(row.agent.Name, "backlog 2")
			}
		})
	}
}

func TestAnAgentThatPaysByTheTokenHasALimit(t *testing.T) {
	for _, row := range []struct {
		name   string
		billed bool
		limit  model.Dollars
		spend  model.Spend
		turns  int
	}{
		{"a subscription", false, 0, model.Spend{Cost: 8}, 25},
		{"by the token", true, 0, model.Spend{Cost: 8}, 3},
		{"a limit of its own", true, 50, model.Spend{Cost: 8}, 7},
		{"none", true, model.NoMoneyLimit, model.Spend{Cost: 8}, 25},
		{"a harness that tells only tokens", true, 0, model.Spend{Input: 2e6, Output: 2e5}, 4},
		{"one that tells nothing", true, 0, model.Spend{}, 20},
	} {
		t.Run(row.name, func(t *testing.T) {
			s := withItems(1, bo)(t)
			s.config.Limits.MoneyPerDay, s.config.Limits.ItemTurns = row.limit, 100
			s.do(wake.Join{Agent: "bo", Route: model.Route{Machine: "laptop", Adapter: "exec", Billed: row.billed}})
			turns := 0
			for ; turns < 25 && s.verdict("bo").Wake; turns++ {
				s.turn("bo", wake.Finish{Committed: true, Spend: row.spend})
			}
			equal(t, "turns in a day", turns, row.turns)
		})
	}
}

func TestHoursWithoutAZoneAreThoseOfTheMachine(t *testing.T) {
	late := shift(22*hour, 7*hour, "UTC")
	late.Zone = nil
	in := func(name model.Name, zone string) step {
		return func(s *scenario) {
			s.do(wake.Join{Agent: name, Route: model.Route{Machine: "laptop", Adapter: "exec", Zone: zone}})
		}
	}
	// It is 09:20 UTC.
	play(t, withItems(1, bo, cy), func(s *scenario, want string) {
		s.config.Hours = model.Hours{late}
		verdict := s.verdict("bo")
		contains(s.t, verdict.Reason, want)
		if opens := verdict.Change.At; !verdict.Wake && !opens.IsZero() {
			equal(s.t, "it falls due", schedule.NextDue(s.state, s.config, s.now), opens)
		}
	}, []story[string]{
		{"Los Angeles", in("bo", "-08:00"), "next is backlog"},
		{"Berlin", in("bo", "+01:00"), "outside its hours (its shift UTC+01:00) until 2030-01-07T21:00:00Z"},
		{"its own before another's", func(s *scenario) { in("cy", "+01:00")(s); in("bo", "-08:00")(s) }, "next is backlog"},
		{"another's, if it has none", in("cy", "-08:00"), "next is backlog"},
		{"nobody's", nothing, "add a zone"},
	})
}

func TestTheNightShowsWhichLimitKeptWorkWaiting(t *testing.T) {
	for want, limit := range map[string]func(*model.Limits){
		"limits.open-prs":      func(l *model.Limits) { l.OpenPRs = 1 },
		"limits.turns-per-day": func(l *model.Limits) { l.TurnsPerDay = 1 },
	} {
		for items, limited := range map[int]time.Duration{1: 0, 7: 3 * hour} {
			s := withItems(items, bo)(t)
			limit(&s.config.Limits)
			s.turn("bo", succeeds(1))
			s.tick()
			s.wait(3 * hour)
			s.tick()
			s.config.Limits = model.DefaultConfig().Limits
			s.tick()
			s.wait(minute)
			got := night.Log{Events: s.events, Roster: []model.Agent{bo}, Limits: s.config.Limits, To: s.now}.Night()
			equal(t, "time at "+want, got.Agents[0].Spent(night.DoingLimited), limited)
			if limited > 0 {
				contains(t, got.Limits[0].Why, want)
			}
		}
	}
}

func TestAMentionOutlastsALongHold(t *testing.T) {
	s := team(t, bo)
	s.offBoard(9)
	s.do(wake.SetHold{Agent: "bo"})
	s.comment(9, coworker, "@bo what do you make of this?")
	s.tick()
	s.wait(5 * day)
	s.remarks = nil // the feed has moved on
	s.do(wake.Resume{})
	s.wantQueue("bo", "reply 9")
	confinedTurn(s, "bo", func(s *scenario) { s.do(wake.Say{Agent: "bo", Text: "It is a bug."}) }, wake.Finish{})
	s.wantWakes("")
	s.wait(5 * day)
	s.remarks = nil
	s.wantWakes("")
}
