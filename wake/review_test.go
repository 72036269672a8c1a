package wake_test

import (
	"testing"

	"example.com/gh-wake/wake"
)

func TestRequestedReview(t *testing.T) {
	ask := func(s *scenario, by wake.Login) { s.requestReview(s.pull(100, coworker), by, adaBot) }
	play(t, withItems(0, ada), queueOf("ada"), []story[string]{
		{"by a writer", func(s *scenario) { ask(s, writer) }, "review 100"},
		{"by a stranger", func(s *scenario) { ask(s, stranger) }, ""},
		{"given", func(s *scenario) { ask(s, writer); s.review(s.pulls[0], adaBot, wake.Approve) }, ""},
		{"given in a comment", func(s *scenario) { ask(s, writer); s.comment(100, adaBot, wake.Tag("ada", wake.Approve)) }, ""},
	})
}

func crossFamily(t testing.TB) *scenario {
	s := delivered(writer, bo, cy)(t)
	s.config.Reviews = wake.ReviewsCrossFamily
	return s
}

func TestCrossFamilyReview(t *testing.T) {
	play(t, crossFamily, queueOf("cy"), []story[string]{
		{"green and unreviewed", nothing, "review 100"},
		{"switched off", func(s *scenario) { s.config.Reviews = wake.ReviewsRequested }, ""},
		{"the same family", func(s *scenario) { s.config.Agents[1].Family = "Codex" }, ""},
		{"a draft", func(s *scenario) { s.pulls[0].Draft = true }, ""},
		{"pending checks", checks(wake.ChecksPending), ""},
		{"failed checks", checks(wake.ChecksFailed), ""},
		{"no checks in the repository", checks(wake.ChecksNone), "review 100"},
		{"reviewed by a person", func(s *scenario) { s.review(s.pulls[0], coworker, wake.Approve) }, ""},
		{"reviewed by a stranger", func(s *scenario) { s.review(s.pulls[0], stranger, wake.Approve) }, "review 100"},
		{"approved by its owner", func(s *scenario) { s.comment(100, writer, wake.Tag("bo", wake.Approve)) }, "review 100"},
		{"reviewed by somebody whose role is unreadable", func(s *scenario) { s.review(s.pulls[0], coworker, wake.Approve); s.down = roleSource }, ""},
	})
}

func TestAgentsOnOneLoginReviewByComment(t *testing.T) {
	s := crossFamily(t)
	review := func(verdict wake.Verdict) {
		s.start("cy")
		s.comment(100, writer, "Hm.\n\n"+wake.Tag("cy", verdict))
		s.finish("cy", wake.Finish{})
	}
	review(wake.RequestChanges)
	s.wantWakes("bo fix 100")
	s.start("bo")
	s.push(s.pulls[0], writer)
	s.finish("bo", wake.Finish{})
	s.wantWakes("cy review 100")
	review(wake.Approve)
	s.wantWakes("")
	equal(t, "holds set", s.outcomes(wake.EventHoldSet), "")
}
