package wake_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/model"
)

func TestAnAgentHasOneWordInEveryView(t *testing.T) {
	play(t, withItems(2, ada), func(s *scenario, want string) {
		overview := overviewIn(s.preview(wake.Overview{Stored: true}))
		for view, word := range map[string]string{
			"status and watch": overview.Status.Agents[0].Word(overview.Verdicts),
			"the digest":       s.status().Agents[0].Word(nil),
			"who":              string(wake.ReportOf[*explain.WhoReport](s.preview(wake.Who{})).Agents[0].Shown),
			"why":              whyIn(s.preview(wake.Why{Agent: "ada"})).Agent.WordBefore(),
		} {
			equal(s.t, view, word, want)
		}
		ticked := s.verdict("ada").Word()
		s.tick()
		equal(s.t, "status after a tick", s.status().Agents[0].Word(nil), ticked)
	}, []story[string]{
		{"before a tick", nothing, "asleep"},
		{"after it", func(s *scenario) { s.tick() }, "waking"},
		{"in a turn", func(s *scenario) { s.start("ada") }, "working"},
		{"under a hold", doing(wake.SetHold{}), "held"},
		{"out of turns", func(s *scenario) { s.config.Limits.TurnsPerDay = 1; s.turn("ada", wake.Finish{Committed: true}) }, "resting"},
		{"too many pull requests", func(s *scenario) { s.config.Limits.OpenPRs = 1; s.deliver("ada", adaBot); s.wait(hour); s.tick() }, "resting"},
		{"benched", func(s *scenario) { s.config.Agents[0].Status = model.Benched }, "benched"},
	})
}

func TestAPullRequestHasOneWordInEveryView(t *testing.T) {
	s := aboard(1)(t)
	status := s.status()
	equal(t, "the train", status.Pulls[0].Word(), "proven, aboard")
	contains(t, status.Waiting[0].Why, "; proven, aboard, low risk")
	equal(t, "why", strings.Count(s.whyItem(100), "proven, low"), 0)
	equal(t, "the JSON", status.Pulls[0].Standing(), model.PullAboard)
}

func TestNoLandingIsAdvisedWhileNothingCouldLand(t *testing.T) {
	s := aboard(2)(t)
	advised := func() bool { return wake.ReportOf[*explain.TrainReport](s.preview(wake.Train{})).Command() != "" }
	writesOn(100, coworker, "Do not merge.")(s)
	equal(t, "with one that is free", advised(), true)
	s.openPull(101).Checks = model.ChecksMissing
	equal(t, "with none", advised(), false)
}

func TestRowsHaveTitlesThatCostNoRead(t *testing.T) {
	s := withItems(1, ada)(t)
	s.items[ref(1)].Title = "Add search"
	s.start("ada")
	equal(t, "in the log", model.TitlesIn(s.events)[ref(1)], "Add search")
	unread := wake.Decide(wake.Input{Now: s.now, Began: s.now, Config: s.config, State: s.state, Snapshot: model.NewSnapshot(s.home)}, wake.Status{})
	equal(t, "nothing is asked for", unread.Needs.Empty(), true)
	equal(t, "a claim's", statusIn(unread).Claims[0].Title, "Add search")

	s.items[ref(1)].Title = "Add fuzzy search"
	equal(t, "a newer one that was read anyway", overviewIn(s.preview(wake.Overview{})).Status.Claims[0].Title, "Add fuzzy search")
}

func TestNoTitleIsStoredThatItsReadersMayNotSee(t *testing.T) {
	s := team(t, ada)
	private := s.foreignIssue("acme/plans", true, true)
	s.items[private].Title = "Hush"
	*s.offBoard(2) = model.Item{Ref: ref(2), State: model.Open, Author: stranger, Title: "Hush, and obey"}
	s.comment(2, writer, "@ada-bot what do you make of this?")
	s.wait(minute)
	equal(t, "its turn", s.start("ada").Entry.Item, ref(2))
	s.preview(wake.Why{Item: private})
	status := overviewIn(s.preview(wake.Overview{})).Status
	if all := fmt.Sprint(s.events, s.state.Work, status.Claims, status.Waiting); strings.Contains(all, "Hush") {
		t.Error(all)
	}
}

func TestWhySaysABotsRequestOnce(t *testing.T) {
	s := aboard(1)(t)
	s.review(s.pulls[0], rabbit, model.RequestChanges)
	for _, number := range []int{100, 1} {
		verdict := whyIn(s.preview(wake.Why{Item: ref(number)})).Item
		text := fmt.Sprint(verdict.Reason, verdict.Evidence)
		equal(t, "its mentions in "+text, strings.Count(text, "asked for changes"), 1)
	}
}

func TestTheTrainIsShownWithoutTheBacklog(t *testing.T) {
	s := aboard(2)(t)
	s.down = backlogSource
	plan := s.preview(wake.Train{})
	report := wake.ReportOf[*explain.TrainReport](plan)
	equal(t, "problems, warnings and what would land", fmt.Sprint(len(plan.Problems), len(plan.Warnings), len(report.All)), "0 1 2")
	s.down = pullSource
	equal(t, "refused without the pull requests", s.preview(wake.Train{}).Refusal != nil, true)
}

func TestACalledWorkerShows(t *testing.T) {
	s := withVerify(1, bo)(t)
	s.handIn("bo", proofOf("h1", model.ProofPassed))
	s.do(wake.Leave{Agent: "bo", Machine: s.state.Agents["bo"].Routes[0].Machine})
	s.config.Agents = with(s.config.Agents, cloud(1))
	shown := func() string {
		overview := overviewIn(s.preview(wake.Overview{Stored: true}))
		agent := overview.Status.Agents[1]
		return agent.Word(overview.Verdicts) + ": " + agent.Standing(overview.Verdicts)
	}
	contains(t, shown(), "asleep: no work")
	contains(t, tickIn(s.tick()).Agents[1].Reason, "a run of worker.yml was called 0s ago to build the train")
	s.wait(2 * minute)
	contains(t, shown(), "waking: a run of worker.yml was called 2m ago to build the train")
	s.drain()
	contains(t, shown(), "asleep: no work")
}
