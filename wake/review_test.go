package wake_test

import (
	"testing"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
)

func TestRequestedReview(t *testing.T) {
	ask := func(s *scenario, by model.Login) { s.requestReview(s.pull(100, coworker), by, adaBot) }
	play(t, withItems(0, ada), queueOf("ada"), []story[string]{
		{"by a writer", func(s *scenario) { ask(s, writer) }, "review 100"},
		{"by a stranger", func(s *scenario) { ask(s, stranger) }, ""},
		{"given", func(s *scenario) { ask(s, writer); s.review(s.pulls[0], adaBot, model.Approve) }, ""},
		{"given in a comment", func(s *scenario) { ask(s, writer); s.comment(100, adaBot, markdown.Tag("ada", model.Approve)) }, ""},
	})
}

func crossFamily(t testing.TB) *scenario {
	s := delivered(writer, bo, cy)(t)
	s.config.Reviews = model.ReviewsCrossFamily
	return s
}

func TestCrossFamilyReview(t *testing.T) {
	play(t, crossFamily, queueOf("cy"), []story[string]{
		{"green and unreviewed", nothing, "review 100"},
		{"switched off", func(s *scenario) { s.config.Reviews = model.ReviewsRequested }, ""},
		{"the same family", func(s *scenario) { s.config.Agents[1].Family = "Codex" }, ""},
		{"a draft", func(s *scenario) { s.pulls[0].Draft = true }, ""},
		{"pending checks", checks(model.ChecksPending), ""},
		{"failed checks", checks(model.ChecksFailed), ""},
		{"checks that wait for approval", func(s *scenario) { checks(model.ChecksHeld)(s); s.wait(5 * minute) }, ""},
		{"a required check is missing", func(s *scenario) { checks(model.ChecksMissing)(s); s.wait(5 * minute) }, ""},
		{"only skipped checks so far", func(s *scenario) { checks(model.ChecksSkipped)(s); s.push(s.pulls[0], s.pulls[0].Author) }, ""},
		{"and no others came", func(s *scenario) { checks(model.ChecksSkipped)(s); s.wait(5 * minute) }, "review 100"},
		{"no checks in the repository", checks(model.ChecksNone), "review 100"},
		{"reviewed by a person", func(s *scenario) { s.review(s.pulls[0], coworker, model.Approve) }, ""},
		{"reviewed by a stranger", func(s *scenario) { s.review(s.pulls[0], stranger, model.Approve) }, "review 100"},
		{"approved by its owner", func(s *scenario) { s.comment(100, writer, markdown.Tag("bo", model.Approve)) }, "review 100"},
		{"reviewed by somebody whose role is unreadable", func(s *scenario) { s.review(s.pulls[0], coworker, model.Approve); s.down = roleSource }, ""},
	})
}

func TestAgentsOnOneLoginReviewByComment(t *testing.T) {
	s := crossFamily(t)
	review := func(verdict model.Verdict) {
		s.start("cy")
		s.comment(100, writer, "Hm.\n\n"+markdown.Tag("cy", verdict))
		s.finish("cy", wake.Finish{})
	}
	review(model.RequestChanges)
	s.wantWakes("bo fix 100")
	s.start("bo")
	s.push(s.pulls[0], writer)
	s.finish("bo", wake.Finish{})
	s.wantWakes("cy review 100")
	review(model.Approve)
	s.wantWakes("")
	equal(t, "holds set", s.outcomes(model.EventHoldSet), "")
}
