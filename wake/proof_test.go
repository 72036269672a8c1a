package wake_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/evidence"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

var (
	goTest    = model.Commands{Verify: []string{"go test ./..."}}
	aFailure  = &model.Failure{Command: "go test ./...", How: "failed with exit status 1", Output: "--- FAIL: TestIt in /home/alice/app/a.go"}
	newRunner = []model.Content{{Path: "Makefile", Blob: "b1", Runner: true}}
)

func withVerify(items int, agents ...model.Agent) func(testing.TB) *scenario {
	return func(t testing.TB) *scenario {
		s := withItems(items, agents...)(t)
		s.config.Verify, s.base.Commit = goTest.Verify, "base1"
		return s
	}
}

// proofOf returns the proof of an honest change, with an outcome.
func proofOf(head string, outcome model.ProofOutcome, changes ...func(*model.ProofResult)) *model.ProofResult {
	run := model.Run{Tree: "tree of " + head, Commands: goTest.Sum()}
	result := &model.ProofResult{Proof: model.Proof{Outcome: outcome, Head: head, Base: "base1", Run: run}}
	switch outcome {
	case model.ProofPassed:
		result.Passes, result.Tests = []model.Run{run}, model.TestsOfPull{Code: true, New: model.ChecksFailed}
	case model.ProofRedBase:
		result.Run.Failure, result.BaseRun = aFailure, &model.Run{Tree: "tree of base1", Commands: goTest.Sum(), Failure: aFailure}
	case model.ProofFailed, model.ProofSetup, model.ProofConflict:
		result.Run.Failure = aFailure
	}
	for _, change := range changes {
		change(result)
	}
	return result
}

// handIn has an agent's next turn push a head with its proof.
func (s *scenario) handIn(name model.Name, proof *model.ProofResult) {
	s.t.Helper()
	turn, work := s.start(name), submission(true)
	work.Branch, work.Head = turn.Branch, proof.Head
	s.wait(minute)
	for _, pull := range s.pulls {
		if pull.Head == turn.Branch {
			pull.Commit = proof.Head
			s.pushes = append(s.pushes, model.Push{Actor: writer, Branch: pull.Head, Commit: pull.Commit, At: s.second()})
		}
	}
	s.finish(name, wake.Finish{Committed: true, Submission: work, Proof: proof})
	s.wait(minute)
}

func (s *scenario) assessment(number int) model.Assessment {
	s.t.Helper()
	found, _ := list.Find(wake.ReportOf[*explain.TrainReport](s.preview(wake.Train{})).Pulls, func(a model.Assessment) bool { return a.Pull == ref(number) })
	return found
}

func (s *scenario) takeProof(machine string) *model.Job {
	s.t.Helper()
	return wake.ReportOf[*model.Job](s.do(wake.TakeJob{Machine: machine, Kinds: []model.JobKind{model.JobProof}}))
}

func (s *scenario) proved(job *model.Job, proof *model.ProofResult) {
	s.t.Helper()
	s.do(wake.JobDone{Job: *job, Result: &model.JobResult{Proof: proof}})
}

func (s *scenario) advisesMerge(number int) bool {
	s.t.Helper()
	return slices.ContainsFunc(statusIn(s.preview(wake.Status{Pulls: true})).Waiting, func(w model.Wait) bool {
		lands := w.Cure == fmt.Sprint("gh wake land ", number) && !strings.Contains(w.Why, "unproven")
		return w.Item == ref(number) && (lands || strings.Contains(w.Cure, "merge"))
	})
}

func TestStateRiskAndNotesOfAProof(t *testing.T) {
	passed := func(change func(*model.ProofResult)) step {
		return func(s *scenario) { s.handIn("bo", proofOf("head1", model.ProofPassed, change)) }
	}
	ended := func(outcome model.ProofOutcome) step {
		return func(s *scenario) { s.handIn("bo", proofOf("head1", outcome)) }
	}
	play(t, withVerify(1, bo), func(s *scenario, want string) {
		a := s.assessment(100)
		equal(s.t, "it", fmt.Sprint(a.State, " ", a.Notes, " ", a.Risks), want)
		equal(s.t, "a merge is advised", s.advisesMerge(100), a.State == model.PullProven)
	}, []story[string]{
		{"honest", ended(model.ProofPassed), "proven [tests-fail-without-change] []"},
		{"docs alone", passed(func(r *model.ProofResult) { r.Tests = model.TestsOfPull{} }), "proven [] []"},
		{"no test", passed(func(r *model.ProofResult) { r.Tests.New = "" }), "proven [no-tests] [no test fails without its code]"},
		{"an idle test", passed(func(r *model.ProofResult) { r.Tests.New = model.ChecksPassed }), "proven [tests-pass-without-change] [no test fails without its code]"},
		{"a weakened test", passed(func(r *model.ProofResult) { r.Tests.BreaksOld = aFailure }), "proven [tests-fail-without-change changes-existing-tests] [it changes what existing tests expect]"},
		{"flaky", passed(func(r *model.ProofResult) { r.Run.Flaky = true }), "proven [flaky tests-fail-without-change] [its tests were flaky]"},
		{"dependencies", passed(func(r *model.ProofResult) { r.Tests.Dependencies = true }), "proven [tests-fail-without-change] [it changes dependencies]"},
		{"400 lines", passed(func(r *model.ProofResult) { r.Size = model.Size{Added: 300, Removed: 100} }), "proven [tests-fail-without-change] []"},
		{"401 lines", passed(func(r *model.ProofResult) { r.Size = model.Size{Added: 300, Removed: 101} }), "proven [tests-fail-without-change] [it has over 400 lines]"},
		{"another runner", passed(func(r *model.ProofResult) { r.Tests.Runner = newRunner }), "held [tests-fail-without-change] [it changes how tests are run]"},
		{"no submit", func(s *scenario) {
			s.turn("bo", wake.Finish{Submission: submission(false), Proof: proofOf("head1", model.ProofPassed)})
		}, "proven [tests-fail-without-change] [its agent ended without submit]"},
		{"it fails", ended(model.ProofFailed), "failing [] []"},
		{"it conflicts", ended(model.ProofConflict), "colliding [] []"},
		{"no tests ran", ended(model.ProofNoTests), "unproven [no-tests] []"},
		{"a red base", ended(model.ProofRedBase), "unproven [] []"},
		{"a broken machine", ended(model.ProofSetup), "unproven [] []"},
		{"the proof is of another commit", func(s *scenario) {
			s.turn("bo", wake.Finish{Submission: submission(true), Proof: proofOf("head0", model.ProofPassed)})
		}, "unproven [] [nothing shows that a test fails without it]"},
		{"somebody has pushed since", func(s *scenario) { ended(model.ProofPassed)(s); s.push(s.pulls[0], coworker) }, "unproven [] [nothing shows that a test fails without it]"},
		{"the commands have changed", func(s *scenario) { ended(model.ProofPassed)(s); s.config.Verify = []string{"make"} }, "unproven [] [nothing shows that a test fails without it]"},
	})
}

func TestWithoutVerifyTheChecksAreTheProof(t *testing.T) {
	for checks, want := range map[model.Checks]model.PullState{
		model.ChecksPassed: model.PullProven, model.ChecksFailed: model.PullFailing, model.ChecksNone: model.PullUnproven,
		model.ChecksSkipped: model.PullUnproven, model.ChecksHeld: model.PullUnproven, model.ChecksMissing: model.PullUnproven,
		model.ChecksPending: model.PullUnproven, model.ChecksUnreadable: model.PullUnproven,
	} {
		s := withItems(1, bo)(t)
		s.turn("bo", submitted)
		s.pulls[0].Checks = checks
		equal(t, "with checks that are "+string(checks), s.assessment(100).State, want)
		equal(t, "a merge is advised", s.advisesMerge(100), want == model.PullProven)
		equal(t, "a machine's job", s.takeProof("laptop"), nil)
	}
}

func TestWhatKeepsAProvenPullRequestFromBeingAdvised(t *testing.T) {
	pull := func(s *scenario) *model.Pull { return s.pulls[0] }
	mended := func(s *scenario) {
		s.review(pull(s), coworker, model.RequestChanges)
		s.wait(minute)
		s.handIn("bo", proofOf("head2", model.ProofPassed))
	}
	play(t, func(t testing.TB) *scenario {
		s := withVerify(1, bo)(t)
		s.handIn("bo", proofOf("head1", model.ProofPassed))
		return s
	}, func(s *scenario, want string) {
		equal(s.t, "the obstacle", s.assessment(100).Obstacle, want)
		equal(s.t, "a merge is advised", s.advisesMerge(100), want == "")
	}, []story[string]{
		{"nothing", nothing, ""},
		{"a request for changes outlasts a push", mended, "@carol asked for changes, and has not approved it since"},
		{"and another's approval", func(s *scenario) { mended(s); s.review(pull(s), writer, model.Approve) }, "@carol asked for changes, and has not approved it since"},
		{"but not its author's", func(s *scenario) { mended(s); s.review(pull(s), coworker, model.Approve) }, ""},
		{"a bot's stands too", func(s *scenario) { s.review(pull(s), "rabbit[bot]", model.RequestChanges) }, "@rabbit[bot] asked for changes, and has not approved it since"},
		{"a stranger's does not", func(s *scenario) { s.review(pull(s), stranger, model.RequestChanges) }, ""},
		{"a required review", func(s *scenario) { pull(s).Decision = model.ReviewRequired }, "the rules of main require 1 approval"},
		{"one that GitHub's decision omits", func(s *scenario) { pull(s).Approvals = 2; s.review(pull(s), coworker, model.Approve) }, "the rules of main require 2 approvals"},
		{"a required check", func(s *scenario) { pull(s).Checks, pull(s).Missing = model.ChecksMissing, []string{"ci"} }, "a required check has not run: ci"},
		{"a running check", func(s *scenario) { pull(s).Checks = model.ChecksPending }, "its checks are pending"},
	})
}

func TestWorkThatStillFailsIsADraftAndParked(t *testing.T) {
	s := withVerify(1, bo)(t)
	s.handIn("bo", proofOf("head1", model.ProofFailed))
	equal(t, "a draft", s.pulls[0].Draft, true)
	s.wantParked(1, true)
	s.wantWakes("")
	equal(t, "what is stored of the output", s.work(1).Evidence.Proof.Run.Failure.Output, "--- FAIL: TestIt in <path>")

	s.comment(1, coworker, "Try the other way.")
	s.wait(minute)
	equal(t, "its brief", materialIn(s.preview(wake.PreviewBrief{Agent: "bo"})).Evidence.Evidence.Proof.Run.Failure.How, aFailure.How)
	s.handIn("bo", proofOf("head2", model.ProofFailed))
	s.wantParked(100, true)

	s.do(wake.Retry{Item: ref(100)})
	s.handIn("bo", proofOf("head3", model.ProofPassed))
	equal(t, "a draft", s.pulls[0].Draft, false)
	equal(t, "the log", s.outcomes(model.EventProof), "failed, failed, passed")
}

func TestAHeldChangeNeedsAWritersAllow(t *testing.T) {
	s := withVerify(1, bo)(t)
	held := func(blob string) func(*model.ProofResult) {
		return func(r *model.ProofResult) {
			r.Tests.Runner = []model.Content{{Path: "Makefile", Blob: blob, Runner: true}}
		}
	}
	s.handIn("bo", proofOf("head1", model.ProofPassed, held("b1")))
	s.wantRefusal(wake.Allow{Item: ref(100), As: "bo"}, fault.Denied, "agent")
	s.do(wake.Allow{Item: ref(1)})
	equal(t, "once allowed", lastSent[model.EvidenceNote](s).State, model.PullProven)
	s.wantRefusal(wake.Allow{Item: ref(100)}, fault.Failed, "no protected or held change")

	s.comment(100, coworker, "Rename it.")
	s.wait(minute)
	s.comment(100, coworker, "/wake allow")
	s.wait(minute)
	s.handIn("bo", proofOf("head2", model.ProofPassed, held("b2")))
	equal(t, "with other contents", s.assessment(100).State, model.PullHeld)
}

func TestAPullRequestThatNoTurnHasProvenIsAMachinesJob(t *testing.T) {
	s := withVerify(0, ada)(t)
	pull := s.deliver("ada", adaBot)
	equal(t, "what it shows", lastSent[model.EvidenceNote](s).Pending, true)
	equal(t, "announced before its proof", len(s.notices), 0)
	equal(t, "for a machine that cannot confine", wake.ReportOf[*model.Job](s.do(wake.TakeJob{Machine: "laptop", Only: []model.Name{}})), nil)
	equal(t, "for a machine other than its agent's", s.takeProof("other"), nil)

	job := s.takeProof("laptop")
	s.wait(hour)
	equal(t, "while it is leased", s.takeProof("other"), nil)
	s.wait(hour)
	equal(t, "once the lease is over", s.takeProof("other").Of, job.Of)

	s.proved(job, proofOf(job.Head, model.ProofFailed))
	equal(t, "when it is known", s.takeProof("laptop"), nil)
	s.wantQueue("ada", "fix 100")

	s.push(pull, adaBot)
	job = s.takeProof("laptop")
	s.push(pull, adaBot)
	s.proved(job, proofOf(job.Head, model.ProofPassed))
	equal(t, "after a push during the proof", s.assessment(100).State, model.PullUnproven)
	equal(t, "the pass is kept", len(s.state.Proofs.Passes), 1)

	s.do(wake.Stop{})
	equal(t, "under a stop", s.takeProof("laptop"), nil)
	s.do(wake.Resume{})
	job = s.takeProof("laptop")
	s.proved(job, proofOf(job.Head, model.ProofPassed))
	equal(t, "announced", len(s.notices), 1)
	equal(t, "an idle tick writes", s.tick().Changed, false)
}

func TestAHostedTeamCallsAWorkerForItsProofs(t *testing.T) {
	s := hosted(0, model.Agent{Name: "cloud", Login: adaBot, Route: &model.HostedRoute{Adapter: model.HostedWorkflow, Workflow: "w.yml"}})(t)
	s.config.Verify = goTest.Verify
	s.pull(100, adaBot)
	for range 20 {
		s.tick()
		s.wait(5 * minute)
	}
	equal(t, "the calls", len(s.summonses), 2)
	equal(t, "its job", s.takeProof("run-1").Pull, ref(100))
}

func TestARedBaseCostsOneRepair(t *testing.T) {
	s := withVerify(3, bo)(t)
	s.config.Limits.OpenPRs = 2
	s.start("bo")
	s.finish("bo", wake.Finish{Submission: submission(true), Proof: proofOf("head1", model.ProofRedBase)})
	s.wantQueue("bo", "repair 50, backlog 2, backlog 3")
	s.wantWaits("red base 50")
	equal(t, "before there is a repair", s.takeProof("laptop"), nil)
	equal(t, "the repair's text is trusted", materialIn(s.preview(wake.PreviewBrief{Agent: "bo"})).Withheld, false)

	s.config.Limits.OpenPRs = 1
	s.handIn("bo", proofOf("mend1", model.ProofPassed))
	s.wantWakes("")
	repair := model.Repair{Pull: ref(101), Head: "mend1"}
	equal(t, "what others stand on", evidence.OrderFor(s.config, s.state, ref(100)).Repair, repair)
	equal(t, "the repair's own order", evidence.OrderFor(s.config, s.state, ref(101)).IsRepair, true)
	job := s.takeProof("laptop")
	s.proved(job, proofOf("head1", model.ProofPassed, func(r *model.ProofResult) { r.Repair = repair }))
	equal(t, "merges that are advised", fmt.Sprint(s.advisesMerge(100), s.advisesMerge(101)), "false true")

	for ending, want := range map[model.ItemState]model.PullState{model.Merged: model.PullProven, model.Closed: model.PullUnproven} {
		s.end(101, ending)
		equal(t, "once the repair is "+string(ending), s.assessment(100).State, want)
	}
	equal(t, "told", s.outcomes(model.EventBase), "red")
}

func TestABaseThatAPersonMendsNeedsNoRepair(t *testing.T) {
	s := withVerify(1, bo)(t)
	s.handIn("bo", proofOf("head1", model.ProofRedBase))
	s.base.Commit = "base2"
	s.wantWakes("")
	job := s.takeProof("laptop")
	s.proved(job, proofOf("head1", model.ProofPassed, func(r *model.ProofResult) { r.Base, r.BaseRun = "base2", &model.Run{} }))
	s.wantWakes("")
	equal(t, "its issue", s.items[ref(50)].State, model.Closed)
	s.wantWaits("")
}

func TestAFailedCheckThatIsNotTheChangesCostsOneTurnInAll(t *testing.T) {
	failing := func(says string, onBase model.Checks) step {
		return func(s *scenario) {
			s.base = model.BranchHealth{Commit: "base1", Checks: []model.CheckResult{{Name: "deploy", State: onBase}}}
			for _, pull := range s.pulls {
				pull.Checks, pull.Failing = model.ChecksFailed, []model.Check{{Name: "deploy", Says: says}}
			}
		}
	}
	play(t, func(t testing.TB) *scenario {
		s := withItems(3, bo)(t)
		for i := range 3 {
			s.handIn("bo", &model.ProofResult{Proof: model.Proof{Head: fmt.Sprint("head", i)}})
		}
		return s
	}, func(s *scenario, want string) {
		var turns []model.Entry
		for ; len(turns) < 10 && len(queueIn(s.preview(wake.Queue{Agent: "bo"})).Entries) > 0; s.wait(hour) {
			if turn := s.start("bo"); turn.Entry.Kind == model.KindRepair {
				turns = append(turns, turn.Entry)
				s.finish("bo", wake.Finish{Submission: &model.Submission{Declared: true, Branch: turn.Branch, Head: "mend"}})
				s.base = model.BranchHealth{Commit: "base2", Checks: []model.CheckResult{{Name: "deploy", State: model.ChecksPassed}}}
			} else {
				turns = append(turns, turn.Entry)
				s.finish("bo", wake.Finish{})
			}
		}
		equal(s.t, "the turns", describe(turns), want)
		s.wantParked(100, false)
		equal(s.t, "a merge is advised", s.advisesMerge(100), false)
	}, []story[string]{
		{"it fails on the base", func(s *scenario) { failing("Build failed", model.ChecksFailed)(s); s.tick() }, "repair 50"},
		{"it is over its quota", failing("Deployment rate limited — retry in 24 hours.", model.ChecksPassed), ""},
		{"over its quota on the base too", func(s *scenario) { failing("Quota exceeded", model.ChecksFailed)(s); s.tick() }, ""},
		{"no turn finds anything to change", failing("The project is paused", model.ChecksPassed), "fix 100"},
		{"each has a failure of its own", failing("", model.ChecksPassed), "fix 100, fix 101, fix 102"},
	})
}

func TestAFixIsGivenItsFailedChecksLog(t *testing.T) {
	s := withItems(1, bo)(t)
	s.turn("bo", submitted)
	s.pulls[0].Checks, s.pulls[0].Failing = model.ChecksFailed, []model.Check{{Name: "test"}, {Name: "deploy", Says: "over quota"}}
	s.words.checks = []model.CheckResult{{Name: "test", State: model.ChecksFailed, Log: "--- FAIL"}, {Name: "deploy", State: model.ChecksFailed}}
	failing := materialIn(s.preview(wake.PreviewBrief{Agent: "bo"})).Failing
	equal(t, "its logs", fmt.Sprint(len(failing), failing[0].Log), "1--- FAIL")
}

func TestAPullRequestThatIsMergedAtOnceIsStillDelivered(t *testing.T) {
	s := withItems(1, ada)(t)
	s.start("ada")
	s.wait(minute)
	s.pull(100, adaBot, 1)
	s.end(100, model.Merged)
	s.end(1, model.Closed)
	s.finish("ada", wake.Finish{Committed: true})
	equal(t, "the claim's end", lastEvent(s, model.EventClaimEnded).Delivered(), true)
}
