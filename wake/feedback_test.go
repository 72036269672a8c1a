package wake_test

import (
	"strings"
	"testing"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
)

// fixing has bo, under its person's login, in a turn for that person's comment.
func fixing(t testing.TB) *scenario {
	s := delivered(writer, bo)(t)
	s.comment(100, writer, "please rename it")
	s.wait(minute)
	s.start("bo")
	s.wait(minute)
	return s
}

// ends lets the turn end after some steps, and any backoff pass.
func ends(outcome model.Outcome, steps ...step) step {
	return func(s *scenario) {
		for _, do := range steps {
			do(s)
			s.wait(minute)
		}
		s.finish("bo", wake.Finish{Outcome: outcome})
		s.wait(20 * minute)
	}
}

func pushes(s *scenario) { s.push(s.pulls[0], writer) }

func writes(number int, login model.Login, body string) step {
	return func(s *scenario) { s.comment(number, login, body) }
}

func TestACommentCostsOneTurn(t *testing.T) {
	play(t, fixing, queueOf("bo"), []story[string]{
		{"the agent finds nothing to do about it", ends(model.Finished), ""},
		{"its turn crashes", ends(model.TurnFailed), "fix 100"},
		{"its turn meets a usage limit", ends(model.Limited), "fix 100"},
		{"it was denied a tool", func(s *scenario) { s.finish("bo", wake.Finish{Denied: "make"}) }, "fix 100"},
		{"another writer comments during the turn", ends(model.Finished, writes(100, coworker, "and this"), pushes), "fix 100"},
		{"that outlasts a turn that crashes", func(s *scenario) {
			ends(model.Finished, writes(100, coworker, "and this"), pushes)(s)
			s.start("bo")
			ends(model.TurnFailed)(s)
		}, "fix 100"},
		{"but not a person's later push", func(s *scenario) { ends(model.Finished, writes(100, coworker, "and this"), pushes)(s); pushes(s) }, ""},
		{"its person calls on it during the turn", ends(model.Finished, writes(100, writer, "@bo and this"), pushes), "fix 100"},
		{"and it answers", ends(model.Finished, writes(100, writer, "@bo and this"), writes(100, writer, markdown.Tag("bo", ""))), ""},
		{"it signs with its own name", ends(model.Finished, writes(100, writer, "Done, @bo\n\n"+markdown.Tag("bo", ""))), ""},
	})
}

func TestAnAgentThatCallsOnItselfRunsOutOfRounds(t *testing.T) {
	s := fixing(t)
	signs := ends(model.Finished, pushes, writes(100, writer, "Done, @bo"))
	for range 2 {
		signs(s)
		s.start("bo")
		s.wait(minute)
	}
	signs(s)
	s.wantWakes("")
	s.wantParked(100, true)
}

func TestStatusTellsOfACommentThatWakesNobody(t *testing.T) {
	waitsWith := func(s *scenario, want string) {
		why := strings.Join(strings.Split(s.status().Waiting[0].Why, "; ")[2:], "; ") // after its reviewer and its proof
		contains(s.t, why, want)
		equal(s.t, "it has nothing to add", why == "", want == "")
	}
	play(t, fixing, waitsWith, []story[string]{
		{"the agent pushed", ends(model.Finished, pushes), ""},
		{"it answered", ends(model.Finished, writes(100, writer, markdown.Tag("bo", ""))), ""},
		{"it did neither", ends(model.Finished), "neither pushed nor answered"},
		{"an untagged comment in its turn", ends(model.Finished, writes(100, writer, "and this"), pushes), "if it was yours, comment again"},
		{"a comment on the issue", func(s *scenario) { ends(model.Finished, pushes)(s); s.comment(1, writer, "and this") }, "comment on the pull request"},
		{"a stranger's there", func(s *scenario) { ends(model.Finished, pushes)(s); s.comment(1, stranger, "and this") }, ""},
	})
}

func TestNobodyIsToldToReviewTheirOwnPullRequest(t *testing.T) {
	contains(t, delivered(writer, bo)(t).status().Waiting[0].Cure, "gh pr merge 100")
	contains(t, delivered(adaBot, ada)(t).status().Waiting[0].Cure, "gh pr review 100")
}

// The other machine's facts are from before the turn, and would do for another minute.
func TestWorkThatEndedElsewhereIsNotDealtAgain(t *testing.T) {
	elsewhere := func(s *scenario, meanwhile func()) {
		other := model.NewSnapshot(s.home)
		s.cache = other
		s.preview(wake.Tick{})
		s.cache = nil
		s.wait(minute / 10)
		meanwhile()
		s.wait(minute / 10)
		s.cache = other
		s.wantWakes("")
	}
	t.Run("a fix was made", func(t *testing.T) {
		s := fixing(t)
		elsewhere(s, func() { pushes(s); s.finish("bo", wake.Finish{}) })
	})
	t.Run("a bridge found the issue closed", func(t *testing.T) {
		s := withItems(1, bo)(t)
		s.tick()
		elsewhere(s, func() { s.items[ref(1)].State = model.Closed; s.do(take("bo")) })
	})
}
