package wake_test

import (
	"testing"

	"example.com/gh-wake/wake/model"
)

// crowdOut has the state branch's pushes fill the feed.
func crowdOut(s *scenario) {
	s.wait(20 * minute)
	s.pushesFrom = s.now
	s.wait(minute)
}

func TestPushesThatAreCrowdedOutStillCount(t *testing.T) {
	play(t, delivered(adaBot, ada), queueOf("ada"), []story[string]{
		{"a comment that the push of an earlier commit has answered", func(s *scenario) {
			committedAt := s.second()
			s.wait(minute)
			s.comment(100, coworker, "please rename it")
			s.wait(minute)
			s.push(s.pulls[0], adaBot)
			s.pulls[0].CommittedAt = committedAt
			crowdOut(s)
		}, ""},
		{"a comment after the push", func(s *scenario) {
			s.push(s.pulls[0], adaBot)
			s.wait(minute)
			s.comment(100, coworker, "please rename it")
			crowdOut(s)
		}, "fix 100"},
		{"checks that fail on a person's push", func(s *scenario) {
			s.wait(minute)
			s.push(s.pulls[0], coworker)
			s.pulls[0].Checks = model.ChecksFailed
			crowdOut(s)
		}, ""},
	})
}

func TestACrowdedFeedEndsNoClaim(t *testing.T) {
	s := withItems(1, bo)(t)
	s.claim("bo", 1)
	s.wait(90 * minute)
	s.pushes = append(s.pushes, model.Push{Actor: writer, Branch: s.work(1).Branch, Commit: "c1", At: s.second()})
	crowdOut(s)
	s.wait(20 * minute)
	s.tick()
	equal(t, "claims that ended", s.outcomes(model.EventClaimEnded), "")
}

func TestACrowdedFeedCostsNoReadWhereNobodyHasWritten(t *testing.T) {
	s := delivered(adaBot, ada)(t)
	s.review(s.pulls[0], coworker, model.Approve)
	crowdOut(s)
	s.tick()
	equal(t, "reads of one branch's pushes", s.branchFeeds, 0)
}
