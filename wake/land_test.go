package wake_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
)

func after(span time.Duration) step { return func(s *scenario) { s.wait(span) } }

func pushesTo(number int) step { return func(s *scenario) { s.push(s.openPull(number), coworker) } }

func writesOn(number int, author model.Login, body string) step {
	return func(s *scenario) { s.comment(number, author, body) }
}

func reviewOf(number int, author model.Login, verdict model.Verdict) step {
	return func(s *scenario) { s.review(s.openPull(number), author, verdict) }
}

// reviewBy is the verdict on 100 of an agent that works under its person's login.
func reviewBy(name model.Name, verdict model.Verdict) step {
	return func(s *scenario) {
		s.comment(100, writer, markdown.Tag(name, verdict)).Head = s.openPull(100).Commit
	}
}

func drains(s *scenario) { s.t.Helper(); s.drain() }

func boardsAnother(changes ...func(*model.ProofResult)) step {
	return func(s *scenario) { s.issue(s.freeNumber(1)); s.board("bo", changes...) }
}

func weakened(r *model.ProofResult) { r.Tests.BreaksOld = aFailure }

func mustBeUpToDate(s *scenario) { s.merges.rules.UpToDate = true }

func TestAWordToLandIsAboutOneDiffForOneDay(t *testing.T) {
	word := doing(land(100))
	play(t, aboard(1), lands, []story[string]{
		{"no word", after(2 * day), ""},
		{"a word", word, "100"},
		{"by its issue", doing(land(1)), "100"},
		{"our rebase", steps(mustBeUpToDate, word), "100"},
		{"the base has moved", steps(word, func(s *scenario) { s.moveBase("base2", "other") }), "100"},
		{"a push", steps(word, pushesTo(100)), ""},
		{"a push after our rebase", steps(mustBeUpToDate, word, func(s *scenario) {
			s.merges.status = map[int]model.MergeStatus{100: model.MergeBlocked}
			equal(s.t, "the jobs", s.drain(), "plan prepare")
			s.merges.status = nil
		}, pushesTo(100)), ""},
		{"a push and a new word", steps(word, pushesTo(100), word), "100"},
		{"a fix", steps(word, writesOn(100, coworker, "Rename it."), func(s *scenario) { s.board("bo") }), ""},
		{"almost a day", steps(word, after(day-5*minute)), "100"},
		{"over a day", steps(word, after(day)), ""},
		{"a later stop", steps(word, doing(wake.Stop{})), ""},
		{"a later stop in a comment", steps(word, writesOn(1, coworker, "/wake stop")), ""},
		{"a stop that is lifted", steps(word, doing(wake.Stop{}), drains, doing(wake.Resume{})), "100"},
		{"an earlier stop", steps(doing(wake.Stop{}), word), "100"},
		{"sent back since", steps(word, doing(wake.SendBack{Pull: ref(100), Note: "No"})), ""},
		{"dropped since", steps(word, doing(wake.Drop{Pull: ref(100)})), ""},
	})
}

func TestAllIsWhatWasAboardWhenThePersonSpoke(t *testing.T) {
	// A comment that no tick has seen yet, as GitHub may list it late.
	late := func(body string, meanwhile step) step {
		return func(s *scenario) {
			said := s.second()
			steps(after(0), meanwhile)(s)
			s.state.Team.SweptTo, s.comment(1, coworker, body).At = said, said
		}
	}
	play(t, aboard(2), lands, []story[string]{
		{"all", doing(landAll), "100 101"},
		{"one boards afterwards", steps(doing(landAll), boardsAnother()), "100 101"},
		{"one boards before the comment is read", late("/wake land all", boardsAnother()), "100 101"},
		{"one changes before the comment is read", late("/wake land all", steps(pushesTo(101), after(hour), drains)), "100"},
		{"a named one does", late("/wake land", steps(pushesTo(100), after(hour), drains)), ""},
		{"an earlier train", doing(wake.Land{All: true, Train: 1}), "100"},
		{"that in a comment", writesOn(2, coworker, "/wake land all t1"), "100"},
		{"one has changed since that train", steps(pushesTo(100), after(hour), drains, doing(wake.Land{All: true, Train: 2})), "101"},
		{"proven and not yet aboard", steps(func(s *scenario) {
			s.issue(3)
			s.handIn("bo", proofOf("head3", model.ProofPassed))
		}, doing(landAll)), "100 101"},
		{"a weakened test", steps(boardsAnother(weakened), doing(landAll)), "100 101"},
		{"a skipped test", steps(boardsAnother(func(r *model.ProofResult) { r.Tests.Skips = true }), doing(landAll)), "100 101"},
		{"and what stands on it", steps(boardsAnother(weakened), func(s *scenario) { s.blocked(4, 3); s.board("bo") }, doing(landAll)), "100 101"},
		{"unless it is named", steps(boardsAnother(weakened), doing(wake.Land{All: true, Pulls: land(102).Pulls})), "100 101 102"},
		{"named in another order", doing(land(101, 100)), "100 101"},
	})
}

func TestCommentsThatLand(t *testing.T) {
	play(t, aboard(2, ada), lands, []story[string]{
		{"on a pull request", writesOn(101, coworker, "/wake land"), "101"},
		{"on its issue", writesOn(1, coworker, "/wake land"), "100"},
		{"all, as a phone types it", writesOn(1, coworker, "/Wake Land All."), "100 101"},
		{"an id in backticks", writesOn(1, coworker, "/wake land all `t2`"), "100 101"},
		{"an id that is none", writesOn(1, coworker, "/wake land all tomorrow"), ""},
		{"a train that never was", writesOn(1, coworker, "/wake land all t9"), ""},
		{"another's number", writesOn(100, coworker, "/wake land 101"), ""},
		{"quoted", writesOn(100, coworker, "> /wake land"), ""},
		{"edited", func(s *scenario) { s.comment(100, coworker, "/wake land").Edited = true }, ""},
		{"a stranger", writesOn(100, stranger, "/wake land all"), ""},
		{"a bot", writesOn(100, workflowBot, "/wake land all"), ""},
		{"an agent's login", writesOn(100, adaBot, "/wake land all"), ""},
		{"an agent's tag", writesOn(100, writer, "/wake land all\n\n"+markdown.Tag("bo", "")), ""},
		{"an approval alone", writesOn(100, coworker, "/wake approve"), ""},
		{"a drop", steps(writesOn(100, coworker, "/wake drop too clever"), writesOn(1, coworker, "/wake land all")), "101"},
	})
}

func TestWhichWordsAreRefused(t *testing.T) {
	s := stacked(t)
	for _, by := range []model.Name{"bo", "cy"} {
		j := wake.Judgement{Pull: ref(100), Note: "Hm", As: by}
		for _, command := range []wake.Command{wake.Land{All: true, As: by}, wake.Approve(j), wake.SendBack(j), wake.Drop(j)} {
			s.wantRefusal(command, fault.Denied, "is an agent")
		}
	}
	s.as(workflowBot, func(s *scenario) { s.wantRefusal(landAll, fault.Denied, "is no person") })
	s.wantRefusal(land(101), fault.Failed, "gh wake land 100 101")
	s.wantRefusal(wake.Land{All: true, Train: 9}, fault.Failed, "no train t9")
	s.wantRefusal(wake.Land{Pulls: []model.Tip{{Pull: ref(100), Head: "older"}}}, fault.Failed, "has changed since it was shown")
	s.wantRefusal(wake.SendBack{Pull: ref(100)}, fault.Misused, "the note")
	s.issue(3)
	s.handIn("bo", proofOf("head3", model.ProofPassed, func(r *model.ProofResult) { r.Tests.Runner = newRunner }))
	s.wantRefusal(land(102), fault.Failed, "first run: gh wake allow acme/app#102")
	s.pull(110, coworker)
	s.wantRefusal(land(110), fault.Failed, "no open pull request of an agent")
	lands(s, "")
}

func under(policy model.LandPolicy) func(testing.TB) *scenario {
	return func(t testing.TB) *scenario {
		s := aboard(1, ada, cy, model.Agent{Name: "di", Family: "Codex"}, model.Agent{Name: "ed"})(t)
		s.config.Land = policy
		return s
	}
}

func TestWhatThePoliciesLand(t *testing.T) {
	approves, byAgent := reviewOf(100, coworker, model.Approve), reviewBy("cy", model.Approve)
	mends := func(changes ...func(*model.ProofResult)) step { return func(s *scenario) { s.board("bo", changes...) } }
	sendsBack, asks := doing(wake.SendBack{Pull: ref(100), Note: "No"}), writesOn(100, coworker, "Rename it.")
	doubts, readsIt := writesOn(100, writer, "This drops the users table. Why?"), func(s *scenario) { s.turn("bo", wake.Finish{}) }
	stories := []story[string]{ // each wants the policies under which it lands
		{"nothing", nothing, ""},
		{"a writer's approval", approves, "approved reviewed"},
		{"that in the state", doing(wake.Approve{Pull: ref(100)}), "approved reviewed"},
		{"it outlasts our rebase", steps(mustBeUpToDate, approves), "approved reviewed"},
		{"so does that in the state", steps(mustBeUpToDate, doing(wake.Approve{Pull: ref(100)})), "approved reviewed"},
		{"but no push", steps(approves, doing(wake.Approve{Pull: ref(100)}), byAgent, pushesTo(100), after(hour)), ""},
		{"a stranger's", reviewOf(100, stranger, model.Approve), ""},
		{"a bot's", reviewOf(100, "rabbit[bot]", model.Approve), ""},
		{"a workflow's", reviewOf(100, workflowBot, model.Approve), ""},
		{"another family's", byAgent, "reviewed"},
		{"that under its own login", reviewOf(100, adaBot, model.Approve), "reviewed"},
		{"that after our rebase", steps(mustBeUpToDate, byAgent), "reviewed"},
		{"its own", reviewBy("bo", model.Approve), ""},
		{"its own family's", reviewBy("di", model.Approve), ""},
		{"an unknown family's", reviewBy("ed", model.Approve), ""},
		{"a stranger with an agent's tag", func(s *scenario) {
			s.comment(100, stranger, markdown.Tag("cy", model.Approve)).Head = s.openPull(100).Commit
		}, ""},
		{"a risk", steps(asks, mends(func(r *model.ProofResult) { r.Run.Flaky = true }), byAgent), ""},
		{"a risk that a writer approves", steps(asks, mends(weakened), approves), "approved reviewed"},
		{"a standing request", steps(reviewOf(100, writer, model.RequestChanges), mends(), approves, byAgent), ""},
		{"an agent's", steps(reviewOf(100, adaBot, model.RequestChanges), mends(), approves, byAgent), ""},
		{"one that is taken back", steps(reviewOf(100, coworker, model.RequestChanges), mends(), approves), "approved reviewed"},
		{"sent back", steps(sendsBack, mends(), approves, byAgent), ""},
		{"sent back and approved", steps(sendsBack, mends(), doing(wake.Approve{Pull: ref(100)})), "approved reviewed"},
		{"sent back and approved on GitHub", steps(sendsBack, mends(), reviewOf(100, writer, model.Approve)), "approved reviewed"},
		{"approved and then sent back", steps(reviewOf(100, writer, model.Approve), sendsBack), ""},
		{"a doubt after the approval", steps(approves, after(minute), doubts, readsIt), ""},
		{"a doubt before an agent's approval", steps(doubts, readsIt, byAgent), ""},
		{"an approval after the doubt", steps(doubts, readsIt, approves), "approved reviewed"},
		{"thanks after the approval", steps(approves, after(minute), writesOn(100, writer, "Thanks!")), "approved reviewed"},
		{"a person's review is awaited", steps(func(s *scenario) { s.requestReview(s.openPull(100), writer, coworker) }, byAgent), ""},
		{"under a stop", steps(doing(wake.Stop{}), approves), ""},
		{"while gh-wake is switched off", steps(func(s *scenario) { s.config.Targets.Source = model.TargetDisabled }, approves), ""},
	}
	// What the widest policy does not land is not tried under the others.
	for _, policy := range []model.LandPolicy{model.LandOff, model.LandApproved, model.LandReviewed} {
		t.Run(string(policy), func(t *testing.T) {
			play(t, under(policy), func(s *scenario, want string) {
				lands(s, map[bool]string{true: "100"}[strings.Contains(want, string(policy))])
			}, list.Only(stories, func(row story[string]) bool { return row.want != "" || policy == model.LandReviewed }))
		})
	}
}

func TestAnAgentsReviewLandsOnlySoManyADay(t *testing.T) {
	s := aboard(4, ada)(t)
	equal(t, "the default", s.config.Limits.LandsPerDay, 20)
	s.config.Land, s.config.Limits.LandsPerDay = model.LandReviewed, 2
	for _, pull := range s.pulls {
		s.review(pull, adaBot, model.Approve)
	}
	lands(s, "100 101")
	steps(after(day-hour), reviewOf(103, coworker, model.Approve))(s)
	lands(s, "100 101 103")
	s.wait(hour)
	lands(s, "100 101 103 102")
}

func TestOneThatCannotMergeTakesNoPlaceInTheDaysLimit(t *testing.T) {
	s := aboard(2, ada)(t)
	s.config.Land, s.config.Limits.LandsPerDay = model.LandReviewed, 1
	s.pulls[0].Decision = model.ReviewRequired
	steps(reviewOf(100, adaBot, model.Approve), reviewOf(101, adaBot, model.Approve))(s)
	lands(s, "101")
}

func TestALandingIsTrimmedToWhatTheRulesLetMerge(t *testing.T) {
	first := func(change func(*model.Pull)) step { return func(s *scenario) { change(s.openPull(100)) } }
	play(t, func(t testing.TB) *scenario {
		s := stacked(t)
		steps(boardsAnother(), doing(landAll))(s)
		return s
	}, func(s *scenario, why string) {
		lands(s, "102")
		s.wantHeld(100, why)
		s.wantHeld(101, "100")
	}, []story[string]{
		{"a required review", first(func(p *model.Pull) { p.Decision = model.ReviewRequired }), "require 1 approval"},
		{"a required check", first(func(p *model.Pull) { p.NeedsChecks, p.Checks, p.Missing = true, model.ChecksMissing, []string{"ci"} }), "has not run: ci"},
		{"a request for changes", reviewOf(100, coworker, model.RequestChanges), "asked for changes"},
		{"a draft", first(func(p *model.Pull) { p.Draft = true }), "draft"},
		{"a takeover", doing(wake.Takeover{Item: ref(1)}), "set aside"},
		{"a cancelled issue", func(s *scenario) { s.end(1, model.Closed); s.items[ref(1)].NotPlanned = true }, "#1"},
		{"a rule that GitHub does not name", steps(func(s *scenario) {
			s.merges.status = map[int]model.MergeStatus{100: model.MergeBlocked}
			lands(s, "")
		}, after(hour)), "bypasses none"},
	})
}

func TestNothingMergesPastARuleOrWithAWorkflowsOwnToken(t *testing.T) {
	s := aboard(1)(t)
	s.as(workflowBot, steps(writesOn(100, coworker, "/wake land"), func(s *scenario) {
		lands(s, "")
		s.wantHeld(100, "a workflow's own token")
		contains(t, s.answers[0].Parts[0].Text, "a workflow's own token does not merge")
	}))
	s.merges.rules.Forbidden = "the branch is locked"
	lands(s, "")
	s.wantHeld(100, "the branch is locked")
	s.merges.rules.Forbidden = ""
	lands(s, "100")
	equal(t, "its issue", s.items[ref(1)].State, model.Closed)
}

// planned sets up a landing of two that is proven, and of which nothing is merged yet.
func planned(t testing.TB) *scenario {
	s := aboard(2)(t)
	s.do(landAll)
	s.do(s.passed(s.takeJob("laptop")))
	return s
}

func TestAMergeThatGitHubShowsInPartsIsStillRecorded(t *testing.T) {
	play(t, planned, func(s *scenario, _ bool) {
		s.mergeByHand(100) // as another machine does it, between two reads of this one
		s.merges.staleState = 100
		s.tick()
		s.merges.staleState, s.merges.staleBase = 0, nil
		equal(s.t, "the jobs", s.drain(), "")
		equal(s.t, "the log", s.outcomes(model.EventLanding), "asked, asked, merged, merged")
		equal(s.t, "its issue", s.items[ref(1)].State, model.Closed)
	}, []story[bool]{
		{"the base has it", nothing, true},
		{"only the list has lost it", func(s *scenario) { s.merges.staleBase = new(s.base) }, true},
	})
}

func TestABaseThatWasReadBeforeALostRaceKeepsThePlan(t *testing.T) {
	s := planned(t)
	before := s.base
	s.mergeByHand(100)
	s.merges.status = map[int]model.MergeStatus{101: model.MergeUnknown}
	s.tick() // the other machine records that, and is about to merge the next
	s.merges.staleBase = &before
	s.tick()
	s.merges.staleBase = nil
	s.mergeByHand(101)
	s.tick()
	equal(t, "the log", s.outcomes(model.EventLanding), "asked, asked, merged, merged")
}

func TestAMergeThatCrossesTheEndOfItsPlanIsRecorded(t *testing.T) {
	s := planned(t)
	s.merges.status = map[int]model.MergeStatus{100: model.MergeUnknown}
	pushesTo(101)(s)
	s.tick()
	equal(t, "the plan is given up", s.state.Landing.Plan == nil, true)
	s.mergeByHand(100) // another machine had already asked for that
	s.tick()
	equal(t, "the log", s.outcomes(model.EventLanding), "asked, asked, lapsed, merged")
	equal(t, "the base must be proven", s.state.Landing.Unproven, true)
}

func TestALandingSendsAgainWhatItsDeadSenderLeft(t *testing.T) {
	s := planned(t)
	s.merges.status = map[int]model.MergeStatus{100: model.MergeBlocked}
	s.tick()
	s.state.Outbox = []model.Write{{
		Key: "lost", Item: ref(100), At: s.now, Message: model.EvidenceNote{}, Attempts: 1,
		Sending: &model.Sending{Until: s.now.Add(5 * minute)},
	}}
	s.wait(6 * minute)
	s.takeJob("laptop")
	equal(t, "writes that still wait", len(s.state.Outbox), 0)
}

func TestAPlanThatComesAfterItsLandingRecordsNoMergeTwice(t *testing.T) {
	s := aboard(2)(t)
	s.do(landAll)
	slow := s.passed(s.takeJob("laptop"))
	lands(s, "100 101")
	s.do(slow)
	s.tick()
	equal(t, "the log", s.outcomes(model.EventLanding), "asked, asked, merged, merged")
}

func TestALandingThatEndsHalfwayHasTheBaseProven(t *testing.T) {
	s := planned(t)
	s.merges.status = map[int]model.MergeStatus{101: model.MergeBlocked}
	lands(s, "100")
	pushesTo(101)(s)
	job := s.takeJob("laptop")
	equal(t, "the job", job.Kind, model.JobBase)

	mirror := *s.state.Landing.Landed[0].Mirror
	s.state.Landing.Landed[0].Mirror = &mirror // as when the state is read anew
	equal(t, "what it stands for", s.takeJob("laptop").Of, job.Of)

	s.do(s.passed(job))
	equal(t, "once it has passed", s.takeJob("laptop", model.JobBase), nil)
}

func TestAnOlderProofOfTheBaseDoesNotCoverALaterMerge(t *testing.T) {
	s := aboard(3)(t)
	s.merges.status = map[int]model.MergeStatus{101: model.MergeBlocked, 102: model.MergeBlocked}
	s.do(landAll)
	lands(s, "100")
	s.wait(20 * minute)
	early := s.passed(s.takeJob("other", model.JobBase))
	delete(s.merges.status, 101)
	s.tick()
	s.do(early)
	pushesTo(102)(s)
	equal(t, "the jobs", s.drain(model.JobBase), "base")
}

func TestSendingBackCostsOneFixWithTheNote(t *testing.T) {
	s := aboard(1)(t)
	before := s.openPull(100).Commit
	s.do(wake.SendBack{Pull: ref(100), Note: "Use the cache"})
	equal(t, "on GitHub", lastSent[model.SentBack](s).Note, "Use the cache")
	s.wantQueue("bo", "fix 100")
	equal(t, "in its brief", materialIn(s.preview(wake.PreviewBrief{Agent: "bo"})).Evidence.SentBack.Note, "Use the cache")
	steps(doing(landAll), drains)(s)
	equal(t, "aboard", s.assessment(100).Aboard, false)

	s.board("bo")
	s.wantQueue("bo", "")
	equal(t, "what the changes are shown from", s.assessment(100).SentBack.Change, before)
	lands(s, "")
	s.do(landAll)
	lands(s, "100")
}

// redAfterLanding lands 100 and 101 of three, with the states of a check before them and after each.
func redAfterLanding(t testing.TB, states ...model.Checks) *scenario {
	s := aboard(3)(t)
	s.do(land(100, 101))
	lands(s, "100 101")
	s.merges.checks = map[string]model.Checks{"base1": states[0], "merge100": states[1], "merge101": states[2]}
	s.wait(10 * minute)
	s.tick()
	return s
}

func TestWhoIsBlamedForACheckThatFailsAfterALanding(t *testing.T) {
	const green, red, pending, none = model.ChecksPassed, model.ChecksFailed, model.ChecksPending, model.Checks("")
	for want, cases := range map[string][][]model.Checks{
		"nothing":    {{green, green, green}, {green, red, green}, {red, red, red}, {green, pending, red}},
		"revert 100": {{green, red, red}},
		"revert 101": {{green, green, red}},
		"repair":     {{green, none, red}},
	} {
		for _, states := range cases {
			s, got := redAfterLanding(t, states...), "nothing"
			if red := s.state.Proofs.Red; red != nil && red.Culprit != nil {
				got = fmt.Sprint("revert ", lastSent[model.Revert](s).Red.Culprit.Pull.Number)
			} else if red != nil {
				got = "repair"
			}
			equal(t, fmt.Sprint("after ", states), got, want)
			s.do(landAll)
			lands(s, "100 101"+map[bool]string{true: " 102"}[want == "nothing"])
		}
	}
}

func TestARedBaseWithoutACulpritLetsOnlyItsRepairLand(t *testing.T) {
	s := redAfterLanding(t, model.ChecksPassed, "", model.ChecksFailed)
	s.board("bo")
	s.do(landAll)
	lands(s, "100 101 103")
	s.wantHeld(102, "the base is red")
	s.merges.checks["merge103"] = model.ChecksPassed
	lands(s, "100 101 103 102")
}

func TestAPersonMayNameAnotherWhileTheBaseWaitsForItsRepair(t *testing.T) {
	s := redAfterLanding(t, model.ChecksPassed, "", model.ChecksFailed)
	steps(after(0), doing(land(102)))(s)
	lands(s, "100 101 102")
}

func TestACulpritIsRevertedAndItsItemReturns(t *testing.T) {
	for name, setUp := range map[string]func(testing.TB) *scenario{
		"by a check": func(t testing.TB) *scenario {
			return redAfterLanding(t, model.ChecksPassed, model.ChecksPassed, model.ChecksFailed)
		},
		"by verify": func(t testing.TB) *scenario {
			s := aboard(3)(t)
			s.merges.status = map[int]model.MergeStatus{102: model.MergeBlocked}
			s.do(landAll)
			lands(s, "100 101")
			steps(pushesTo(102), after(hour))(s)
			job := s.takeJob("laptop", model.JobBase)
			done := s.passed(job)
			done.Result.Built.Culprit, done.Result.Built.BaseRun = &job.Landed[1], &model.Run{Failure: aFailure}
			s.do(done)
			s.merges.status = nil
			return s
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := setUp(t)
			steps(after(hour), doing(land(102)))(s)
			lands(s, "100 101")
			s.wantHeld(102, "only its revert may land")

			s.do(land(103))
			s.drain()
			equal(t, "the third merge", s.merges.order[2], 103)
			s.tick()
			equal(t, "its issue", s.items[ref(2)].State, model.Open)
			s.wantQueue("bo", "continue 2")
			equal(t, "in its brief", materialIn(s.preview(wake.PreviewBrief{Agent: "bo"})).Reverted.Culprit.Pull, ref(101))
			lands(s, "100 101 103 102")
		})
	}
}

func TestAnUnknownFactLandsNothingAndEndsNoLanding(t *testing.T) {
	for name, setUp := range map[string]func(testing.TB) *scenario{
		"a stack": stacked,
		"a plan":  planned,
		"a request after the plan": func(t testing.TB) *scenario {
			s := planned(t)
			steps(after(0), reviewOf(100, coworker, model.RequestChanges))(s)
			return s
		},
		"a stop after the plan": func(t testing.TB) *scenario {
			s := planned(t)
			steps(after(0), writesOn(1, coworker, "/wake stop"))(s)
			return s
		},
		"a cancelled issue": func(t testing.TB) *scenario {
			s := planned(t)
			s.end(1, model.Closed)
			s.items[ref(1)].NotPlanned = true
			return s
		},
		"a stranger's approval": func(t testing.TB) *scenario {
			s := under(model.LandApproved)(t)
			reviewOf(100, stranger, model.Approve)(s)
			return s
		},
		"a weakened test under a stack": func(t testing.TB) *scenario {
			s := aboard(0)(t)
			steps(boardsAnother(weakened), func(s *scenario) { s.blocked(2, 1); s.board("bo") })(s)
			return s
		},
		"a request off the train": func(t testing.TB) *scenario {
			s := aboard(1)(t)
			writesOn(100, coworker, "Rename it.")(s)
			return s
		},
		"a revert": func(t testing.TB) *scenario {
			return redAfterLanding(t, model.ChecksPassed, model.ChecksPassed, model.ChecksFailed)
		},
	} {
		t.Run(name, func(t *testing.T) {
			checkConclusions(setUp(t), append(landingCommands(ref(100)), wake.Tick{}, wake.Retry{Item: ref(101)}))
		})
	}
}
