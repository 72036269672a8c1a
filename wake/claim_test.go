package wake_test

import (
	"testing"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
)

// claimed sets up Ada's claim on item 1, with nobody to be woken.
func claimed(t testing.TB) *scenario {
	s := withItems(1, ada, bo)(t)
	s.claim("ada", 1)
	s.do(wake.SetHold{})
	s.wait(minute)
	return s
}

func claimEnds(s *scenario, want string) {
	s.t.Helper()
	s.tick()
	equal(s.t, "ending", s.outcomes(model.EventClaimEnded), want)
}

func TestOneItemOneAgent(t *testing.T) {
	s := claimed(t)
	first := s.work(1).Claim.Generation
	s.wantRefusal(wake.Claim{Agent: "bo", Item: model.Ref{Repo: "ACME/App", Number: 1}}, fault.Taken, "claimed by ada")
	s.wantRefusal(wake.Unclaim{As: "bo", Item: ref(1)}, fault.Taken, "claimed by ada")
	equal(t, "next", claimedIn(s.do(wake.Next{Agent: "bo"})).Entry.Item, model.Ref{})
	equal(t, "claiming again changed", s.do(wake.Claim{Agent: "ada", Item: ref(1)}).Changed, false)

	s.do(wake.Unclaim{As: "ada", Item: ref(1)})
	equal(t, "next", claimedIn(s.do(wake.Next{Agent: "bo"})).Entry.Item, ref(1))
	equal(t, "the generation rose", s.work(1).Claim.Generation > first, true)
}

func TestARefusedClaimSaysWhy(t *testing.T) {
	s := team(t, ada)
	s.issue(1).Blockers = []model.Ref{ref(9)}
	s.offBoard(2)
	for number, why := range map[int]string{1: "blocked by acme/app#9", 2: "not in the current release", 3: "does not exist"} {
		s.wantRefusal(wake.Claim{Agent: "ada", Item: ref(number)}, fault.Failed, why)
	}
}

func TestClaimEndings(t *testing.T) {
	play(t, claimed, claimEnds, []story[string]{
		{"the item closes", func(s *scenario) { s.end(1, model.Closed) }, "closed"},
		{"a pull request closes it", func(s *scenario) { s.pull(100, adaBot, 1) }, "delivered"},
		{"a pull request from its branch", func(s *scenario) { s.pull(100, adaBot).Head = s.work(1).Branch }, "delivered"},
		{"a draft", func(s *scenario) { s.pull(100, adaBot, 1).Draft = true }, ""},
		{"a stranger's pull request", func(s *scenario) {
			pull := s.pull(100, stranger, 1)
			pull.Head, pull.FromFork = s.work(1).Branch, true
		}, ""},
		{"a pull request in an unreadable repository", func(s *scenario) {
			s.hidden = "acme/lib"
			s.items[ref(1)].Closers = []model.Closer{{Ref: model.Ref{Repo: s.hidden, Number: 5}, State: model.Open, Author: adaBot}}
		}, ""},
		{"two hours without activity", func(s *scenario) { s.wait(2 * hour) }, "stale"},
		{"renewed by activity", func(s *scenario) { s.wait(hour); s.comment(9, adaBot, "hi"); s.wait(hour) }, ""},
		{"not renewed by a stranger", func(s *scenario) { s.wait(hour); s.comment(1, stranger, markdown.Tag("ada", "")); s.wait(hour) }, "stale"},
	})
}

func TestAPersonsUnclaimStopsTheTurn(t *testing.T) {
	s := withItems(1, ada)(t)
	s.start("ada")
	s.do(wake.Unclaim{Item: ref(1)})
	contains(t, s.state.Agents["ada"].Pulse.Stop, "given up")
}

func TestAnItemReturnsTenMinutesAfterItsPullRequestAtTheEarliest(t *testing.T) {
	s := delivered(adaBot, ada)(t)
	s.end(100, model.Closed)
	s.tick()
	s.do(wake.Retry{Item: ref(1)})
	s.wantWakes("")
	s.wait(9 * minute)
	s.wantWakes("ada backlog 1")
}
