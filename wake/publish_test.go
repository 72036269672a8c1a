package wake_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

func submission(declared bool) *model.Submission {
	return &model.Submission{Declared: declared, Title: "Add it", Body: "It is added.", Branch: "wake/issue-1", Base: "main", Head: "head1"}
}

var submitted = wake.Finish{Committed: true, Submission: submission(true)}

func lastEvent(s *scenario, kind model.EventType) (last model.Event) {
	for _, event := range s.events {
		if event.Type == kind {
			last = event
		}
	}
	return last
}

func wantDelivered(s *scenario, owner model.Name) {
	s.t.Helper()
	equal(s.t, "how the claim ended", s.outcomes(model.EventClaimEnded)+" "+lastEvent(s, model.EventClaimEnded).Detail, "delivered acme/app#100")
	equal(s.t, "the pull request's owner", s.work(100).Owner, owner)
	equal(s.t, "the card", s.cards[0].Status, inProgress)
	equal(s.t, "left in the outbox", len(s.state.Outbox), 0)
}

func TestASubmissionEndsInAPullRequest(t *testing.T) {
	for _, agent := range []model.Agent{ada, bo} {
		for name, sender := range map[string]model.Login{"the bridge": "", "another person": coworker, "the Action": workflowBot} {
			t.Run(fmt.Sprint(agent.Name, "'s, sent by ", name), func(t *testing.T) {
				s := withItems(2, agent)(t)
				s.start(agent.Name)
				s.wait(minute)
				s.readOnly = sender != ""
				s.finish(agent.Name, submitted)
				if s.readOnly = false; sender != "" {
					s.wait(5 * minute)
					s.as(sender, doing(wake.Tick{Targets: []model.Name{}}))
				}
				wantDelivered(s, agent.Name)
				equal(t, "announced", fmt.Sprint(s.notices[0].Kind, len(s.notices)), "pull request1")
				equal(t, "idle at once", s.verdict(agent.Name).Signals.Idle.On, true)
				s.wantQueue(agent.Name, "backlog 2")

				s.wait(minute)
				s.comment(100, coworker, "Rename it.")
				s.wantQueue(agent.Name, "fix 100, backlog 2")
				equal(t, "its text is withheld", materialIn(s.preview(wake.PreviewBrief{Agent: agent.Name, Item: ref(100)})).Withheld, false)
			})
		}
	}
}

func TestAnItemIsNotDealtWhileItsPullRequestIsInTheOutbox(t *testing.T) {
	s := withItems(2, ada, bo)(t)
	s.config.Limits.OpenPRs, s.config.Limits.ItemTurns = 1, 1
	s.writeErr = errOutage
	s.turn("ada", submitted)
	for range 3 {
		s.wait(2 * hour)
		s.wantWakes("")
	}
	contains(t, s.verdict("bo").Reason, "limits.open-prs")
	contains(t, strings.Join(whyIn(s.preview(wake.Why{Item: ref(1)})).Item.Evidence, "\n"), "the pull request of ada is in the outbox: GitHub did not answer")
	s.wantWaits("write 1")
	s.writeErr = nil
	s.do(wake.Retry{Item: ref(1)})
	wantDelivered(s, "ada")
}

func TestAPullRequestThatIsNotWantedAnyMoreIsNotOpened(t *testing.T) {
	play(t, func(t testing.TB) *scenario {
		s := withItems(1, ada)(t)
		failing(turnsOf("ada", submitted))(s)
		return s
	}, func(s *scenario, pulls int) {
		s.wait(minute)
		s.tick()
		equal(s.t, "pull requests and writes", fmt.Sprint(len(s.pulls), len(s.state.Outbox)), fmt.Sprint(pulls, 0))
	}, []story[int]{
		{"it still is", nothing, 1},
		{"the issue was closed", func(s *scenario) { s.end(1, model.Closed) }, 0},
		{"a person unclaimed it", doing(wake.Unclaim{Item: ref(1)}), 0},
		{"a person withdrew it", func(s *scenario) { s.change(1, writer, model.Labeled, "wontfix") }, 0},
		{"its agent only sunset", doing(wake.Sunset{Agent: "ada", Release: true}), 1},
	})
}

func TestABranchWithNothingToMergeParksItsItem(t *testing.T) {
	s := withItems(1, ada)(t)
	s.start("ada")
	dying(func(s *scenario) { s.finish("ada", submitted) })(s)
	s.do(wake.Sent{Write: s.state.Outbox[0], Err: fmt.Errorf("%w: no commit", model.ErrPointless)})
	contains(t, s.wantWaits("parked 1")[0].Why, "no pull request could be opened for wake/issue-1")
}

func TestAnAgentsOwnPullRequest(t *testing.T) {
	own := func(draft, declared bool) step {
		return func(s *scenario) {
			s.start("ada")
			s.wait(minute)
			pull := s.pull(100, adaBot, 1)
			pull.Head, pull.Draft = "wake/issue-1", draft
			s.finish("ada", wake.Finish{Committed: true, Submission: submission(declared)})
		}
	}
	play(t, withItems(1, ada), func(s *scenario, want string) {
		equal(s.t, "pull requests, draft and ending", fmt.Sprint(len(s.pulls), s.pulls[0].Draft, " ", s.outcomes(model.EventClaimEnded)), want)
	}, []story[string]{
		{"is delivered", own(false, false), "1 false delivered"},
		{"also after submit", own(false, true), "1 false delivered"},
		{"stays a draft", func(s *scenario) { own(true, false)(s); s.wantQueue("ada", "continue 1") }, "1 true "},
		{"until submit", own(true, true), "1 false delivered"},
	})
}

func TestWhatAPullRequestIsToldOf(t *testing.T) {
	s := withItems(1, bo)(t)
	s.config.Reports = new(true)
	work := submission(false)
	work.Branch, work.Title = "wake-issue-1", "Fixes #7 "+strings.Repeat("é", 300)
	work.Body = "ghp_" + strings.Repeat("x", 36) + " closes #7 @carol " + strings.Repeat("@x ", 30_000)
	s.turn("bo", wake.Finish{Submission: work, Report: "see /home/alice/notes", Spend: model.Spend{Cost: 2}})
	pull := lastSent[model.PullRequest](s)
	equal(t, "the facts", fmt.Sprint(pull.Branch, " ", pull.Issue, " ", pull.Assessment.Cost, " ", pull.Assessment.Evidence.Report), "wake-issue-1 acme/app#1 $2.00 see ‹path›")
	for _, acts := range []string{"ghp_", "closes #7", "Fixes #7", "@carol"} {
		equal(t, acts, strings.Contains(pull.Title+pull.Body, acts), false)
	}
	equal(t, "it fits", len([]rune(pull.Title)) <= 256 && len(pull.Body) <= 50_000, true)
	wantDelivered(s, "bo")

	public := withItems(1, bo)(t)
	public.turn("bo", wake.Finish{Submission: submission(false), Report: "private notes"})
	equal(t, "a report that may not be posted", lastSent[model.PullRequest](public).Assessment.Evidence.Report, "")
}

// askedToFix returns a scenario in which bo has pull request 100, and is asked to change it.
func askedToFix(t testing.TB) *scenario {
	s := withItems(1, bo)(t)
	s.turn("bo", submitted)
	s.wait(minute)
	s.comment(100, coworker, "Rename it.")
	s.wait(minute)
	return s
}

func TestAFixIsItsTurns(t *testing.T) {
	s := askedToFix(t)
	s.start("bo")
	s.wait(minute)
	s.push(s.pulls[0], writer)
	s.finish("bo", wake.Finish{Committed: true, Submission: submission(false)})
	equal(t, "the update", fmt.Sprint(lastSent[model.PullRequest](s).Pull, len(s.pulls)), "acme/app#100 1")
	equal(t, "the counts", s.work(100).Counts, model.Counts{Turns: 1, FixRounds: 1})
	s.wantQueue("bo", "")
}

func TestPublishingOutsideATurnResetsNoLimit(t *testing.T) {
	s := withItems(2, bo, cy)(t)
	s.turn("bo", wake.Finish{})
	s.wantRefusal(wake.Publish{Agent: "cy", Item: ref(1), Submission: submission(true)}, fault.Denied, "neither claims")
	s.do(wake.Publish{Agent: "bo", Submission: submission(true)})
	wantDelivered(s, "bo")
	equal(t, "the counts", s.work(1).Counts, model.Counts{Turns: 1, Fruitless: 1})
}

func TestAnOpenSessionSubmitsDuringItsTurn(t *testing.T) {
	for want, publish := range map[string]wake.Publish{
		"delivered": {Agent: "bo", Submission: submission(true)},
		"answered":  {Agent: "bo", Submission: &model.Submission{Declared: true, Body: "It works."}},
		"waiting":   {Agent: "bo", Protected: protectedBy(workflowFile).Protected},
	} {
		s := withItems(1, bo)(t)
		s.start("bo")
		s.do(publish)
		s.wait(minute)
		s.finish("bo", wake.Finish{})
		equal(t, "how the claim ended", s.outcomes(model.EventClaimEnded), want)
		equal(t, "the turn was fruitless", lastEvent(s, model.EventPulseEnded).Fruitless, false)
	}
}

func TestTheLateReceiptOfALostTurnIsPublishedOnce(t *testing.T) {
	s := withItems(1, bo)(t)
	late := submitted
	late.Agent, late.Pulse, late.Outcome = "bo", s.start("bo").Pulse.ID, model.Finished
	s.wait(100 * minute)
	s.do(wake.Status{}, wake.Next{Agent: "bo"})
	equal(t, "the turn", s.outcomes(model.EventPulseEnded), "lost")
	s.do(late)
	wantDelivered(s, "bo")
	equal(t, "a repeat changes the state", s.do(late).Changed, false)
}

func TestAnAnswerEndsItsItemUntilAPersonSpeaks(t *testing.T) {
	s := withItems(1, bo)(t)
	s.turn("bo", wake.Finish{Submission: &model.Submission{Declared: true, Title: "It works already", Body: "See the docs."}})
	equal(t, "the comment", lastSent[model.AgentComment](s), model.AgentComment{Text: "### It works already\n\nSee the docs.", Result: true})
	equal(t, "the turn was fruitless", lastEvent(s, model.EventPulseEnded).Fruitless, false)
	s.wantWaits("answer 1")
	s.wait(day)
	s.wantWakes("")
	s.comment(1, writer, "It does not.")
	s.wantWakes("bo backlog 1")
}

func TestRefusedWorkIsNoProgress(t *testing.T) {
	refused := wake.Finish{Committed: true, Leftovers: &model.Leftovers{Saved: "refs/wake/patch/1", Refused: []string{".env was copied"}, Commits: []string{"abc Add"}}}
	s := withItems(1, bo)(t)
	s.turn("bo", refused)
	equal(t, "the counts", s.work(1).Counts, model.Counts{Turns: 1, Fruitless: 1})
	equal(t, "the turn", lastEvent(s, model.EventPulseEnded).Detail, "its work was refused: .env was copied")
	contains(t, strings.Join(whyIn(s.preview(wake.Why{Item: ref(1)})).Item.Evidence, "\n"), "saved on GitHub, at refs/wake/patch/1\nits last work was refused: .env was copied")

	s = askedToFix(t)
	s.do(wake.Say{Agent: "bo", Pulse: s.start("bo").Pulse.ID, Text: "Done."})
	s.finish("bo", refused)
	s.wantQueue("bo", "fix 100")
}

func TestSavedWorkIsKeptForTheNextOwner(t *testing.T) {
	s := withItems(1, bo, cy)(t)
	s.turn("bo", wake.Finish{Outcome: model.Limited, Leftovers: &model.Leftovers{Saved: "refs/wake/work/1", Commits: []string{"abc Add"}}})
	s.do(wake.Unclaim{Item: ref(1)})
	equal(t, "the standing", materialIn(s.preview(wake.PreviewBrief{Agent: "cy"})).Standing.Leftovers.Saved, "refs/wake/work/1")
}

func TestWhichTurnsSubmit(t *testing.T) {
	var pulse model.PulseID
	play(t, func(t testing.TB) *scenario {
		s := withItems(1, bo)(t)
		pulse = s.start("bo").Pulse.ID
		return s
	}, func(s *scenario, want bool) { equal(s.t, "submits", s.state.MayPublish("bo", pulse), want) }, []story[bool]{
		{"a running one", nothing, true},
		{"not an ended one", func(s *scenario) { s.finish("bo", wake.Finish{}) }, false},
		{"not after a stop", doing(wake.Stop{}), false},
		{"not after a sunset", doing(wake.Sunset{Agent: "bo", As: "bo"}), false},
		{"not after unclaim", func(s *scenario) { s.do(wake.Unclaim{Item: ref(1), As: "bo", Pulse: pulse}) }, false},
		{"not after a question, even if it was answered at once", func(s *scenario) {
			s.do(wake.Ask{Agent: "bo", Pulse: pulse, Text: "Which?"})
			s.comment(1, coworker, "That.")
			s.tick()
			equal(s.t, "claimed again", s.work(1).Claim != nil, true)
		}, false},
	})
}
