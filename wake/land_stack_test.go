package wake_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

// byChecksAlone sets up 100 and 101 in a repository without verify, each with green checks.
func byChecksAlone(t testing.TB) *scenario {
	s := aboard(2)(t)
	s.config.Verify = nil
	for _, pull := range s.pulls {
		pull.Checks = model.ChecksPassed
	}
	return s
}

func TestWithoutVerifyEachMergeWaitsForItsChecksOnTheNewestBase(t *testing.T) {
	approved := steps(func(s *scenario) { s.config.Land = model.LandApproved },
		reviewOf(100, coworker, model.Approve), reviewOf(101, coworker, model.Approve))
	for name, word := range map[string]step{"all": doing(landAll), "named": doing(land(100, 101)), "a policy": approved} {
		checks := func(state model.Checks) step { return func(s *scenario) { s.openPull(101).Checks = state } }
		again := doing(landAll)
		if name == "named" {
			again = doing(land(101))
		}
		t.Run(name, func(t *testing.T) {
			play(t, func(t testing.TB) *scenario {
				s := byChecksAlone(t)
				word(s)
				plan := s.passed(s.takeJob("laptop"))
				plan.Result.Built.Stops[0].Whole = true
				s.do(plan)
				lands := s.drain(model.JobPlan)
				job := s.takeJob("laptop")
				equal(t, "merged at once, and the next job", fmt.Sprint(lands, s.merges.order, job, job.Order.Footing.Fresh),
					"[100] the rebase of acme/app#101 true")
				checks(model.ChecksPending)(s)
				s.rebase(job)
				return s
			}, lands, []story[string]{
				{"they run", nothing, "100"},
				{"none has begun", checks(model.ChecksNone), "100"},
				{"the word is said again", again, "100"},
				{"they fail", checks(model.ChecksFailed), "100"},
				{"they pass", checks(model.ChecksPassed), "100 101"},
			})
		})
	}
}

func TestWhatIsNamedWhileItIsUnprovenWaitsForNoCheck(t *testing.T) {
	s := byChecksAlone(t)
	s.pulls[0].Checks, s.pulls[1].Checks = model.ChecksNone, model.ChecksNone
	s.do(land(100, 101))
	equal(t, "the jobs", s.drain(), "plan")
	lands(s, "100 101")
}

// threeHigh sets up a train in which 102 stands on 101, and that on 100.
func threeHigh(t testing.TB) *scenario {
	s := stacked(t)
	s.blocked(3, 2)
	s.board("bo")
	return s
}

func byHand(number int) step { return func(s *scenario) { s.mergeByHand(number); s.tick() } }

func TestTheRestOfAStackStaysAboardWhenItsBottomLands(t *testing.T) {
	onlyLands := func(numbers ...int) step {
		return func(s *scenario) { s.do(land(numbers...)); s.drain(model.JobPlan, model.JobPrepare) }
	}
	play(t, threeHigh, func(s *scenario, want string) {
		var got []string
		for _, pull := range s.pulls {
			got = append(got, string(s.assessment(pull.Ref.Number).Standing()))
		}
		equal(s.t, "before any rebase", strings.Join(got, " "), want)
		s.blocked(4, 3)
		s.wantQueue("bo", "") // its footing would still hold what has landed
		contains(s.t, s.drain(), "proof")
		s.wantQueue("bo", "backlog 4")
	}, []story[string]{
		{"one lands", onlyLands(100), "aboard aboard"},
		{"two land", onlyLands(100, 101), "aboard"},
		{"the second is rebased, and waits", steps(func(s *scenario) {
			s.merges.status = map[int]model.MergeStatus{101: model.MergeBlocked}
		}, onlyLands(100, 101)), "landing aboard"},
		{"a person merges it", byHand(100), "aboard aboard"},
		{"a person changes it first", steps(pushesTo(100), byHand(100)), "unproven proven"},
	})
}

func TestWhatLandsWithinAnotherIsClosedAndNotMerged(t *testing.T) {
	play(t, threeHigh, func(s *scenario, want string) {
		steps(drains, drains)(s)
		var closed []int
		for _, number := range []int{1, 2, 100, 101} {
			if s.items[ref(number)].State == model.Closed {
				closed = append(closed, number)
			}
		}
		equal(s.t, "closed", fmt.Sprint(closed), want)
		s.wantParked(1, false)
		lands(s, "")
	}, []story[string]{
		{"the top is squashed", byHand(102), "[1 2 100 101]"},
		{"that closes its issue", steps(func(s *scenario) { s.mergeByHand(102); s.end(3, model.Closed) }), "[1 2 100 101]"},
		{"the middle is", byHand(101), "[1 100]"},
		{"the bottom has more since", steps(pushesTo(100), byHand(102)), "[2 101]"},
		{"the top was rewritten", steps(pushesTo(102), byHand(102)), "[]"},
		{"it went to another branch", steps(func(s *scenario) { s.openPull(102).Base = "next" }, byHand(102)), "[]"},
		{"a person has taken the bottom's changes by hand", func(s *scenario) {
			s.do(land(100))
			plan := s.passed(s.takeJob("laptop"))
			plan.Result.Built.Stops[0].Tree = s.base.Tree
			s.do(plan)
		}, "[1 100]"},
	})

	s := threeHigh(t)
	s.mergeByHand(102)
	checkConclusions(s, []wake.Command{wake.Tick{}})
}

// givingWay sets up 101 with a fix that has put it on 100, and returns its head before that.
func givingWay(t testing.TB) (s *scenario, before string) {
	s = colliding(t)
	before = s.openPull(101).Commit
	s.board("bo")
	equal(t, "what it stands on", fmt.Sprint(s.assessment(101).StandsOn), "[acme/app#100]")
	return s, before
}

func TestWhatGaveWayGoesBackWhenTheOtherIsRuledOut(t *testing.T) {
	for name, rulesOut := range map[string]step{
		"cancelled":  func(s *scenario) { s.end(1, model.Closed); s.items[ref(1)].NotPlanned = true },
		"excluded":   func(s *scenario) { s.items[ref(1)].Labels = s.config.Backlog.ExcludeLabels },
		"taken over": doing(wake.Takeover{Item: ref(1)}),
	} {
		t.Run(name, func(t *testing.T) {
			s, before := givingWay(t)
			steps(rulesOut)(s)
			job := s.takeJob("laptop")
			equal(t, "the job", fmt.Sprint(job, job.Restore == before, job.Order.Footing.On), "the proof of acme/app#101 true []")
			s.rebase(job)
			steps(drains, doing(landAll))(s)
			lands(s, "101")
		})
	}
}

func TestGoingBackLosesNothingButTheGivingWay(t *testing.T) {
	gives, asks := func(s *scenario) { s.board("bo") }, writesOn(101, coworker, "Rename it.")
	play(t, colliding, func(s *scenario, goesBack bool) {
		s.do(wake.Drop{Pull: ref(100)})
		job := s.takeJob("laptop")
		equal(s.t, "the job", fmt.Sprint(job, job.Restore != "", job.Order.Footing.Without),
			fmt.Sprint("the proof of acme/app#101 ", goesBack, " [acme/app#100]"))
	}, []story[bool]{
		{"it has only given way", gives, true},
		{"a person has pushed since", steps(gives, pushesTo(101), after(hour)), false},
		{"and that is proven", steps(gives, pushesTo(101), after(hour), drains), false},
		{"a person has pushed during that turn", func(s *scenario) {
			turn, work := s.start("bo"), submission(true)
			s.push(s.openPull(101), coworker)
			work.Branch, work.Head = turn.Branch, s.openPull(101).Commit
			s.finish("bo", wake.Finish{Committed: true, Submission: work, Proof: proofOf("its own", model.ProofPassed)})
		}, false},
		{"its agent has done more since", steps(gives, asks, gives), false},
		{"the same turn has answered a comment", steps(asks, gives), false},
	})
}

func TestOneRetryAfterADropIsEnough(t *testing.T) {
	s := aboard(1)(t)
	steps(doing(wake.Drop{Pull: ref(100)}), doing(wake.Retry{Item: ref(1)}))(s)
	s.tick()
	contains(t, s.whyItem(1), "has just had a pull request")
	s.wait(10 * minute)
	s.wantQueue("bo", "backlog 1")
}

func TestNoLandingIsAdvisedThatWouldNotHappen(t *testing.T) {
	s := colliding(t)
	s.start("bo")
	s.wantRefusal(land(101), fault.Failed, "acme/app#101 cannot land yet (colliding: it conflicts with acme/app#100")

	s = stacked(t)
	boardsAnother()(s)
	s.wantRefusal(land(101, 102), fault.Failed, "run: gh wake land 100 101 102")
	s.openPull(100).Checks = model.ChecksFailed
	s.wantRefusal(land(101), fault.Failed, "acme/app#100 cannot land yet (failing")
	equal(t, "why advises it", strings.Contains(s.whyItem(101), "gh wake land"), false)
	equal(t, "status does", strings.Contains(fmt.Sprintf("%+v", statusIn(s.preview(wake.Status{})).Waiting), "land 100"), false)
}

func TestWithoutVerifyOnlyDocsAreOfLowRisk(t *testing.T) {
	for onlyDocs, want := range map[bool]string{true: "low", false: "high"} {
		s := byChecksAlone(t)
		s.work(1).Evidence.Size.OnlyDocs = onlyDocs
		equal(t, "the risk", s.assessment(100).Risk(), want)
	}
}

func TestAnAbortedChainsWorkLandsOnlyByName(t *testing.T) {
	s := aboard(0)(t)
	s.startChain(chainOf("one: a b", "two: c"))
	s.board("bo")
	steps(doing(wake.SteerChain{Verb: "abort", Words: []string{s.state.Chains[0].Name}}), doing(landAll))(s)
	lands(s, "")
	steps(after(minute), doing(land(100)))(s)
	lands(s, "100")
}

func TestAProofIsAboutOneBase(t *testing.T) {
	s := aboard(1)(t)
	s.push(s.openPull(100), coworker)
	steps(after(hour), drains)(s)
	equal(t, "on main", s.assessment(100).State, model.PullProven)
	s.openPull(100).Base = "release"
	equal(t, "on another", s.assessment(100).State, model.PullUnproven)
	equal(t, "the base of its next proof", s.takeJob("laptop").Base, "release")
}

func TestAFailedDraftIsReadyOnceItPasses(t *testing.T) {
	play(t, func(t testing.TB) *scenario {
		s := aboard(1)(t)
		s.blocked(2, 1)
		s.handIn("bo", proofOf("head2", model.ProofFailed))
		byHand(100)(s)
		return s
	}, func(s *scenario, draft bool) {
		steps(after(minute), drains, after(minute), drains)(s)
		equal(s.t, "a draft", s.openPull(101).Draft, draft)
	}, []story[bool]{
		{"it still fails", doing(wake.Retry{Item: ref(2)}), true},
		{"by a person's push", steps(pushesTo(101), after(hour), drains, doing(wake.Retry{Item: ref(2)})), false},
		{"by a turn", func(s *scenario) {
			steps(after(hour), doing(wake.Retry{Item: ref(2)}))(s)
			turn, work := s.start("bo"), submission(true)
			work.Branch, work.Head, s.openPull(101).Commit = turn.Branch, "mended", "mended"
			s.do(wake.Finish{
				Agent: "bo", Pulse: turn.Pulse.ID, Outcome: model.Finished, Committed: true, Submission: work,
				Proof: proofOf("mended", model.ProofPassed),
			}, wake.Tick{})
		}, false},
	})
}
