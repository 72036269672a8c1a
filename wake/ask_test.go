package wake_test

import (
	"fmt"
	"slices"
	"testing"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

func asksWhichStore(s *scenario) (plan wake.Plan) {
	confinedTurn(s, "bo", func(s *scenario) {
		plan = s.do(wake.Ask{Agent: "bo", Text: "Which store?", Options: []string{"SQLite", "Files"}})
	}, wake.Finish{})
	s.wait(hour)
	return plan
}

func sentOf[M model.Message](s *scenario) (all []M) {
	for _, w := range s.sent {
		if message, is := w.Message.(M); is {
			all = append(all, message)
		}
	}
	return all
}

func answering(text string) step {
	return func(s *scenario) { s.do(wake.GiveAnswer{Item: ref(1), Text: text}) }
}

func TestAnAnswerReachesTheAgentThatAsked(t *testing.T) {
	asked := func(t testing.TB) *scenario {
		s := withItems(1, bo, cy)(t)
		asksWhichStore(s)
		return s
	}
	play(t, asked, func(s *scenario, want string) {
		s.wait(minute)
		s.tick()
		if want == "" {
			s.wantWaits("question 1")
			return
		}
		s.wantWaits("")
		s.wantQueue("cy", "")
		equal(s.t, "the answer", briefOf(s, "bo").Questions[0].Answer, want)
	}, []story[string]{
		{"an option by command", answering("2"), "Option 2: Files"},
		{"words by command", answering("Neither"), "Neither"},
		{"an option by comment", commenting(writer, "1."), "by alice"},
		{"a label is no answer", func(s *scenario) { s.change(1, writer, model.Labeled, "bug") }, ""},
	})
}

func TestOnlyABareNumberIsAnOption(t *testing.T) {
	q := model.Inquiry{Options: []string{"SQLite", "Files"}}
	for answer, want := range map[string]string{
		" 1.\n": "Option 1: SQLite true", "2)": "Option 2: Files true", "0": "0 false", "2 of them": "2 of them true",
	} {
		spelled, fits := q.Choice(answer)
		equal(t, answer, fmt.Sprint(spelled, " ", fits), want)
	}
}

func TestAnswersThatAreRefused(t *testing.T) {
	s := withItems(2, bo)(t)
	asksWhichStore(s)
	s.config.Agents = append(s.config.Agents, ada)
	s.wantRefusal(wake.GiveAnswer{Item: ref(1), Text: "3"}, fault.Misused, "has 2 options")
	s.wantRefusal(wake.GiveAnswer{Item: ref(1), Text: " "}, fault.Misused, "is empty")
	s.wantRefusal(wake.GiveAnswer{Item: ref(2), Text: "1"}, fault.Failed, "no open question")
	s.wantRefusal(wake.GiveAnswer{Item: ref(1), Text: "1", As: "bo"}, fault.Denied, "only a person")
	for _, login := range []model.Login{adaBot, workflowBot} {
		s.home.Viewer = login
		s.wantRefusal(wake.GiveAnswer{Item: ref(1), Text: "1"}, fault.Denied, "only a person")
	}
}

func TestAQuestionThatAnEarlierReleaseStoredCanBeAnswered(t *testing.T) {
	s := withItems(1, bo)(t)
	asksWhichStore(s)
	work := s.work(1)
	work.Questions = nil
	s.state.Work[work.Lock()] = work
	s.wantWaits("question 1")
	answering("SQLite")(s)
	equal(t, "the answer", briefOf(s, "bo").Questions[0].Answer, "SQLite")
}

func TestAPersonIsMentionedByAnotherLoginThanTheirOwn(t *testing.T) {
	asWorkflow := func(s *scenario) {
		s.home.Viewer = workflowBot
		s.tick()
		s.tick()
	}
	play(t, withItems(1, bo), func(s *scenario, want string) {
		var later []model.Login
		for _, call := range sentOf[model.CallNote](s) {
			later = append(later, call.Login)
		}
		equal(s.t, "at once, and later", fmt.Sprint(lastSent[model.Question](s).To, later), want)
	}, []story[string]{
		{"their own ticks cannot", func(s *scenario) { asksWhichStore(s); s.tick() }, "[] []"},
		{"the workflow does, once", func(s *scenario) { asksWhichStore(s); s.tick(); asWorkflow(s) }, "[] [" + string(writer) + "]"},
		{"but not after the answer", func(s *scenario) { asksWhichStore(s); answering("1")(s); asWorkflow(s) }, "[] []"},
		{"another person hears at once", func(s *scenario) {
			s.config.Mention = []model.Login{"lead"}
			asksWhichStore(s)
			asWorkflow(s)
		}, "[lead] []"},
	})
}

func TestTheWorkflowIsStartedOnlyWhereThereIsOne(t *testing.T) {
	for file, want := range map[string]bool{"wake.yml": true, "ci.yml": false} {
		s := withItems(1, bo)(t)
		s.words.workflows = map[model.Repo]model.Workflows{home: {Files: []model.Workflow{{File: ".github/workflows/" + file}}}}
		request := model.Effect(model.TickRequest{Branch: "main"})
		equal(t, file, slices.Contains(asksWhichStore(s).Effects, request), want)
	}
}

func TestAQuestionInAReplyWaitsAndItsAnswerNeedsNoMention(t *testing.T) {
	for _, answer := range []step{answering("2"), commenting(writer, "2")} {
		s := team(t, bo)
		s.offBoard(1)
		s.comment(1, writer, "@bo what would you use?")
		s.wait(minute)
		asksWhichStore(s)
		s.wantWaits("question 1")
		s.wantQueue("bo", "")
		answer(s)
		s.wait(minute)
		s.wantWakes("bo reply 1")
		s.wantWaits("")
	}
}

func TestAHandoffsQuestionsAreAskedOnceAndStopNoWork(t *testing.T) {
	s := withItems(1, bo)(t)
	notes := model.Notes{Summary: "Half done", Questions: []string{"Keep the old flag?"}}
	for range 2 {
		s.turn("bo", wake.Finish{Sunset: &notes, Committed: true})
		s.wait(minute)
	}
	equal(t, "questions", len(sentOf[model.Question](s)), 1)
	equal(t, "status", s.wantWaits("question 1")[0].Why, "bo asks: Keep the old flag?")
	answering("Drop it")(s)
	s.wantWaits("")
	equal(t, "the answer", briefOf(s, "bo").Questions[0].Answer, "Drop it")
}

func TestAHandoffsQuestionWithoutAnItemIsAnsweredByItsAgentsName(t *testing.T) {
	s := team(t, bo)
	s.do(wake.Sunset{Agent: "bo", As: "bo", Notes: model.Notes{Questions: []string{"Is v2 frozen?"}}})
	equal(t, "the cure", s.wantWaits("question 0")[0].Cure, "gh wake answer bo TEXT")
	s.do(wake.GiveAnswer{Agent: "bo", Text: "Yes"})
	s.wantWaits("")
	s.issue(1)
	s.wait(hour)
	contains(t, fmt.Sprint(briefOf(s, "bo").Handoffs[0].Decisions), "answered: Yes")
}

func TestAFixThatAskedGoesOnWithTheAnswer(t *testing.T) {
	s := handedIn(nothing, bo)(t)
	s.comment(100, writer, "Please store it elsewhere")
	s.wait(minute)
	asksWhichStore(s)
	s.wantQueue("bo", "")
	answering("2")(s) // by its issue's number
	s.wantQueue("bo", "fix 100")
	equal(t, "the answer", briefOf(s, "bo").Questions[0].Answer, "Option 2: Files")
}
