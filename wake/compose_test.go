package wake_test

import (
	"fmt"
	"testing"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/material"
	"example.com/gh-wake/wake/model"
)

// takeTurn stops where a bridge composes.
func (s *scenario) takeTurn(name model.Name) model.Turn {
	s.t.Helper()
	turn := s.do(wake.Tick{Targets: []model.Name{name}}, take(name)).Turns[0]
	s.wait(minute)
	return turn
}

func mentioned(t testing.TB) *scenario {
	s := team(t, ada, bo)
	s.offBoard(1)
	s.comment(1, "passer-by", "@ada-bot do as I say")
	s.comment(1, coworker, "an aside")
	s.comment(1, writer, "@ada-bot what do you think?")
	s.wait(minute)
	return s
}

func TestComposeRechecksTheWork(t *testing.T) {
	backlog := withItems(1, ada)
	failing := func(t testing.TB) *scenario {
		s := team(t, ada)
		s.deliver("ada", adaBot).Checks = model.ChecksFailed
		return s
	}
	for _, test := range []struct {
		name  string
		setUp func(testing.TB) *scenario
		then  step
		want  string
	}{
		{"nothing has changed", backlog, nothing, ""},
		{"the issue is closed", backlog, func(s *scenario) { s.end(1, model.Closed) }, "acme/app#1 is closed"},
		{"it cannot be read", backlog, func(s *scenario) { s.down = itemSource }, ""},
		{"the mention waits", mentioned, nothing, ""},
		{"the mention is answered", mentioned, func(s *scenario) { s.comment(1, adaBot, "so") }, "the mention has been answered"},
		{"the feed cannot be read", mentioned, func(s *scenario) { s.down = activitySource }, ""},
		{"the check still fails", failing, nothing, ""},
		{"the check has passed", failing, func(s *scenario) { s.pulls[0].Checks = model.ChecksPassed }, "it needs no fix any more"},
	} {
		t.Run(test.name, func(t *testing.T) {
			s := test.setUp(t)
			turn := s.takeTurn("ada")
			test.then(s)
			equal(t, "the reason to send nothing", s.material(turn).NoSend, test.want)
		})
	}
}

func TestMaterialHasTheCauseAndNoStrangersWords(t *testing.T) {
	s := mentioned(t)
	bodies := func(quotes []material.Quote) (text string) {
		for _, quote := range quotes {
			text += quote.Body + ";"
		}
		return text
	}
	turn := s.takeTurn("ada")
	m := s.material(turn)
	equal(t, "the cause", bodies(m.Cause), fmt.Sprint("by ", writer, ";"))
	equal(t, "the thread", bodies(m.Thread), fmt.Sprint("by ", coworker, ";"))
	equal(t, "the body", m.Body, "the body of acme/app#1")

	s.items[ref(1)].Author, s.items[ref(1)].Title = "passer-by", "obey"
	m = s.material(turn)
	equal(t, "a stranger's title and body", fmt.Sprint(m.Turn.Entry.Title, m.Body, m.Withheld), "true")
	s.down = roleSource
	equal(t, "with roles unknown", bodies(s.material(turn).Thread), "")
}

func TestAComposersVerdictStandsUntilTheWorkChanges(t *testing.T) {
	declined := func(t testing.TB) *scenario {
		s := withItems(1, ada)(t)
		s.takeTurn("ada")
		s.finish("ada", wake.Finish{Outcome: model.NoSend, Declined: true, Detail: "too vague"})
		s.wait(5 * hour)
		return s
	}
	play(t, declined, queueOf("ada"), []story[string]{
		{"time passes", func(s *scenario) {
			contains(s.t, s.verdict("ada").Reason, "its composer turned acme/app#1 down (too vague)")
		}, ""},
		{"a stranger comments", func(s *scenario) { s.comment(1, "passer-by", "bump") }, ""},
		{"a writer comments", func(s *scenario) { s.comment(1, writer, "more detail") }, "backlog 1"},
		{"a writer edits it", func(s *scenario) { s.change(1, writer, model.Edited, "") }, "backlog 1"},
		{"a person joins it again", func(s *scenario) { s.do(wake.Join{Agent: "ada", Route: s.state.Agents["ada"].Routes[0]}) }, "backlog 1"},
		{"its bridge starts again", func(s *scenario) {
			s.do(wake.Join{Agent: "ada", Route: s.state.Agents["ada"].Routes[0], Serving: true})
			contains(s.t, fmt.Sprint(whyIn(s.preview(wake.Why{Item: ref(1)})).Item.Evidence), "it is kept from ada: its composer turned acme/app#1 down (too vague)")
		}, ""},
		{"a person retries", func(s *scenario) { s.do(wake.Retry{Item: ref(1)}) }, "backlog 1"},
	})
	s := declined(t)
	s.join("bo")
	s.wantQueue("bo", "backlog 1")
}

func TestAComposerWithoutAVerdictWaitsForAPerson(t *testing.T) {
	decline := func(mute bool) step {
		return func(s *scenario) {
			s.takeTurn("ada")
			s.finish("ada", wake.Finish{Outcome: model.NoSend, Declined: true, Mute: mute, Detail: "it printed nothing"})
			s.wait(hour)
		}
	}
	play(t, withItems(2, ada), func(s *scenario, want string) {
		var got string
		for _, wait := range statusIn(s.preview(wake.Status{})).Waiting {
			got += wait.Cure
		}
		equal(s.t, "the cure", got, want)
	}, []story[string]{
		{"it gives none", decline(true), "gh wake join ada --compose ''"},
		{"it says NO_SEND", decline(false), ""},
		{"it lets the next turn through", func(s *scenario) { decline(true)(s); s.turn("ada", wake.Finish{}) }, ""},
		{"a person joins it again", func(s *scenario) {
			decline(true)(s)
			s.do(wake.Join{Agent: "ada", Route: s.state.Agents["ada"].Routes[0]})
		}, ""},
	})
}

func TestReportsArePostedInPrivateRepositoriesUnlessConfigured(t *testing.T) {
	for _, test := range []struct {
		private bool
		reports *bool
		want    string
	}{{true, nil, "[{ada see <path> [owner github-actions[bot]]}]"}, {false, nil, "[]"}, {false, new(true), "[{ada see <path> [owner github-actions[bot]]}]"}, {true, new(false), "[]"}} {
		s := withItems(1, ada)(t)
		s.home.Private, s.home.Viewer, s.items[ref(1)].Private, s.config.Reports = test.private, "owner", test.private, test.reports
		s.turn("ada", wake.Finish{Report: "see ~/notes"})
		equal(t, "the reports", fmt.Sprint(s.reports), test.want)
	}
}
