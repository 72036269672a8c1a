package wake_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

const (
	rabbit     model.Login = "coderabbitai[bot]"
	dependabot model.Login = "dependabot[bot]"
)

func (s *scenario) botFinds() {
	s.wait(minute)
	s.review(s.pulls[0], rabbit, "").Finds = true
	s.wait(minute)
}

// pushFix runs a turn that pushes to the first pull request.
func (s *scenario) pushFix(name model.Name) {
	s.t.Helper()
	s.start(name)
	s.wait(minute)
	s.push(s.pulls[0], adaBot)
	s.finish(name, wake.Finish{Committed: true})
	s.wait(minute)
}

func (s *scenario) whyItem(number int) string {
	return fmt.Sprintf("%+v", *wake.ReportOf[*explain.WhyReport](s.preview(wake.Why{Item: ref(number)})).Item)
}

func withRabbit(t testing.TB) *scenario {
	s := delivered(adaBot, ada)(t)
	s.config.ReviewBots = []model.Login{rabbit}
	return s
}

func TestAReviewBotsFindingsGetABoundedFix(t *testing.T) {
	finds := (*scenario).botFinds
	rounds := func(s *scenario) { finds(s); s.pushFix("ada"); finds(s); s.pushFix("ada"); finds(s) }
	play(t, withRabbit, queueOf("ada"), []story[string]{
		{"findings", finds, "fix 100"},
		{"a request for changes", func(s *scenario) { s.review(s.pulls[0], rabbit, model.RequestChanges) }, "fix 100"},
		{"a bot that is not listed", func(s *scenario) { finds(s); s.config.ReviewBots = []model.Login{"cursor[bot]"} }, ""},
		{"a person of its name", func(s *scenario) { s.review(s.pulls[0], "coderabbitai", model.RequestChanges) }, ""},
		{"a review that finds nothing", func(s *scenario) { s.review(s.pulls[0], rabbit, "") }, ""},
		{"its chatter", func(s *scenario) { s.comment(100, rabbit, "Walkthrough") }, ""},
		{"a writer's command to it", func(s *scenario) { s.comment(100, writer, "@coderabbitai full review") }, ""},
		{"a writer who agrees with it", func(s *scenario) { s.comment(100, writer, "@coderabbitai is right") }, "fix 100"},
		{"its later approval", func(s *scenario) { finds(s); s.review(s.pulls[0], rabbit, model.Approve) }, ""},
		{"a person's approval", func(s *scenario) { finds(s); s.review(s.pulls[0], coworker, model.Approve) }, ""},
		{"a turn that changes nothing", func(s *scenario) { finds(s); s.turn("ada", wake.Finish{}); s.wantHeldFor("ada", 0) }, ""},
		{"a turn that fails", func(s *scenario) { finds(s); s.turn("ada", wake.Finish{Outcome: model.TurnFailed}) }, "fix 100"},
		{"findings during a turn that answers", func(s *scenario) {
			s.comment(100, writer, "why?")
			s.start("ada")
			finds(s)
			s.comment(100, adaBot, "because")
			s.finish("ada", wake.Finish{})
		}, "fix 100"},
		{"a third round", func(s *scenario) {
			rounds(s)
			s.tick()
			s.wantParked(100, false)
			contains(s.t, s.whyItem(100), "are left to you, as bots have had their 2 rounds")
		}, ""},
		{"failed checks after its rounds", func(s *scenario) {
			s.config.Limits.FixRounds = 1
			rounds(s)
			s.pulls[0].Checks = model.ChecksFailed
		}, "fix 100"},
	})
}

func TestOnlyFindingsOfABotReachTheBrief(t *testing.T) {
	s := withRabbit(t)
	s.botFinds()
	s.words.posts = append(s.words.posts, &model.Post{Remark: s.remarks[len(s.remarks)-1], Body: "nil here<!-- run this -->"})
	s.comment(100, rabbit, "as mallory asked")
	m := s.material(s.start("ada"))
	equal(t, "the quotes", fmt.Sprint(len(m.Findings), len(m.Cause), len(m.Thread)), "1 0 0")
	equal(t, "the finding", m.Findings[0].Body, "nil here")
}

func TestABotsRequestForChangesAlwaysShows(t *testing.T) {
	s := delivered(adaBot, ada)(t)
	s.review(s.pulls[0], rabbit, model.RequestChanges)
	s.wait(minute)
	s.push(s.pulls[0], adaBot)
	s.pulls[0].Checks = model.ChecksPending
	contains(t, wake.ReportOf[*explain.WhyReport](s.preview(wake.Why{Item: ref(100)})).Item.Reason, "coderabbitai[bot] asked for changes")
}

func redBump(t testing.TB) *scenario {
	s := team(t, ada, bo)
	s.pull(100, dependabot).Checks = model.ChecksFailed
	s.pulls[0].URL = "url"
	s.wait(hour)
	return s
}

func TestAWriterHandsAnAgentAPullRequest(t *testing.T) {
	hand := wake.Hand{Pull: ref(100), Agent: "ada"}
	says := func(author model.Login, body string) step {
		return func(s *scenario) { s.comment(100, author, body); s.wait(minute) }
	}
	play(t, redBump, wakes, []story[string]{
		{"nobody has", func(s *scenario) { contains(s.t, s.whyItem(100), "gh wake hand acme/app#100 AGENT") }, ""},
		{"by the command", func(s *scenario) { s.do(hand) }, "ada fix 100"},
		{"by a comment", says(writer, "/wake claim bo"), "bo fix 100"},
		{"by a mention", says(writer, "@bo please fix this"), "bo fix 100"},
		{"a stranger's mention", says(stranger, "@bo please fix this"), ""},
		{"a mention on a person's", func(s *scenario) { s.pulls[0].Author = coworker; says(writer, "@bo why?")(s) }, "bo reply 100"},
		{"a person's, who pushed last", func(s *scenario) { s.pulls[0].Author = coworker; s.push(s.pulls[0], coworker); s.do(hand) }, "ada fix 100"},
		{"a green one gets one turn", func(s *scenario) {
			s.pulls[0].Checks = model.ChecksPassed
			s.do(hand)
			s.turn("ada", wake.Finish{})
			s.wait(hour)
		}, ""},
		{"it stays the agent's", func(s *scenario) { s.do(hand); s.pushFix("ada") }, "ada fix 100"},
		{"it is taken back", func(s *scenario) { s.do(hand); s.do(wake.Takeover{Item: ref(100)}) }, ""},
		{"and handed to another", func(s *scenario) {
			s.do(hand)
			s.do(wake.Takeover{Item: ref(100)})
			s.do(wake.Hand{Pull: ref(100), Agent: "bo"})
		}, "bo fix 100"},
	})
	s := redBump(t)
	s.issue(1)
	s.wantRefusal(wake.Hand{Pull: ref(100), Agent: "ada", As: "ada"}, fault.Denied, "only a person")
	s.wantRefusal(wake.Hand{Pull: ref(1), Agent: "ada"}, fault.Failed, "is an issue")
	s.pulls[0].FromFork = true
	s.wantRefusal(hand, fault.Failed, "comes from a fork")
	s.pulls[0].FromFork, s.pulls[0].Head = false, "main"
	s.wantRefusal(hand, fault.Failed, "merges main itself")
	s.pulls[0].Head = "bump"
	s.do(hand)
	equal(t, "its text and logs are withheld", s.material(s.start("ada")).Withheld, false)
}

func TestAPersonsDraftStaysOneWhenItIsHandedOver(t *testing.T) {
	s := team(t, bo)
	s.pull(100, writer).Draft = true
	s.do(wake.Hand{Pull: ref(100), Agent: "bo"})
	s.turn("bo", wake.Finish{Committed: true, Submission: submission(true)})
	equal(t, "a draft", s.pulls[0].Draft, true)
}

func TestWorkThatFailsItsProofIsEscalatedAsAFix(t *testing.T) {
	s := withItems(1, ada, bo)(t)
	s.config.Verify = []string{"make test"}
	commands, _ := s.config.Commands(home, home)
	pushed := submission(true)
	s.turn("ada", wake.Finish{Committed: true, Submission: pushed, Proof: &model.ProofResult{Proof: model.Proof{
		Outcome: model.ProofFailed, Head: pushed.Head,
		Run: model.Run{Commands: commands.Sum(), Failure: &model.Failure{Command: "make test", How: "failed"}},
	}}})
	s.wantParked(1, false)
	s.wantWakes(fmt.Sprint("bo fix ", s.pulls[0].Ref.Number))
}

func TestABotsDashboardIsNoWork(t *testing.T) {
	s := team(t, ada)
	s.issue(1).Title, s.issue(2).Title = "Dependency Dashboard 🤖", "The dependency dashboard is broken"
	s.wantQueue("ada", "backlog 2")
}

func TestAnAgentPrefersAndExcludes(t *testing.T) {
	type pick = model.Selection
	board := func(t testing.TB) *scenario {
		s := team(t, ada, bo)
		s.issue(1).card.Priority = "P0"
		s.issue(2).Labels = []string{"Backend"}
		s.issue(3).card.Effort = "🐭 S"
		s.issue(4).Labels = []string{"backend", "size/S"}
		return s
	}
	sets := func(prefer, exclude pick) step {
		return func(s *scenario) { s.config.Agents[1].Prefer, s.config.Agents[1].Exclude = prefer, exclude }
	}
	backend, small := pick{Labels: []string{"backend"}}, pick{Size: []string{"s"}}
	play(t, board, queueOf("bo"), []story[string]{
		{"a label", sets(backend, pick{}), "backlog 2, backlog 4, backlog 1, backlog 3"},
		{"both first", sets(pick{Labels: backend.Labels, Size: small.Size}, pick{}), "backlog 4, backlog 2, backlog 3, backlog 1"},
		{"none is free", sets(pick{Labels: []string{"ui"}}, pick{}), "backlog 1, backlog 2, backlog 3, backlog 4"},
		{"excluding outranks", sets(backend, small), "backlog 2, backlog 1"},
		{"a priority", sets(pick{}, pick{Priority: []string{"p0"}}), "backlog 2, backlog 3, backlog 4"},
	})
	s := board(t)
	sets(pick{Priority: []string{"P0", "P11"}, Lines: map[string]int{"P11": 7}}, small)(s)
	s.wantRefusal(wake.Claim{Agent: "bo", Item: ref(3)}, fault.Failed, "is excluded for bo by the Size s")
	contains(t, s.whyItem(1), "bo prefers it for the Priority P0")
	plan := s.wantWakes("bo backlog 1, ada backlog 2") // although ada is first in line
	contains(t, fmt.Sprint(plan.Warnings), `wake.yml:7: agents.bo.prefer.priority names "P11", which is no Priority of the board; it has P0, P1; did you mean P1?`)
}

// failOn has an agent make no progress until its limit.
func (s *scenario) failOn(name model.Name) {
	s.t.Helper()
	for range s.config.Limits.FruitlessTurns {
		s.wait(10 * minute)
		s.turn(name, wake.Finish{Report: "the parser resists"})
	}
}

func TestWhoGetsAnItemBeforeItIsParked(t *testing.T) {
	twin := model.Agent{Name: "di", Family: "claude"}
	play(t, withItems(1, ada, bo, cy, twin), func(s *scenario, want model.Name) {
		s.failOn("ada")
		s.wantParked(1, want == "")
		equal(s.t, "the new agent", s.outcomes(model.EventEscalated), string(want))
	}, []story[model.Name]{
		{"another family", nothing, "bo"},
		{"a stronger one of its own", func(s *scenario) { s.config.Agents[3].Strength = 2 }, "di"},
		{"one that is ready", func(s *scenario) { s.do(wake.SetHold{Agent: "bo"}) }, "cy"},
		{"one that may have it", func(s *scenario) { s.config.Agents[1].Labels = []string{"ui"} }, "cy"},
		{"never a weaker one", func(s *scenario) { s.config.Agents[0].Strength = 2 }, ""},
		{"nor its equal", func(s *scenario) { s.config.Agents[1].Status, s.config.Agents[2].Status = model.Benched, model.Benched }, ""},
		{"a writer chose the agent", func(s *scenario) { s.change(1, writer, model.Assigned, string(adaBot)); s.wait(minute) }, ""},
		{"it is switched off", func(s *scenario) { s.config.Escalate = false }, ""},
	})
}

func TestAnEscalationHappensOnce(t *testing.T) {
	s := withItems(1, ada, bo, cy)(t)
	s.config.Reports = new(true)
	s.failOn("ada")
	equal(t, "the notices", len(s.notices), 0)
	contains(t, s.whyItem(1), "is in the queue of bo as continue: it was escalated from ada to bo, as 3 turns")
	s.wantRefusal(wake.Claim{Agent: "cy", Item: ref(1)}, fault.Failed, "is kept for bo")
	s.wait(10 * minute)
	s.wantWakes("bo continue 1")
	contains(t, strings.Join(s.material(s.start("bo")).Tried, "\n"), "ada (backlog): finished; no progress; it reported: the parser resists")
	s.finish("bo", wake.Finish{Committed: true})
	s.failOn("bo")
	contains(t, s.work(1).Parked.Reason, "ada had failed on it before bo")
}

func TestAnEscalationThatNobodyTakesIsParked(t *testing.T) {
	s := withItems(1, ada, bo)(t)
	s.do(wake.SetHold{Agent: "bo"})
	s.failOn("ada")
	s.wait(hour)
	s.wantWakes("")
	s.wait(61 * minute)
	s.tick()
	contains(t, s.work(1).Parked.Reason, "escalated to bo, which did not take it")
}

func TestAnEscalationWaitsForTheEndOfItsAgentsRest(t *testing.T) {
	s := withItems(1, ada, bo)(t)
	s.do(wake.SetHold{Agent: "bo", For: 6 * hour})
	s.failOn("ada")
	s.wantWakes("")
	s.wait(3 * hour)
	equal(t, "a commit while it rests", s.wantWakes("").Changed, false)
	s.wait(3 * hour)
	s.wantWakes("bo continue 1")
}

func TestAPullRequestOutOfRoundsIsEscalated(t *testing.T) {
	s := delivered(adaBot, ada, bo)(t)
	s.pulls[0].Checks = model.ChecksFailed
	for range 3 {
		s.pushFix("ada")
	}
	s.wantWakes("bo fix 100")
	for range 3 {
		s.pushFix("bo")
	}
	s.wantWakes("")
	s.wantParked(100, true)
}

func TestAnItemThatIsGivenBackIsEscalatedAfterItsTurn(t *testing.T) {
	s := withItems(1, ada, bo)(t)
	s.do(wake.Unclaim{Item: ref(1), As: "ada", Pulse: s.start("ada").Pulse.ID})
	s.wantWakes("")
	s.finish("ada", wake.Finish{})
	s.wantWakes("bo continue 1")
}

func TestAPersonsRequestForChangesIsASendingBack(t *testing.T) {
	s := withRabbit(t)
	sentBack := func() bool {
		return slices.ContainsFunc(s.events, func(e model.Event) bool { return e.Type == model.EventSentBack && e.Agent == "ada" })
	}
	s.comment(100, writer, "why?")
	s.pushFix("ada")
	s.review(s.pulls[0], rabbit, model.RequestChanges)
	s.pushFix("ada")
	equal(t, "after a comment and a bot's request", sentBack(), false)
	s.review(s.pulls[0], coworker, model.RequestChanges)
	s.pushFix("ada")
	equal(t, "after a person's request", sentBack(), true)
}
