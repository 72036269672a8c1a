package wake_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/chain"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

// chainOf reads waves that are written as "plan: a b".
func chainOf(waves ...string) model.Chain {
	chain := model.Chain{Node: model.Node{Name: "ship"}}
	for _, line := range waves {
		name, tasks, _ := strings.Cut(line, ": ")
		wave := model.Wave{Node: model.Node{Name: name}}
		for task := range strings.FieldsSeq(tasks) {
			wave.Tasks = append(wave.Tasks, model.Task{Node: model.Node{Name: task}})
		}
		chain.Waves = append(chain.Waves, wave)
	}
	return chain
}

func (s *scenario) startChain(chain model.Chain) {
	s.t.Helper()
	chain, problems := chain.Resolve(home)
	equal(s.t, "problems", fmt.Sprint(problems), "[]")
	s.do(wake.StartChain{Chain: &chain})
}

// twoWaves starts the chain 201: wave one (202) has a (203) and b (204), and wave two (205) has c (206).
func twoWaves(change func(*model.Chain)) func(testing.TB) *scenario {
	return func(t testing.TB) *scenario {
		s, chain := team(t, ada, bo), chainOf("one: a b", "two: c")
		s.offBoard(50)
		s.pull(51, coworker)
		change(&chain)
		s.startChain(chain)
		return s
	}
}

var plainWaves = twoWaves(func(*model.Chain) {})

func (s *scenario) chain() model.Chain { return s.state.Chains[0] }

func (s *scenario) steer(verb chain.ChainVerb, words ...string) wake.Plan {
	s.t.Helper()
	return s.do(wake.SteerChain{Verb: verb, Words: words})
}

// stands checks a chain, written as "RUNNING: RUNNING(COMPLETE RUNNING) GATED(PENDING)".
func stands(s *scenario, want string) {
	s.t.Helper()
	s.steer(chain.ChainEvaluate)
	got := string(s.chain().Stage) + ":"
	for _, wave := range s.chain().Waves {
		var tasks []string
		for _, task := range wave.Tasks {
			tasks = append(tasks, task.Word())
		}
		got += fmt.Sprintf(" %s(%s)", wave.Stage, strings.Join(tasks, " "))
	}
	equal(s.t, "the chain", got, want)
}

func (s *scenario) closeAll(numbers ...int) {
	for _, number := range numbers {
		s.end(number, model.Closed)
	}
}

func (s *scenario) drop(number int) {
	s.closeAll(number)
	s.items[ref(number)].NotPlanned = true
}

// goStale lets an agent take the next task and fall silent in its turn, until it is stopped.
func (s *scenario) goStale(name model.Name) {
	s.t.Helper()
	s.config.Limits.Turn = day
	s.start(name)
	s.wait(s.config.Windows.Stale + minute)
	s.steer(chain.ChainReap)
	contains(s.t, s.state.Agents[name].Pulse.Stop, "stale")
	s.finish(name, wake.Finish{Outcome: model.TurnFailed, Ran: true, Stopped: true})
	s.wait(hour)
}

func TestAChainsStages(t *testing.T) {
	play(t, plainWaves, stands, []story[string]{
		{"at the start", nothing, "RUNNING: PENDING(PENDING PENDING) GATED(PENDING)"},
		{"a turn", func(s *scenario) { s.start("ada") }, "RUNNING: RUNNING(RUNNING PENDING) GATED(PENDING)"},
		{"one task closed", func(s *scenario) { s.closeAll(203) }, "RUNNING: RUNNING(COMPLETE PENDING) GATED(PENDING)"},
		{"a wave closed", func(s *scenario) { s.closeAll(203, 204) }, "RUNNING: COMPLETE(COMPLETE COMPLETE) PENDING(PENDING)"},
		{"all closed", func(s *scenario) { s.closeAll(203, 204, 206) }, "COMPLETE: COMPLETE(COMPLETE COMPLETE) COMPLETE(COMPLETE)"},
		{"closed in a turn that goes on", func(s *scenario) { s.start("ada"); s.closeAll(203, 204) }, "RUNNING: RUNNING(RUNNING COMPLETE) GATED(PENDING)"},
		{"an open pull request", func(s *scenario) { s.pullFor(203) }, "RUNNING: RUNNING(RUNNING PENDING) GATED(PENDING)"},
		{"a merge that closes no issue", func(s *scenario) { s.pullFor(203); s.end(100, model.Merged) }, "RUNNING: RUNNING(COMPLETE PENDING) GATED(PENDING)"},
		{"not planned", func(s *scenario) { s.closeAll(203); s.drop(204) }, "RUNNING: COMPLETE(COMPLETE SKIPPED) PENDING(PENDING)"},
		{"deleted", func(s *scenario) { s.closeAll(203); delete(s.items, ref(204)) }, "RUNNING: COMPLETE(COMPLETE SKIPPED) PENDING(PENDING)"},
		{"reopened, which shuts no gate", func(s *scenario) {
			s.closeAll(203, 204)
			s.steer(chain.ChainEvaluate)
			s.wait(minute)
			s.change(203, writer, model.Reopened, "")
		}, "RUNNING: RUNNING(PENDING COMPLETE) PENDING(PENDING)"},
		{"a read that lags", func(s *scenario) { s.closeAll(203); s.steer(chain.ChainEvaluate); s.items[ref(203)].State = model.Open }, "RUNNING: RUNNING(COMPLETE PENDING) GATED(PENDING)"},
		{"a task added by hand", func(s *scenario) { s.closeAll(203, 204); s.under(202, 7) }, "RUNNING: RUNNING(COMPLETE COMPLETE PENDING) GATED(PENDING)"},
		{"a wave added by hand", func(s *scenario) { s.under(201, 7); s.under(7, 8) }, "RUNNING: PENDING(PENDING PENDING) GATED(PENDING) GATED(PENDING)"},
		{"issues that cannot be read", func(s *scenario) { s.closeAll(203, 204); s.down = itemSource }, "RUNNING: PENDING(PENDING PENDING) GATED(PENDING)"},
		{"not started by the deadline", func(s *scenario) { s.wait(31 * minute) }, "RUNNING: PENDING(waiting waiting) GATED(PENDING)"},
		{"a failed turn", func(s *scenario) { s.turn("ada", wake.Finish{Outcome: model.TurnFailed, Ran: true}) }, "RUNNING: RUNNING(RETRY PENDING) GATED(PENDING)"},
		{"a usage limit", func(s *scenario) { s.turn("ada", wake.Finish{Outcome: model.Limited, Ran: true}) }, "RUNNING: RUNNING(RUNNING PENDING) GATED(PENDING)"},
		{"reaped in a turn", func(s *scenario) { s.start("ada"); s.steer(chain.ChainReap, "a") }, "RUNNING: RUNNING(STALE PENDING) GATED(PENDING)"},
		{"forced", func(s *scenario) { s.steer(chain.ChainDispatch, "two") }, "RUNNING: PENDING(PENDING PENDING) PENDING(PENDING)"},
		{"paused", func(s *scenario) { s.steer(chain.ChainPause); s.wait(hour) }, "PAUSED: PENDING(PENDING PENDING) GATED(PENDING)"},
		{"aborted", func(s *scenario) { s.start("ada"); s.steer(chain.ChainAbort, "ship"); s.closeAll(204) }, "ABORTED: ABORTED(ABORTED PENDING) GATED(PENDING)"},
		{"its issue closed as not planned", func(s *scenario) { s.drop(201) }, "ABORTED: PENDING(PENDING PENDING) GATED(PENDING)"},
		{"its issue closed as completed", func(s *scenario) { s.closeAll(201) }, "PAUSED: PENDING(PENDING PENDING) GATED(PENDING)"},
		{"and reopened", func(s *scenario) { s.closeAll(201); s.tick(); s.change(201, writer, model.Reopened, "") }, "RUNNING: PENDING(PENDING PENDING) GATED(PENDING)"},
		{"a wave closed as not planned", func(s *scenario) { s.start("ada"); s.drop(202) }, "RUNNING: COMPLETE(SKIPPED SKIPPED) PENDING(PENDING)"},
		{"and reopened", func(s *scenario) { s.drop(202); s.tick(); s.change(202, writer, model.Reopened, "") }, "RUNNING: PENDING(PENDING PENDING) PENDING(PENDING)"},
	})
}

// pullFor lets Ada turn the next task into pull request 100.
func (s *scenario) pullFor(number int) {
	turn := s.start("ada")
	s.wait(minute)
	s.pull(100, adaBot, number).Head = turn.Branch
	s.finish("ada", wake.Finish{Committed: true})
}

func TestWhoIsWokenForAChain(t *testing.T) {
	play(t, plainWaves, wakes, []story[string]{
		{"a wave runs in parallel", nothing, "ada task 203, bo task 204"},
		{"its end opens the next in the same tick", func(s *scenario) { s.closeAll(203, 204) }, "ada task 206"},
		{"a gated task on the board is no backlog", func(s *scenario) {
			s.closeAll(203)
			s.cards = append(s.cards, &model.Card{ID: "c", Type: model.CardIssue, Item: ref(206), Open: true, Status: todo})
		}, "ada task 204"},
		{"nor does assigning it open its gate", func(s *scenario) { s.closeAll(203); s.change(206, coworker, model.Assigned, "ada-bot") }, "ada task 204"},
		{"tasks come before the backlog", func(s *scenario) { s.closeAll(203); s.issue(1) }, "ada task 204, bo backlog 1"},
		{"paused", func(s *scenario) { s.steer(chain.ChainPause) }, ""},
		{"its issue closed", func(s *scenario) { s.closeAll(201) }, ""},
		{"resumed", func(s *scenario) { s.steer(chain.ChainPause); s.steer(chain.ChainResume) }, "ada task 203, bo task 204"},
		{"aborted", func(s *scenario) { s.steer(chain.ChainAbort, "ship") }, ""},
		{"a reopened task still has its agent's assignment", func(s *scenario) {
			s.start("bo")
			s.closeAll(203, 204, 206)
			s.under(205, 7).Author = stranger // which keeps the chain from ending
			s.finish("bo", wake.Finish{Ran: true})
			s.wait(minute)
			s.change(203, coworker, model.Reopened, "")
		}, "ada task 203"},
		{"a stranger's issue under a wave", func(s *scenario) { s.closeAll(203, 204); s.under(202, 7).Author = stranger }, ""},
	})
	for want, change := range map[string]func(*model.Chain){
		"ada task 204, bo task 203": func(c *model.Chain) { c.Waves[0].Tasks[0].Agent = "bo" },
		"bo task 203":               func(c *model.Chain) { c.Waves[0].Tasks[0].Family, c.Waves[0].Tasks[1].Family = "Codex", "gemini" },
		"ada task 204":              func(c *model.Chain) { c.Waves[0].Tasks[0].Gate.After = []string{"b"} },
	} {
		twoWaves(change)(t).wantWakes(want)
	}
}

func TestAGateSaysWhatItWaitsForAndOpens(t *testing.T) {
	noon := time.Date(2030, 1, 7, 12, 0, 0, 0, time.UTC)
	for _, row := range []struct {
		gate      model.Gate
		why       string
		almost    step
		fulfilled step
	}{
		{model.Gate{Closed: []model.Ref{ref(50)}}, "acme/app#50 to be closed", nothing, func(s *scenario) { s.closeAll(50) }},
		{model.Gate{Merged: []model.Ref{ref(51)}}, "closed instead", func(s *scenario) {
			s.closeAll(51)
			s.steer(chain.ChainEvaluate)
			equal(s.t, "cure", statusIn(s.preview(wake.Status{})).Waiting[0].Cure, "gh wake chain dispatch ship/one")
		}, func(s *scenario) { s.end(51, model.Merged) }},
		{model.Gate{Closed: []model.Ref{ref(50)}}, "cannot be read", func(s *scenario) { delete(s.items, ref(50)) }, func(s *scenario) { s.offBoard(50).State = model.Closed }},
		{model.Gate{Released: []string{"v2"}}, "the release v2", func(s *scenario) { s.tags = []string{"v2.1"} }, func(s *scenario) { s.tags = []string{"V2"} }},
		{model.Gate{Time: noon}, "waits until", func(s *scenario) { s.now = noon.Add(-time.Second) }, func(s *scenario) { s.now = noon }},
		{model.Gate{Approval: true}, "approval", func(s *scenario) { s.comment(202, stranger, "/wake chain approve") }, func(s *scenario) { s.comment(202, coworker, "/wake chain approve") }},
	} {
		t.Run(row.why, func(t *testing.T) {
			s := twoWaves(func(c *model.Chain) { c.Waves[0].Gate = row.gate })(t)
			row.almost(s)
			s.wantWakes("")
			contains(t, s.chain().Headline(), "wave one ")
			contains(t, chainsIn(s.preview(wake.Chains{})).Chains[0].Headline(), row.why)
			row.fulfilled(s)
			s.wantWakes("ada task 203, bo task 204")
		})
	}
}

func TestAnApprovalIsAskedForOnceAndOnlyWhenItIsAllThatIsMissing(t *testing.T) {
	s := twoWaves(func(c *model.Chain) { c.Waves[1].Gate.Approval = true })(t)
	s.steer(chain.ChainEvaluate)
	equal(t, "notices", len(s.notices), 0)
	s.closeAll(203, 204)
	s.wantWakes("")
	s.wantWakes("")
	equal(t, "notices", len(s.notices), 1)
	equal(t, "on", s.notices[0].Item, ref(205))
	s.wantRefusal(wake.SteerChain{Verb: chain.ChainApprove, As: "ada"}, fault.Denied, "only a person")
	s.steer(chain.ChainApprove)
	s.wantWakes("ada task 206")
}

func TestATaskThatGoesStaleTwiceFailsUntilItIsRetried(t *testing.T) {
	s := plainWaves(t)
	s.config.Escalate = false
	s.closeAll(204)
	s.goStale("ada")
	equal(t, "transitions", s.outcomes(model.EventTask), "COMPLETE, RUNNING, STALE, KILLED, RETRY")
	s.goStale("bo")
	stands(s, "PARTIAL_FAIL: PARTIAL_FAIL(FAILED COMPLETE) GATED(PENDING)")
	equal(t, "attempts", s.chain().Waves[0].Tasks[0].Attempts, 2)
	s.wantWakes("")
	contains(t, s.chain().Waves[1].Why, "one, which is PARTIAL_FAIL")

	s.steer(chain.ChainRetry, "a")
	stands(s, "RUNNING: RUNNING(RETRY COMPLETE) GATED(PENDING)")
	equal(t, "handoffs for the next attempt", len(s.material(s.start("ada")).Handoffs) > 0, true)
	s.closeAll(203)
	s.finish("ada", wake.Finish{Ran: true})
	stands(s, "RUNNING: COMPLETE(COMPLETE COMPLETE) PENDING(PENDING)")
}

func TestAllowPartialOpensAfterAFailure(t *testing.T) {
	s := twoWaves(func(c *model.Chain) { c.Waves[1].Gate.AllowPartial = true })(t)
	s.config.Chains.Retries = 0
	s.turn("ada", wake.Finish{Outcome: model.TurnFailed, Ran: true})
	stands(s, "RUNNING: RUNNING(RETRY PENDING) GATED(PENDING)") // it is escalated
	s.turn("bo", wake.Finish{Outcome: model.TurnFailed, Ran: true})
	stands(s, "RUNNING: RUNNING(FAILED PENDING) GATED(PENDING)")
	s.closeAll(204)
	stands(s, "RUNNING: PARTIAL_FAIL(FAILED COMPLETE) PENDING(PENDING)")
	s.closeAll(206)
	stands(s, "PARTIAL_FAIL: PARTIAL_FAIL(FAILED COMPLETE) COMPLETE(COMPLETE)")
}

func TestWhyATaskWaits(t *testing.T) {
	play(t, twoWaves(func(c *model.Chain) { c.Waves[0].Tasks[0].Agent = "bo" }), func(s *scenario, want string) {
		s.wait(31 * minute)
		s.steer(chain.ChainEvaluate)
		task := s.chain().Waves[0].Tasks[0]
		equal(s.t, "waiting", task.Waiting, true)
		contains(s.t, task.Why, want)
	}, []story[string]{
		{"its agent is held", func(s *scenario) { s.do(wake.SetHold{Agent: "bo", For: day}) }, "no agent for it is ready; bo"},
		{"its agent is gone", func(s *scenario) { s.config.Agents = s.config.Agents[:1]; delete(s.state.Agents, "bo") }, "no such active agent"},
		{"it is blocked", func(s *scenario) { s.items[ref(203)].Blockers = []model.Ref{s.offBoard(7).Ref} }, "acme/app#7"},
		{"a person has it", func(s *scenario) { s.change(203, coworker, model.Assigned, "carol") }, "carol"},
	})
}

func TestLaterTasksGetTheReportsOfEarlierOnes(t *testing.T) {
	s := plainWaves(t)
	s.home.Private = true
	s.items[ref(203)].Private = true
	s.start("ada")
	s.closeAll(203, 204)
	s.finish("ada", wake.Finish{Ran: true, Report: "The index is in search.db"})
	lineage := s.material(s.start("bo")).Lineage
	equal(t, "task", lineage.Task, "ship/two/c")
	equal(t, "earlier tasks", len(lineage.Earlier), 2)
	equal(t, "report", lineage.Earlier[0].Report, "The index is in search.db")
}

func TestAChainIsSummedUpOnceAndClosed(t *testing.T) {
	s := plainWaves(t)
	s.pullFor(203)
	s.end(100, model.Merged)
	s.closeAll(50, 51, 204, 206)
	s.tick()
	shown := len(s.pages)
	s.wait(hour)
	s.tick()
	equal(t, "writes after the end", len(s.pages), shown)
	equal(t, "summaries", len(slices.DeleteFunc(s.pages, func(p model.ChainPage) bool { return !p.Summary })), 1)
	equal(t, "open issues", len(s.openIssues(func(*model.Item) bool { return true })), 0)
	equal(t, "progress", s.chain().Progress(), 100)
}

func TestAbortStopsRunningTurns(t *testing.T) {
	s := plainWaves(t)
	s.start("ada")
	s.steer(chain.ChainAbort, "ship")
	contains(t, s.state.Agents["ada"].Pulse.Stop, "aborted")
	s.finish("ada", wake.Finish{Outcome: model.TurnFailed, Ran: true, Stopped: true})
	s.wait(hour)
	s.wantWakes("")
}

func TestAnIssueTreeIsAChain(t *testing.T) {
	setUp := func(t testing.TB) *scenario {
		s := team(t, ada, bo)
		s.config.Chains.Label = "chain"
		s.offBoard(1)
		s.under(1, 2)
		s.under(1, 3)
		return s
	}
	play(t, setUp, wakes, []story[string]{
		{"nothing starts by itself", nothing, ""},
		{"flat sub-issues are one wave", func(s *scenario) { s.do(wake.StartChain{Issue: ref(1)}) }, "ada task 2, bo task 3"},
		{"theirs make them waves", func(s *scenario) { s.under(2, 4); s.do(wake.StartChain{Issue: ref(1)}) }, "ada task 4"},
		{"a wave without any is its own task", func(s *scenario) { s.under(2, 4); s.do(wake.StartChain{Issue: ref(1)}); s.closeAll(4) }, "ada task 3"},
		{"a writer's comment", func(s *scenario) { s.comment(1, coworker, "/wake chain start") }, "ada task 2, bo task 3"},
		{"a writer's label", func(s *scenario) { s.change(1, coworker, model.Labeled, "chain") }, "ada task 2, bo task 3"},
		{"a stranger's label", func(s *scenario) { s.change(1, stranger, model.Labeled, "chain") }, ""},
		{"an agent's label", func(s *scenario) { s.change(1, adaBot, model.Labeled, "chain") }, ""},
	})
}

func TestWhatIsAddedByHandGetsANameOfItsOwn(t *testing.T) {
	s := team(t, ada)
	s.startChain(chainOf("wave-2: issue-7"))
	s.under(201, 2)
	s.under(202, 7)
	stands(s, "RUNNING: PENDING(PENDING PENDING) GATED(PENDING)")
	equal(t, "names", s.chain().Waves[0].Tasks[1].Name+" "+s.chain().Waves[1].Name, "issue-7_ wave-2_")
}

func TestStartingAgainMakesNothingTwice(t *testing.T) {
	s := plainWaves(t)
	s.startChain(chainOf("one: a b", "two: c"))
	s.do(wake.StartChain{Issue: ref(201)})
	equal(t, "issues", len(s.items), 8)
	s.steer(chain.ChainAbort, "ship")
	s.startChain(chainOf("one: a"))
	equal(t, "issues after its end", len(s.items), 8)
	s.defined = []model.Definition{{Name: "ship", Chain: chainOf("one: a")}}
	s.do(wake.StartChain{Name: "Ship", Again: true})
	equal(t, "issues of a second run", len(s.items), 11)
}

func TestABuildThatFailsIsTakenUpByALaterTick(t *testing.T) {
	s := team(t, ada, bo)
	s.readOnly = true
	s.startChain(chainOf("one: a b"))
	s.do(wake.Built{Chain: "ship", Run: s.chain().Run, Err: errors.New("502")})
	s.readOnly = false
	s.wantWakes("")
	contains(t, s.chain().Headline(), "502")
	s.wait(3 * minute)
	s.tick()
	s.wantWakes("ada task 203, bo task 204")
}

func TestALargeChainIsBuiltWithinGitHubsWritesForAnHour(t *testing.T) {
	s := team(t, ada)
	large := chainOf("one: a", "two: b", "three: c")
	for w := range large.Waves {
		large.Waves[w].Tasks = nil
		for i := range 90 {
			large.Waves[w].Tasks = append(large.Waves[w].Tasks, chainOf(fmt.Sprintf("one: t%d-%d", w, i)).Waves[0].Tasks[0])
			large.Waves[w].Tasks[i].Labels = []string{"backend"}
		}
	}
	s.startChain(large)
	s.wait(59 * minute)
	s.tick()
	contains(t, s.chain().Headline(), "has 210 of its 274 issues so far, and waits until")
	s.wait(minute)
	s.tick()
	equal(t, "what is left to build", s.chain().Build, nil)
}

func TestChainRefusals(t *testing.T) {
	s := plainWaves(t)
	other := func(change func(*model.Task)) wake.StartChain {
		chain := chainOf("one: a")
		chain.Name = "other"
		change(&chain.Waves[0].Tasks[0])
		return wake.StartChain{Chain: &chain}
	}
	for words, command := range map[string]wake.Command{
		"no issue that a chain":  other(func(t *model.Task) { t.Item = ref(999) }),
		"part of ship/one/a":     other(func(t *model.Task) { t.Item = ref(203) }),
		"does not exist":         other(func(t *model.Task) { t.Gate.Closed = []model.Ref{ref(999)} }),
		"put it under closed":    other(func(t *model.Task) { t.Gate.Merged = []model.Ref{ref(50)} }),
		"zed":                    other(func(t *model.Task) { t.Agent = "zed" }),
		"chains/nope.yml":        wake.StartChain{Name: "nope"},
		"did you mean two":       wake.SteerChain{Verb: chain.ChainDispatch, Words: []string{"ship", "twoo"}},
		"needs no approval":      wake.SteerChain{Verb: chain.ChainApprove, Words: []string{"two"}},
		"chain dispatch ship tw": wake.SteerChain{Verb: chain.ChainDispatch, Words: []string{"c"}},
		"is in no chain":         wake.SteerChain{Verb: chain.ChainPause, Words: []string{"#7"}},
	} {
		s.wantRefusal(command, fault.Misused, words)
	}
	if err := s.preview(wake.Claim{Agent: "ada", Item: ref(206)}).Refusal; err == nil || !strings.Contains(err.Error(), "waits for one") {
		t.Fatalf("claiming a gated task gave %v", err)
	}
}

func TestNoChainRuleReadsTheWordingOfAReason(t *testing.T) {
	reword := func(s *scenario) {
		s.tick()
		chain := &s.state.Chains[0]
		chain.Why = "in other words"
		for i := range chain.Waves {
			chain.Waves[i].Why = chain.Why
			for j := range chain.Waves[i].Tasks {
				chain.Waves[i].Tasks[j].Why = chain.Why
			}
		}
	}
	play(t, plainWaves, stands, []story[string]{
		{"its issue reopened", func(s *scenario) { s.closeAll(201); reword(s); s.change(201, writer, model.Reopened, "") }, "RUNNING: PENDING(PENDING PENDING) GATED(PENDING)"},
		{"a wave reopened", func(s *scenario) { s.drop(202); reword(s); s.change(202, writer, model.Reopened, "") }, "RUNNING: PENDING(PENDING PENDING) PENDING(PENDING)"},
	})
	waits := func(s *scenario, want int) {
		reword(s)
		equal(s.t, "waits", len(statusIn(s.preview(wake.Status{})).Waiting), want)
	}
	play(t, twoWaves(func(c *model.Chain) { c.Waves[1].Gate.Merged = []model.Ref{ref(51)} }), waits, []story[int]{
		{"a merge that will not come needs a person", func(s *scenario) { s.closeAll(203, 204, 51) }, 1},
		{"a task that only lacks a free agent does not", func(s *scenario) { s.wait(31 * minute) }, 0},
	})
}

// The closing of a chain's issues follows its end, and another machine may read in between.
func TestWhatAnEndedChainClosesIsNoWorkUntilItIsReopened(t *testing.T) {
	stillOpen := func(number int) func(*scenario) {
		return func(s *scenario) {
			s.closeAll(203, 204, 206)
			s.tick()
			equal(s.t, "the chain", s.chain().Stage, model.StageComplete)
			s.items[ref(number)].State = model.Open
			s.cards = append(s.cards, &model.Card{ID: "c", Type: model.CardIssue, Item: ref(number), Open: true, Status: todo})
			s.wait(hour)
		}
	}
	reopened := func(number int) func(*scenario) {
		return func(s *scenario) { stillOpen(number)(s); s.change(number, writer, model.Reopened, "") }
	}
	play(t, plainWaves, wakes, []story[string]{
		{"its own issue", stillOpen(201), ""},
		{"a wave", stillOpen(205), ""},
		{"a task", stillOpen(206), ""},
		{"a wave that is reopened", reopened(205), "ada backlog 205"},
		{"a task that is reopened", reopened(206), "ada backlog 206"},
	})
}

func TestAGatesTimeWithoutAZoneIsNotSilentlyUTC(t *testing.T) {
	start := func(zone *time.Location) wake.StartChain {
		chain := chainOf("one: a")
		chain.Waves[0].Gate = model.Gate{Time: time.Date(2030, 3, 1, 9, 0, 0, 0, time.UTC), Zoneless: true}
		chain, _ = chain.Resolve(home)
		return wake.StartChain{Chain: &chain, Zone: zone}
	}
	s := team(t, ada)
	opens := func(command wake.StartChain, want, told string) {
		plan := s.preview(command)
		equal(t, "it opens at", chainsIn(plan).Chains[0].Waves[0].Gate.Time.Format("15:04 MST"), want)
		contains(t, strings.Join(plan.Warnings, "\n"), "is taken as 2030-03-01T09:00"+told)
	}
	s.wantRefusal(start(nil), fault.Misused, "names no zone")
	s.do(wake.Join{Agent: "ada", Route: model.Route{Machine: "laptop", Zone: "-08:00"}})
	opens(start(nil), "17:00 UTC", "-08:00")
	opens(start(time.FixedZone("", 3600)), "08:00 UTC", "+01:00")
}
