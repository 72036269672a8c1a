package wake_test

import (
	"fmt"
	"testing"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
)

// standsOn checks what Bo's next turn is for and starts from, written as "3 on [100 101]". It is empty without one.
func standsOn(s *scenario, want string) {
	s.t.Helper()
	var got string
	if len(queueIn(s.preview(wake.Queue{Agent: "bo"})).Entries) > 0 {
		turn := s.start("bo")
		got = fmt.Sprint(turn.Entry.Item.Number, " on ", list.Map(turn.Footing.On, func(t model.Tip) int { return t.Pull.Number }))
	}
	equal(s.t, "the next turn", got, want)
}

func TestWhichBlockedIssueCanStart(t *testing.T) {
	by := func(blockers ...int) step { return func(s *scenario) { s.blocked(9, blockers...) } }
	third := func(outcome model.ProofOutcome, changes ...func(*model.ProofResult)) step {
		return func(s *scenario) { s.issue(3); s.handIn("bo", proofOf("head3", outcome, changes...)) }
	}
	play(t, aboard(2), standsOn, []story[string]{
		{"a proven blocker", by(1), "9 on [100]"},
		{"two", by(1, 2), "9 on [100 101]"},
		{"one that is not yet aboard", steps(third(model.ProofPassed), by(3)), "9 on [102]"},
		{"two of which one is not", steps(third(model.ProofPassed), by(1, 3)), ""},
		{"one without a pull request", steps(func(s *scenario) { s.offBoard(8) }, by(1, 8)), ""},
		{"one that fails", steps(third(model.ProofFailed), by(3)), ""},
		{"one that ran no tests", steps(third(model.ProofNoTests), by(3)), ""},
		{"one that is held", steps(third(model.ProofPassed, func(r *model.ProofResult) { r.Tests.Runner = newRunner }), by(3)), ""},
		{"a weakened test", steps(third(model.ProofPassed, weakened), by(3)), "9 on [102]"},
		{"a push that is not proven", steps(pushesTo(100), by(1)), ""},
		{"a closed pull request", steps(func(s *scenario) { s.end(100, model.Closed) }, drains, by(1)), ""},
		{"a dropped one", steps(doing(wake.Drop{Pull: ref(100)}), by(1)), ""},
	})
}

func TestAStackIsFiveDeepAndThenWaitsForALanding(t *testing.T) {
	s := aboard(1)(t)
	for number := 2; number <= 5; number++ {
		s.blocked(number, number-1)
		s.board("bo")
	}
	s.blocked(6, 5)
	standsOn(s, "")
	contains(t, whyIn(s.preview(wake.Why{Item: ref(6)})).Item.Reason, "waits for a landing")
	s.do(land(100))
	lands(s, "100")
	standsOn(s, "6 on [104]")
}

func TestAWaveStartsOnProvenTasksUnlessItsGateWantsThemMerged(t *testing.T) {
	for merged, want := range map[bool]string{false: "206 on [100 101]", true: ""} {
		s, chain := aboard(0)(t), chainOf("one: a b", "two: c")
		chain.Waves[1].Gate.Landed = merged
		s.startChain(chain)
		s.board("bo")
		s.board("bo")
		if standsOn(s, want); merged {
			s.do(landAll)
			lands(s, "100 101")
			standsOn(s, "206 on []")
		}
	}
}

func TestWhatStandsOnAClosedPullRequestWaits(t *testing.T) {
	for name, closes := range map[string]step{
		"dropped":          doing(wake.Drop{Pull: ref(100)}),
		"closed on GitHub": func(s *scenario) { s.end(100, model.Closed) },
	} {
		setUp := func(t testing.TB) *scenario {
			s := stacked(t)
			steps(closes, drains, doing(landAll))(s)
			s.wantParked(1, true)
			s.wantQueue("bo", "")
			contains(t, s.assessment(101).Why, "closed unmerged")
			s.wantRefusal(land(101), fault.Failed, "gh wake retry")
			lands(s, "")
			return s
		}
		t.Run(name, func(t *testing.T) {
			play(t, setUp, func(s *scenario, want string) { steps(drains, doing(landAll))(s); lands(s, want) }, []story[string]{
				{"for good", after(day), ""},
				{"for the issue's next one", steps(doing(wake.Retry{Item: ref(1)}), func(s *scenario) { s.board("bo") }), "102 101"},
				{"unless it is retried", doing(wake.Retry{Item: ref(101)}), "101"},
			})
		})
	}
}

func TestOurRebaseCausesNoTurnAndResetsNoLimit(t *testing.T) {
	for name, moves := range map[string]step{
		"a merge": func(s *scenario) { s.mergeByHand(100) },
		"a push":  steps(reviewBy("cy", model.Approve), pushesTo(100), after(hour), reviewBy("cy", model.Approve)),
	} {
		t.Run(name, func(t *testing.T) {
			s := stacked(t)
			steps(writesOn(101, coworker, "Rename it."), func(s *scenario) { s.board("bo") })(s)
			s.config.Reviews = model.ReviewsCrossFamily
			s.wantQueue("cy", "review 100, review 101")
			s.start("cy")
			reviewBy("cy", model.Approve)(s)
			s.finish("cy", wake.Finish{})
			s.comment(101, writer, markdown.Tag("cy", model.Approve)).Head = s.openPull(101).Commit
			head, counts := s.openPull(101).Commit, s.work(101).Counts
			steps(after(0), moves, drains, after(hour), drains)(s)
			equal(t, "its head", s.openPull(101).Commit, head+"'")
			equal(t, "its state", s.assessment(101).State, model.PullProven)
			equal(t, "what it has used up", fmt.Sprint(s.work(101).Counts), fmt.Sprint(counts))
			s.wantQueue("cy", "")
			s.wantQueue("bo", "")
		})
	}
}

func TestAJobIsLeasedToOneMachine(t *testing.T) {
	ends := func(failure string, times int) step {
		return func(s *scenario) {
			for range times {
				s.do(wake.JobDone{Job: *s.takeJob("laptop"), Failure: failure})
			}
		}
	}
	play(t, func(t testing.TB) *scenario {
		s := aboard(1)(t)
		s.moveBase("base2", "other")
		equal(t, "the job", s.takeJob("laptop").Kind, model.JobTrain)
		return s
	}, func(s *scenario, want string) {
		var may []string
		for _, by := range []wake.TakeJob{{Machine: "laptop"}, {Machine: "other"}, {Machine: "person", Present: true}} {
			if wake.ReportOf[*model.Job](s.preview(by)) != nil {
				may = append(may, by.Machine)
			}
		}
		equal(s.t, "who may take it", fmt.Sprint(may), want)
	}, []story[string]{
		{"while it runs", after(hour), "[laptop person]"},
		{"its machine has died", after(2 * hour), "[laptop other person]"},
		{"it was cut short", ends("", 5), "[laptop other person]"},
		{"it has failed", ends("no disk", 2), "[laptop other person]"},
		{"three times", ends("no disk", 3), "[]"},
		{"an hour after that", steps(ends("no disk", 3), after(hour)), "[laptop other person]"},
		{"it is done", drains, "[]"},
		{"under a stop", doing(wake.Stop{}), "[]"},
	})
}

func TestAHostedTeamCallsAWorkerForItsTrain(t *testing.T) {
	s := hosted(0, model.Agent{Name: "cloud", Login: adaBot, Route: &model.HostedRoute{Adapter: model.HostedWorkflow, Workflow: "w.yml"}})(t)
	s.config.Verify = goTest.Verify
	s.pull(100, adaBot)
	equal(t, "the first jobs", s.drain(model.JobProof), "proof")
	night := func() int {
		for s.summonses = nil; s.now.Hour() != 23; s.wait(20 * minute) {
			s.tick()
		}
		s.wait(20 * hour)
		return len(s.summonses)
	}
	equal(t, "calls while no worker comes", night(), 2)
	equal(t, "its jobs", s.drain(), "train")
	equal(t, "calls for an idle train", night(), 0)
	s.moveBase("base2", "other")
	equal(t, "calls once the base has moved", night(), 2)
}

func TestAnIdleTrainNeedsNoReadAndNoCommit(t *testing.T) {
	s := stacked(t)
	s.drain()
	for range 3 {
		s.merges.reads = 0
		s.wait(hour)
		plan := s.do(wake.Tick{}, wake.TakeJob{Machine: "laptop"})
		equal(t, "a commit, writes, reads of the base, and a job",
			fmt.Sprint(plan.Changed, len(plan.Effects), s.merges.reads, wake.ReportOf[*model.Job](plan)), "false 0 0 <nil>")
	}
}
