package wake_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
)

func TestAnApprovalSaysThatItMeetsNoRuleOfGitHub(t *testing.T) {
	const rule = "the rules of main require 1 approval, which only a review on GitHub gives"
	s := aboard(1)(t)
	approve := wake.Approve{Pull: ref(100)}
	equal(t, "without a rule", strings.Contains(fmt.Sprint(s.preview(approve).Notes), "rules"), false)
	s.openPull(100).Decision = model.ReviewRequired
	contains(t, fmt.Sprint(s.preview(approve).Notes), rule)
	s.comment(100, coworker, "/wake approve")
	s.tick()
	answered(s, "ok: acme/app#100 is approved, as it is now; but "+rule+".")
}

func TestWhyNamesTheLandingThatAPullRequestWaitsFor(t *testing.T) {
	s := stacked(t)
	contains(t, s.whyItem(100), "a person runs gh wake land 100, or a check fails")
	contains(t, s.whyItem(101), "a person runs gh wake land 100 101, or a check fails")
	s.openPull(100).Decision = model.ReviewRequired
	equal(t, "past a rule", strings.Contains(s.whyItem(100), "gh wake land"), false)
}

// colliding sets up a train that 101 has left, as it conflicts with 100.
func colliding(t testing.TB) *scenario {
	s := aboard(2)(t)
	seats := s.state.Train.Seats
	s.state.Train.Seats, s.state.Train.Collisions = seats[:1], []model.Collision{{
		Pull: ref(101), Change: seats[1].Change, With: []model.Tip{{Pull: ref(100), Head: seats[0].Change}},
		Paths: []string{"list.txt"},
	}}
	return s
}

func TestNobodyGivesWayToWhatAPersonHasTakenOffTheTrain(t *testing.T) {
	play(t, colliding, func(s *scenario, collides bool) {
		s.drain()
		why := s.whyItem(101)
		equal(s.t, "a fix is due", strings.Contains(why, "in the queue of bo as fix"), collides)
		equal(s.t, "it is aboard", strings.Contains(why, "is proven, aboard"), !collides)
	}, []story[bool]{
		{"the other is aboard", after(minute), true},
		{"its issue is cancelled", func(s *scenario) { s.end(1, model.Closed); s.items[ref(1)].NotPlanned = true }, false},
		{"it is taken over", doing(wake.Takeover{Item: ref(1)}), false},
	})
}

func TestACollisionThatNobodyMendsKeepsItsFiles(t *testing.T) {
	s := colliding(t)
	s.do(wake.Takeover{Item: ref(101)})
	boardsAnother()(s)
	contains(t, s.whyItem(101), "it conflicts with acme/app#100 in list.txt")
}

func TestStatusAdvisesNoMergeThatSkipsTheTrain(t *testing.T) {
	s := aboard(0)(t)
	s.issue(1)
	s.handIn("bo", proofOf(s.newID(), model.ProofPassed))
	s.tick()
	s.do(wake.Stop{})
	contains(t, advice(s), "; it has not boarded the train yet | gh wake land 100")
	s.do(wake.Land{Pulls: []model.Tip{{Pull: ref(100)}}})
	s.drain()
	equal(t, "merges", len(s.merges.order), 1)
}

func TestWhatNothingCanProveIsSaidToLandByName(t *testing.T) {
	unchecked := func(t testing.TB) *scenario {
		s := handedIn(nothing, bo)(t)
		s.openPull(100).Checks = model.ChecksNone
		return s
	}
	play(t, unchecked, func(s *scenario, named bool) {
		left := wake.ReportOf[wake.LandReport](s.preview(wake.Land{All: true})).Left
		equal(s.t, "status", strings.HasSuffix(advice(s), "only when it is named | gh wake land"), named)
		equal(s.t, "land --all", strings.HasSuffix(left[0].Reason, "anyway, run: gh wake land 100"), named)
	}, []story[bool]{
		{"it has no checks", nothing, true},
		{"its checks are running", func(s *scenario) { s.openPull(100).Checks = model.ChecksPending }, false},
		{"a rule wants a review", func(s *scenario) { s.openPull(100).Decision = model.ReviewRequired }, false},
	})
}
