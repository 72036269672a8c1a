package wake_test

import (
	"fmt"
	"testing"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/chain"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

func filesTask(s *scenario, title string, blockers ...model.Ref) {
	s.do(wake.FileIssue{Agent: "bo", Title: title, Body: "It works.", SubIssue: true, BlockedBy: blockers})
}

func answers(body string) wake.Finish {
	return wake.Finish{Submission: &model.Submission{Declared: true, Body: body}}
}

// proposedPlan has bo split issue 1 into 50, and 51 after that.
func proposedPlan(t testing.TB) *scenario {
	s := withItems(1, bo)(t)
	s.do(wake.SteerPlan{Item: ref(1), Note: "Small steps"})
	s.wantQueue("bo", "plan 1")
	turn := confinedTurn(s, "bo", func(s *scenario) {
		filesTask(s, "Schema")
		filesTask(s, "API", ref(50))
		s.comment(50, writer, "Nice one, go on")
		s.tick()
		s.wantWaits("")
		s.do(wake.Publish{Agent: "bo", Submission: &model.Submission{Declared: true, Body: "Bottom up"}})
	}, wake.Finish{})
	equal(t, "its branch", turn.Branch, "")
	s.wait(hour)
	return s
}

func verdictOnPlan(verb wake.PlanVerb, note string) step {
	return func(s *scenario) { s.do(wake.SteerPlan{Item: ref(1), Verb: verb, Note: note}) }
}

func TestNothingOfAPlanStartsBeforeItsApproval(t *testing.T) {
	play(t, proposedPlan, func(s *scenario, want string) {
		s.wait(minute)
		s.tick()
		s.wantQueue("bo", want)
	}, []story[string]{
		{"nobody has looked", func(s *scenario) { s.wantWaits("plan 1") }, ""},
		{"a writer discusses it", commenting(writer, "Is the API needed?"), ""},
		{"a writer touches a task", func(s *scenario) { s.change(50, writer, model.Labeled, "bug") }, ""},
		{"a stranger approves", commenting(stranger, "/wake plan approve"), ""},
		{"an agent approves", commenting(writer, "/wake plan approve\n\n<!-- gh-wake:agent=bo -->"), ""},
		{"a typo", commenting(writer, "/wake plan aprove"), ""},
		{"approved by command", verdictOnPlan(wake.PlanApprove, ""), "task 50"},
		{"approved by comment", commenting(writer, "/wake plan approve"), "task 50"},
		{"approved like a pull request", commenting(writer, "/wake approve"), "task 50"},
		{"approved as a chain", func(s *scenario) { s.steer(chain.ChainApprove, "1") }, "task 50"},
		{"sent back", commenting(writer, "/wake plan revise one task is enough"), "plan 1"},
		{"dropped", verdictOnPlan(wake.PlanDrop, ""), "backlog 1"},
	})
}

func TestTheRequestShowsThePlanOnce(t *testing.T) {
	s := proposedPlan(t)
	s.tick()
	equal(t, "the request", fmt.Sprint(sentOf[model.PlanNote](s), s.notices),
		"[{{Bottom up [{acme/app#50 Schema It works. []} {acme/app#51 API It works. [acme/app#50]}]} bo []}] []")
	s.home.Viewer = workflowBot
	s.tick()
	equal(t, "who is called", lastSent[model.CallNote](s).Login, writer)
}

func TestANoteAndEarlierResultsReachEveryTask(t *testing.T) {
	s := proposedPlan(t)
	s.comment(1, writer, "/wake plan approve: use SQLite.\n\nAnd no ORM.")
	s.tick()
	equal(t, "the note", briefOf(s, "bo").Lineage.Note, "use SQLite.\n\nAnd no ORM.")
	confinedTurn(s, "bo", nothing, answers("The schema needs no change."))
	equal(t, "the first task", s.items[ref(50)].State, model.Closed)
	s.wait(minute)
	s.tick()
	lineage := briefOf(s, "bo").Lineage
	equal(t, "the second's brief", lineage.Note+" "+lineage.Earlier[0].Result,
		"use SQLite.\n\nAnd no ORM. The schema needs no change.")
	s.wantWaits("")
}

func TestAPlanThatIsSentBackIsMadeAnew(t *testing.T) {
	s := proposedPlan(t)
	verdictOnPlan(wake.PlanRevise, "One task")(s)
	plan := briefOf(s, "bo").Planning
	equal(t, "the brief", fmt.Sprint(plan.Notes, len(plan.SentBack.Tasks), s.items[ref(51)].NotPlanned),
		"[Small steps One task] 2 true")
	s.comment(1, writer, "/wake plan approve") // of a plan that nobody has seen
	confinedTurn(s, "bo", func(s *scenario) { filesTask(s, "All of it") }, wake.Finish{})
	s.tick()
	s.wantWaits("plan 1")
	equal(t, "its tasks", len(s.chain().Waves[0].Tasks), 1)
}

func TestAPlanWaitsForItsIssuesAndOutlastsAQuestion(t *testing.T) {
	s := withItems(1, bo)(t)
	s.do(wake.SteerPlan{Item: ref(1)})
	asksWhichStore(s)
	answering("1")(s)
	equal(t, "the claim", s.work(1).Claim.Kind, model.KindPlan)
	s.writeErr = fault.Failed.Errorf("GitHub is down")
	confinedTurn(s, "bo", func(s *scenario) { filesTask(s, "Schema") }, wake.Finish{})
	s.wantQueue("bo", "")
	equal(t, "chains", len(s.state.Chains), 0)
	s.writeErr = nil
	s.wait(hour)
	s.tick()
	s.tick()
	s.wantWaits("plan 1")
}

func TestALabelAsksForOnePlan(t *testing.T) {
	labelled := func(by model.Login) step {
		return func(s *scenario) {
			s.config.Chains.PlanLabel = "plan"
			s.change(1, by, model.Labeled, "plan")
			s.wait(minute)
			s.tick()
		}
	}
	play(t, withItems(1, bo), queueOf("bo"), []story[string]{
		{"by a writer", labelled(writer), "plan 1"},
		{"by a stranger", labelled(stranger), ""},
		{"dropped since", func(s *scenario) { labelled(writer)(s); verdictOnPlan(wake.PlanDrop, "")(s); s.tick() }, "backlog 1"},
	})
}

func TestPlansThatAreRefused(t *testing.T) {
	s := withItems(3, bo)(t)
	s.claim("bo", 2)
	s.items[ref(3)].Author = stranger
	s.wantRefusal(wake.SteerPlan{Item: ref(1), As: "bo"}, fault.Denied, "only a person")
	s.wantRefusal(wake.SteerPlan{Item: ref(1), Verb: wake.PlanApprove, As: "bo"}, fault.Denied, "only a person")
	s.wantRefusal(wake.SteerPlan{Item: ref(1), Verb: wake.PlanApprove}, fault.Failed, "no plan for")
	s.wantRefusal(wake.SteerPlan{Item: ref(1), Verb: wake.PlanRevise}, fault.Misused, "the note is empty")
	s.wantRefusal(wake.SteerPlan{Item: ref(2)}, fault.Failed, "gh wake unclaim")
	s.wantRefusal(wake.SteerPlan{Item: ref(3)}, fault.Failed, "without write access")
}

func TestAPlanHasAtMostTwentyTasks(t *testing.T) {
	s := withItems(1, bo)(t)
	s.do(wake.SteerPlan{Item: ref(1)})
	s.start("bo")
	for range model.MaxPlanTasks {
		filesTask(s, "A part")
	}
	s.wantRefusal(wake.FileIssue{Agent: "bo", Title: "More", SubIssue: true}, fault.Denied, "at most 20")
}

func TestACommentCanBeATurnsResult(t *testing.T) {
	says := func(receipt wake.Finish) step {
		return func(s *scenario) {
			confinedTurn(s, "bo", func(s *scenario) { s.do(wake.Say{Agent: "bo", Text: "First A, then B."}) }, receipt)
		}
	}
	play(t, withItems(1, bo), func(s *scenario, want string) { s.wantWaits(want) }, []story[string]{
		{"it changed nothing", says(wake.Finish{}), "answer 1"},
		{"it commented by itself, under its person's login", func(s *scenario) {
			s.start("bo")
			s.wait(minute)
			s.comment(1, writer, "First A, then B.")
			s.finish("bo", wake.Finish{})
		}, "answer 1"},
		{"a person commented on a confined turn", func(s *scenario) {
			confinedTurn(s, "bo", commenting(writer, "Any news?"), wake.Finish{})
		}, ""},
		{"it has begun a change", says(wake.Finish{Committed: true}), ""},
		{"it failed afterwards", says(wake.Finish{Outcome: model.TurnFailed}), ""},
	})
}
