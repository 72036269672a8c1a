package wake_test

import (
	"fmt"
	"testing"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
)

var workflowFile = model.Content{Path: ".github/workflows/ci.yml", Mode: "100644", Blob: "b1"}

func protectedBy(contents ...model.Content) wake.Finish {
	held := *submission(true)
	held.Head = ""
	return wake.Finish{Committed: true, Protected: &model.ProtectedChange{Contents: contents, Patch: "+on: push\n", PatchRef: "refs/wake/patch/1", Submission: held}}
}

func holding(t testing.TB) *scenario {
	s := withItems(1, bo, cy)(t)
	s.turn("bo", protectedBy(workflowFile))
	s.wait(minute)
	return s
}

func commenting(author model.Login, text string) step {
	return func(s *scenario) { s.comment(1, author, text); s.wait(minute) }
}

// nextTurn describes the turn that bo gets, as "continue 1, 1 allowed, resubmit".
func nextTurn(s *scenario, want string) {
	s.t.Helper()
	var got string
	for _, turn := range s.do(wake.Tick{}, take("bo"), take("cy")).Turns {
		got += fmt.Sprintf("%s %s, %d allowed", turn.Pulse.Agent, describe([]model.Entry{turn.Entry}), len(turn.Allowed))
		if turn.Resubmit != nil {
			got += ", resubmit " + turn.Resubmit.Title
		}
	}
	equal(s.t, "the next turn", got, want)
}

func TestAProtectedChangeWaitsForAWritersAllow(t *testing.T) {
	const resubmits, toTheAgent = "bo continue 1, 1 allowed, resubmit Add it", "bo continue 1, 0 allowed"
	allow := commenting(coworker, "/wake allow")
	play(t, holding, nextTurn, []story[string]{
		{"it waits", func(s *scenario) {
			s.wait(day)
			wait := s.wantWaits("protected 1")[0]
			equal(s.t, "status", wait.Why+"; "+wait.Cure,
				"bo changed .github/workflows/ci.yml, which a writer must allow; the patch is at refs/wake/patch/1; gh wake allow acme/app#1")
			equal(s.t, "shown", lastSent[model.ProtectedNote](s).Patch, "+on: push\n")
		}, ""},
		{"a command allows it", doing(wake.Allow{Item: ref(1)}), resubmits},
		{"so does a comment's", allow, resubmits},
		{"also under the login that the agent shares", commenting(writer, "/wake allow"), resubmits},
		{"a mere comment sends it back", commenting(coworker, "Looks good, I allow it."), toTheAgent},
		{"so does retry", doing(wake.Retry{Item: ref(1)}), toTheAgent},
		{"with both, the agent reads the comment first", func(s *scenario) { commenting(coworker, "Also add a test.")(s); allow(s) }, "bo continue 1, 1 allowed"},
		{"not a stranger", commenting(stranger, "/wake allow"), ""},
		{"not an agent's comment", commenting(writer, markdown.Tag("cy", "")+"\n\n/wake allow"), ""},
		{"not an agent's command", func(s *scenario) { s.wantRefusal(wake.Allow{Item: ref(1), As: "cy"}, fault.Denied, "only a person") }, ""},
		{"not a workflow's token", func(s *scenario) {
			s.as(workflowBot, func(s *scenario) { s.wantRefusal(wake.Allow{Item: ref(1)}, fault.Denied, "no person") })
		}, ""},
		{"anybody goes on if its agent has left", func(s *scenario) { s.config.Agents[0].Status = model.Benched; allow(s) }, "cy backlog 1, 1 allowed, resubmit Add it"},
		{"nobody does if a person has taken it", func(s *scenario) { s.change(1, coworker, model.Assigned, "carol"); allow(s) }, ""},
	})
}

func TestAllowCoversOnlyWhatWasShownBefore(t *testing.T) {
	allow := func(s *scenario) { s.comment(1, coworker, "/wake allow") }
	finish := func(s *scenario) { s.finish("bo", protectedBy(workflowFile)) }
	play(t, func(t testing.TB) *scenario {
		s := withItems(1, bo)(t)
		s.start("bo")
		s.wait(minute)
		return s
	}, func(s *scenario, want int) {
		s.wait(5 * minute)
		s.tick()
		equal(s.t, "allowed", len(s.work(1).Allowed), want)
	}, []story[int]{
		{"said during the turn", func(s *scenario) { allow(s); s.wait(minute); finish(s) }, 0},
		{"in the same second, but before", func(s *scenario) { allow(s); finish(s) }, 0},
		{"in the same second, and after", func(s *scenario) { finish(s); allow(s) }, 1},
		{"before the comment got through", func(s *scenario) { failing(finish)(s); s.wait(minute / 2); allow(s) }, 0},
		{"a stranger's copy of its key shows nothing", func(s *scenario) {
			failing(finish)(s)
			s.comment(1, stranger, model.ReplyMark+"\n"+markdown.KeyMark(s.state.Outbox[0].Key))
			s.wait(minute / 2)
			allow(s)
		}, 0},
		{"after it, although its receipt was lost", func(s *scenario) { dying(finish)(s); s.send(s.state.Outbox[0]); s.wait(minute); allow(s) }, 1},
	})
}

func TestAResubmissionCountsTowardNoLimit(t *testing.T) {
	s := holding(t)
	s.do(wake.Allow{Item: ref(1)})
	s.do(wake.Tick{}, take("bo"))
	s.finish("bo", wake.Finish{Submission: submission(true)})
	equal(t, "pull requests", len(s.pulls), 1)
	equal(t, "counts and turns today", fmt.Sprint(s.work(1).Counts, len(s.state.Agents["bo"].TurnsToday)), "{0 0 0 0 0} 1")
	equal(t, "allowed", s.work(1).Allowed[0], workflowFile)

	s.wait(minute)
	s.comment(100, coworker, "Rename it.")
	nextTurn(s, "bo fix 100, 1 allowed")
}

func TestAResubmissionThatNeedsItsAgentCounts(t *testing.T) {
	s := holding(t)
	s.do(wake.Allow{Item: ref(1)})
	s.turn("bo", wake.Finish{})
	equal(t, "counts and turns today", fmt.Sprint(s.work(1).Counts, len(s.state.Agents["bo"].TurnsToday)), "{1 1 0 0 0} 2")
}

func TestAResubmissionThatFailsGoesToTheAgent(t *testing.T) {
	s := holding(t)
	s.do(wake.Allow{Item: ref(1)})
	s.do(wake.Tick{}, take("bo"))
	s.finish("bo", wake.Finish{Outcome: model.TurnFailed})
	nextTurn(s, "bo continue 1, 1 allowed")
}

func TestAnAllowDuringTheNextTurnIsNotAskedForAgain(t *testing.T) {
	s := holding(t)
	commenting(coworker, "Why is this needed?")(s)
	s.start("bo")
	s.wait(minute)
	commenting(coworker, "/wake allow")(s)
	s.tick()
	s.finish("bo", protectedBy(workflowFile))
	nextTurn(s, "bo continue 1, 1 allowed, resubmit Add it")
	s.finish("bo", protectedBy(workflowFile)) // which must not go on for ever
	s.wantWaits("protected 1")
}

func TestOtherContentsNeedAnotherAllow(t *testing.T) {
	s := holding(t)
	s.do(wake.Allow{Item: ref(1)})
	s.do(wake.Tick{}, take("bo"))
	s.finish("bo", protectedBy(model.Content{Path: workflowFile.Path, Blob: "b2"}))
	s.wantWaits("protected 1")
	equal(t, "allowed", fmt.Sprint(s.work(1).Allowed), fmt.Sprint([]model.Content{workflowFile}))
	nextTurn(s, "")
}

func TestAnAllowedFixIsDealtAgainAndAnswersNoLaterComment(t *testing.T) {
	s := askedToFix(t)
	s.config.Agents = append(s.config.Agents, cy)
	s.turn("bo", protectedBy(workflowFile))
	s.wantWaits("protected 100")
	s.wait(minute)
	s.comment(100, writer, markdown.Tag("cy", "")+"\n\nThe name is still odd.")
	s.wait(minute)
	s.do(wake.Allow{Item: ref(1)}) // its issue stands for it
	nextTurn(s, "bo fix 100, 1 allowed, resubmit Add it")
	s.push(s.pulls[0], writer)
	s.finish("bo", wake.Finish{Submission: submission(true)})
	equal(t, "the counts", s.work(100).Counts, model.Counts{})
	contains(t, queueIn(s.preview(wake.Queue{Agent: "bo"})).Entries[0].Why, "cy commented")
}
