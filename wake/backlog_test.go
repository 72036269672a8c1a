package wake_test

import (
	"testing"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

// leftOut checks why item 1, the board's only one, cannot be picked up.
func leftOut(s *scenario, want world.Exclusion) {
	s.t.Helper()
	report := queueIn(s.preview(wake.Queue{}))
	if want == "" {
		equal(s.t, "the backlog", describe(report.Entries), "backlog 1")
	} else if len(report.Entries) > 0 || report.Census.LeftOut[want] != 1 {
		s.t.Fatalf("got %v and %v, want it left out as %q", report.Entries, report.Census.LeftOut, want)
	}
}

func TestBacklogExclusions(t *testing.T) {
	item := func(s *scenario) *model.Item { return s.items[ref(1)] }
	labelled := func(label string) step { return func(s *scenario) { item(s).Labels = []string{label} } }
	grandparent := func(s *scenario) *model.Item {
		item(s).Parent, s.offBoard(8).Parent = ref(8), ref(9)
		return s.offBoard(9)
	}
	play(t, withItems(1, ada), leftOut, []story[world.Exclusion]{
		{"free", nothing, ""},
		{"a label in a group", labelled("🚫 Status: Blocked"), world.ExcludedLabel},
		{"a label in other words", labelled("won’t fix"), world.ExcludedLabel},
		{"a label that only ends so", labelled("not blocked"), ""},
		{"a label of another language", func(s *scenario) { labelled("c#")(s); s.config.Backlog.ExcludeLabels = []string{"c++"} }, ""},
		{"under an epic", func(s *scenario) { grandparent(s).Labels = []string{"epic"} }, ""},
		{"under what is not wanted", func(s *scenario) { grandparent(s).Labels = []string{"wontfix"} }, world.ExcludedParent},
		{"under what is done", func(s *scenario) { grandparent(s).State = model.Closed }, ""},
		{"under what is not planned", func(s *scenario) { grandparent(s).NotPlanned = true; s.end(9, model.Closed) }, world.ExcludedParent},
		{"under what is taken over", func(s *scenario) { grandparent(s); s.do(wake.Takeover{Item: ref(9)}) }, world.ExcludedParent},
		{"a draft", func(s *scenario) { s.cards[0].Type = model.CardDraft }, world.ExcludedDraft},
		{"a pull request", func(s *scenario) { s.cards[0].Type = model.CardPull }, world.ExcludedPull},
		{"redacted", func(s *scenario) { s.cards[0].Type = model.CardRedacted }, world.ExcludedRedacted},
		{"private, in a public repository", func(s *scenario) { s.cards[0].Private = true }, world.ExcludedPrivate},
		{"private, in a private repository", func(s *scenario) { s.cards[0].Private, s.home.Private = true, true }, ""},
		{"closed", func(s *scenario) { s.end(1, model.Closed) }, world.ExcludedClosed},
		{"closed since the scan", func(s *scenario) { item(s).State = model.Closed }, world.ExcludedClosed},
		{"archived", func(s *scenario) { s.cards[0].Archived = true }, world.ExcludedArchived},
		{"in another column", func(s *scenario) { s.move(1, icebox) }, world.ExcludedStatus},
		{"in no column", func(s *scenario) { s.move(1, model.Option{}) }, world.ExcludedStatus},
		{"assigned", func(s *scenario) { s.change(1, writer, model.Assigned, "carol") }, world.ExcludedAssigned},
		{"claimed", func(s *scenario) { s.claim("ada", 1) }, world.ExcludedClaimed},
		{"a writer's pull request closes it", func(s *scenario) { s.pull(100, coworker, 1) }, world.ExcludedDelivered},
		{"a stranger's pull request closes it", func(s *scenario) { s.pull(100, stranger, 1) }, ""},
		{"a pull request was closed", func(s *scenario) { s.pull(100, adaBot, 1); s.end(100, model.Closed) }, ""},
		{"an agent's pull request was merged", func(s *scenario) { s.pull(100, adaBot, 1); s.end(100, model.Merged) }, world.ExcludedDelivered},
		{"and a person has spoken since", func(s *scenario) {
			s.pull(100, adaBot, 1)
			s.end(100, model.Merged)
			s.wait(minute)
			s.comment(1, writer, "more to do")
		}, ""},
		{"an excluded label", func(s *scenario) { item(s).Labels = []string{"Epic"} }, world.ExcludedLabel},
		{"an open blocker", func(s *scenario) { item(s).Blockers = []model.Ref{ref(9)} }, world.ExcludedBlocked},
		{"a hidden blocker", func(s *scenario) { item(s).HiddenBlockers = true }, world.ExcludedBlocked},
		{"a blocked parent", func(s *scenario) { item(s).BlockedParent, s.offBoard(8).Blockers = ref(8), []model.Ref{ref(9)} }, world.ExcludedBlocked},
		{"a hidden parent", func(s *scenario) { item(s).BlockedParent = ref(8) }, world.ExcludedBlocked},
		{"a parent that is blocked no more", func(s *scenario) { item(s).BlockedParent = s.offBoard(8).Ref }, ""},
		{"an open sub-issue", func(s *scenario) { item(s).OpenSubIssues = 1 }, world.ExcludedSubIssues},
		{"a corrupt record", func(s *scenario) { s.state.Damaged = []model.Damage{{Lock: model.Lock{Item: ref(1)}}} }, world.ExcludedUnreadable},
	})
}

func TestBacklogRanksByPriorityThenUnblockingThenPosition(t *testing.T) {
	s := withItems(2, ada)(t)
	s.issue(3).card.Unblocks = 9
	s.issue(4).card.Priority = "P1"
	unblocking := s.issue(5).card
	unblocking.Priority, unblocking.Unblocks = "P1", 1
	s.issue(6).card.Priority = "P0"
	s.wantQueue("", "backlog 6, backlog 5, backlog 4, backlog 3, backlog 1, backlog 2")
}

func TestLabelsLimitWhatAnAgentTakes(t *testing.T) {
	s := withItems(1, model.Agent{Name: "ada", Labels: []string{"backend"}})(t)
	contains(t, s.verdict("ada").Reason, "labels (backend)")
	s.issue(2).Labels = []string{"Backend"}
	s.wantQueue("ada", "backlog 2")
}

func TestALongBoardIsReadOnlyAsFarAsNeeded(t *testing.T) {
	s := withItems(1000, ada)(t)
	for number := range 150 {
		s.items[ref(number+1)].OpenSubIssues = 1
	}
	in, plan := s.input(wake.Tick{})
	equal(t, "first entry", tickIn(plan).Pulses[0].Queue[0].Item, ref(151))
	equal(t, "details read", len(in.Snapshot.Items), 240)
	equal(t, "upper bound", tickIn(plan).Tally.UpperBound, true)
}

func TestADraftCardNamesNoRepositoryToWatch(t *testing.T) {
	s := team(t, ada)
	s.cards = append(s.cards, &model.Card{ID: "draft", Type: model.CardDraft, Open: true})
	in, _ := s.input(wake.Tick{})
	equal(t, "repositories read", len(in.Snapshot.Pulls), 1)
}

func TestIssuesThatBlockEachOtherAreToldOnce(t *testing.T) {
	s := withItems(4, ada)(t)
	for number, blocker := range map[int]int{1: 2, 2: 3, 3: 4, 4: 2} {
		s.items[ref(number)].Blockers = []model.Ref{ref(blocker)}
	}
	for range 3 {
		s.wantWakes("")
		s.wait(10 * minute)
	}
	equal(t, "notices", len(s.notices), 1)
	equal(t, "why", s.work(2).Parked.Reason, "it waits for acme/app#3, which in turn waits for it")
	s.items[ref(4)].Blockers = nil
	s.wantWakes("ada backlog 4")
	s.wantParked(2, false)
}

func TestASubIssueIsExcludedWithItsParent(t *testing.T) {
	s := withItems(1, ada)(t)
	s.config.Agents[0].Exclude.Labels = []string{"security"}
	s.items[ref(1)].Parent, s.offBoard(9).Labels = ref(9), []string{"Security"}
	s.wantWakes("")
	contains(t, s.whyItem(1), "is excluded for ada by a label of the parent acme/app#9")
	contains(t, s.whyItem(1), "but no agent may take it")
}
