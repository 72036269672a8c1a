package wake_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
)

const exposedWhy = "ci.yml would run an agent's branch, on pull_request, with the secret NPM_TOKEN"

func (s *scenario) workflow(repo model.Repo, token model.DefaultToken, secrets ...string) {
	job := model.WorkflowJob{ID: "test", Secrets: secrets, Steps: []model.Step{{Run: "npm test"}}}
	file := model.Workflow{File: "ci.yml", Triggers: []model.Trigger{{Event: "pull_request"}}, Jobs: []model.WorkflowJob{job}}
	s.words.workflows = map[model.Repo]model.Workflows{repo: {DefaultBranch: "main", DefaultToken: token, Files: []model.Workflow{file}}}
}

func exposed(t testing.TB) *scenario {
	s := withItems(2, ada)(t)
	s.workflow(home, model.TokenReads, "NPM_TOKEN")
	return s
}

func (s *scenario) exposureWaits(command wake.Command) (text string) {
	plan := s.preview(command)
	status := statusIn(plan)
	if overview := overviewIn(plan); overview != nil {
		status = overview.Status
	}
	for _, wait := range status.Waiting {
		if wait.Kind == model.WaitCISecrets {
			text += wait.Why + "; " + wait.Cure
		}
	}
	return text
}

func TestNoTurnThatBuildsIsDealtWhileAWorkflowWouldGiveItASecret(t *testing.T) {
	play(t, exposed, wakes, []story[string]{
		{"a new item", nothing, ""},
		{"its claim", func(s *scenario) { s.claim("ada", 1); s.wait(hour) }, ""},
		{"a fix", func(s *scenario) { s.pull(100, adaBot).Checks = model.ChecksFailed; s.wait(hour) }, ""},
		{"a review", func(s *scenario) { s.requestReview(s.pull(100, coworker), coworker, adaBot) }, "ada review 100"},
		{"a reply behind a fix", func(s *scenario) {
			s.pull(100, adaBot).Checks = model.ChecksFailed
			s.comment(2, writer, "@ada-bot why?")
			s.wait(hour)
		}, "ada reply 2"},
		{"an item of another repository", func(s *scenario) { s.foreignIssue("acme/lib", false, true) }, "ada backlog 1"},
		{"the config allows it", func(s *scenario) { s.config.CISecrets = true }, "ada backlog 1"},
		{"the secret is gone", func(s *scenario) { s.workflow(home, model.TokenReads) }, "ada backlog 1"},
		{"the default token writes", func(s *scenario) { s.workflow(home, model.TokenWrites) }, ""},
		{"the default token is unknown", func(s *scenario) { s.workflow(home, model.TokenUnknown) }, ""},
		{"the workflows are unreadable", func(s *scenario) { s.words.workflowsErr = errors.New("502") }, ""},
	})
}

func TestCopilotPushesByItself(t *testing.T) {
	s := listed(t, model.Agent{Name: "cloud", Login: model.Copilot, Route: &model.HostedRoute{Adapter: model.HostedCopilot}})
	s.issues(1)
	s.workflow(home, model.TokenWrites, "NPM_TOKEN")
	s.wantWakes("cloud backlog 1")
	equal(t, "reads of the workflows", s.words.workflowReads, 0)
}

func TestAPulseIsNotTakenOnceAWorkflowHasASecret(t *testing.T) {
	s := withItems(1, ada)(t)
	s.wantWakes("ada backlog 1")
	s.words.workflowsErr = errors.New("502")
	plan := s.do(take("ada"))
	equal(t, "while unreadable", fmt.Sprint(len(plan.Turns), s.state.Agents["ada"].Pulse.Waiting(), plan.Problems), "0 true [502]")
	s.words.workflowsErr = nil
	s.workflow(home, model.TokenReads, "NPM_TOKEN")
	equal(t, "turns", len(s.do(take("ada")).Turns), 0)
	plan = s.do(wake.Nudge{Agent: "ada", Force: true})
	equal(t, "forced pulses", len(tickIn(plan).Pulses), 0)
	contains(t, plan.Notes[0], exposedWhy)
}

func TestAnExposureIsExplainedEverywhereAndAnnouncedOnce(t *testing.T) {
	s := exposed(t)
	const told = exposedWhy + "; add ci-secrets: allow to .github/wake.yml"
	contains(t, s.exposureWaits(wake.Overview{Stored: true}), told)
	contains(t, strings.Join(whyIn(s.preview(wake.Why{Item: ref(2)})).Item.Evidence, "\n"), told)
	contains(t, whyIn(s.preview(wake.Why{Agent: "ada"})).Agent.Reason, told)
	contains(t, tickIn(s.tick()).Agents[0].Reason, told)
	equal(t, "the stored status", s.exposureWaits(wake.Status{}), s.exposureWaits(wake.Overview{}))
	s.wait(hour)
	equal(t, "a second tick commits", s.tick().Changed, false)
	s.workflow(home, model.TokenReads, "OTHER")
	s.tick()
	contains(t, s.exposureWaits(wake.Status{}), "the secret OTHER")
	equal(t, "notices", len(s.notices), 1)
	equal(t, "the notice", s.notices[0].Why, exposedWhy)

	s.config.CISecrets = true
	equal(t, "once allowed", s.exposureWaits(wake.Overview{}), "")
	s.config.CISecrets = false
	s.workflow(home, model.TokenReads)
	s.wantWakes("ada backlog 1")
	equal(t, "once mended", s.exposureWaits(wake.Status{}), "")
}

func TestTokensThatSeeDifferentDefaultsDoNotUndoEachOther(t *testing.T) {
	s := withItems(9, ada, bo)(t)
	for round := range 3 {
		s.workflow(home, model.TokenUnknown)
		plan := s.do(wake.Tick{Targets: []model.Name{"bo"}})
		contains(t, tickIn(plan).Agents[0].Reason, "give that workflow permissions: {contents: read}, or add ci-secrets: allow")
		equal(t, "it commits", plan.Changed, round == 0)
		s.workflow(home, model.TokenReads)
		s.turn("ada", wake.Finish{Committed: true})
	}
	equal(t, "notices", len(s.notices), 1)
}

func TestAWorkerTakesWhatAnAdminsTickHasDealt(t *testing.T) {
	for token, turns := range map[model.DefaultToken]int{model.TokenUnknown: 1, model.TokenWrites: 0} {
		s := withItems(1, ada)(t)
		s.workflow(home, model.TokenReads)
		s.wantWakes("ada backlog 1")
		s.workflow(home, token)
		equal(t, "turns", len(s.do(wake.Tick{}, take("ada")).Turns), turns)
	}
}

func TestWorkflowsAreReadOnlyForWorkThatWouldBePushed(t *testing.T) {
	play(t, exposed, func(s *scenario, want int) {
		s.words.workflowReads = 0
		s.do(wake.Tick{}, take("ada"))
		equal(s.t, "reads", s.words.workflowReads, want)
	}, []story[int]{
		{"there is work", nothing, 1},
		{"there is none", func(s *scenario) { s.tick(); s.end(1, model.Closed); s.end(2, model.Closed) }, 0},
		{"the agent is held", func(s *scenario) { s.do(wake.SetHold{Agent: "ada"}) }, 0},
		{"the key is set", func(s *scenario) { s.config.CISecrets = true }, 0},
	})
}

func TestAnExposureLooksNoFurtherDownALargeBoard(t *testing.T) {
	s := withItems(900, ada)(t)
	s.workflow(home, model.TokenReads, "NPM_TOKEN")
	in, _ := s.input(wake.Tick{})
	equal(t, "items read", len(in.Snapshot.Items), 40)
}
