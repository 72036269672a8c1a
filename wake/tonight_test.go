package wake_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

func tonight(s *scenario, harness explain.Harness) string {
	plan := s.preview(wake.Tonight{Here: map[model.Name]explain.Harness{"ada": harness}})
	equal(s.t, "problems", len(plan.Problems), 0)
	report := wake.ReportOf[*explain.TonightReport](plan)
	lines := list.Map(report.Agents, func(p explain.Prospect) string { return p.Says + " " + p.Next.Item.String() })
	return strings.Join(slices.Concat(lines, report.Plan, report.Costs), "\n")
}

func TestTonightGoesByTheConfigAndTheQueue(t *testing.T) {
	adds := func(agent model.Agent) step {
		return func(s *scenario) { s.config.Agents = with(s.config.Agents, agent) }
	}
	play(t, withItems(2, ada), func(s *scenario, want string) {
		contains(s.t, tonight(s, explain.Harness{Confined: true}), want)
	}, []story[string]{
		{"its first work", nothing, "ada works on this machine, confined, at any hour (hours is not set). It starts with acme/app#1"},
		{"a pulse that waits", func(s *scenario) { s.tick() }, "It starts with acme/app#1"},
		{"no work", func(s *scenario) { s.end(1, model.Closed); s.end(2, model.Closed) }, "For now it is asleep: no work"},
		{"a hold", doing(wake.SetHold{}), "For now it is held until resumed"},
		{"hours", func(s *scenario) {
			s.config.Hours = model.Hours{{Text: "22:00-07:00 UTC", Days: [7]bool{1: true}, From: 22 * hour, To: 7 * hour, Zone: time.UTC}}
		}, "only in the hours 22:00-07:00 UTC. For now it is resting: outside its hours"},
		{"switched off", func(s *scenario) { s.config.Targets.Source = model.TargetDisabled }, "ada does not work, as waking is switched off"},
		{"benched", func(s *scenario) { s.config.Agents[0].Status = model.Benched }, "ada does not work, as it is benched"},
		{"not joined", adds(bo), "bo does not work, as it has joined no machine"},
		{"no target", steps(adds(cloud(1)), func(s *scenario) { s.config.Targets.Names = []model.Name{"cloud"} }), "ada does not work, as targets"},
		{"another machine", steps(adds(bo), func(s *scenario) { s.join("bo") }), "On other machines, while their bridges run: bo."},
		{"one line for equal limits", steps(adds(bo), func(s *scenario) { s.join("bo") }), "ada and bo each take 50 turns of up to 1h30m"},
		{"an unreadable backlog", func(s *scenario) { s.down = backlogSource }, "The backlog cannot be read"},
		{"the backlog", nothing, "with 2 free items now"},
		{"no proof", nothing, "gh-wake runs no tests"},
		{"proof", func(s *scenario) { s.config.Setup, s.config.Verify = []string{"npm ci"}, []string{"npm test"} }, "by: npm ci, then npm test"},
		{"no policy", nothing, "Nothing merges without your word. In"},
		{"a policy", func(s *scenario) { s.config.Land = model.LandReviewed }, "Up to 20 pull requests of low risk a day may merge without your word"},
		{"minutes by slots", adds(cloud(2)), "up to 2880 Actions minutes"},
		{"minutes by turns", adds(cloud(4)), "up to 4500 Actions minutes"},
		{"hosted money", adds(cloud(2)), "cloud takes 50 turns of up to 1h30m (limits.turns-per-day, limits.turn). It stops at $20.00"},
		{"Copilot", adds(model.Agent{Name: "copilot", Route: &model.HostedRoute{Adapter: model.HostedCopilot}}), "cannot cut short. No money limit applies"},
		{"nobody", func(s *scenario) { s.config.Agents, s.state = nil, model.State{} }, "With an API key it stops at $20.00"},
	})
}

func TestTonightSaysWhereNoMoneyLimitApplies(t *testing.T) {
	type harness = explain.Harness
	for _, row := range []struct {
		billed  bool
		limit   model.Dollars
		harness harness
		want    string
	}{
		{false, 0, harness{TellsCost: true}, "No money limit applies, as gh-wake knows of no API key"},
		{false, 5, harness{TellsCost: true}, "It stops at $5.00"},
		{false, 5, harness{}, "No money limit applies, as its harness reports no cost"},
		{false, 5, harness{Session: true}, "No money limit applies, as an open session"},
		{true, 0, harness{TellsCost: true}, "It stops at $20.00"},
		{true, 0, harness{}, "by an estimate"},
		{true, model.NoMoneyLimit, harness{TellsCost: true}, "It pays by the token, and no money limit applies"},
	} {
		s := listed(t, ada)
		s.config.Limits.MoneyPerDay = row.limit
		s.do(wake.Join{Agent: "ada", Route: model.Route{Machine: "laptop", Billed: row.billed}})
		contains(t, tonight(s, row.harness), row.want)
	}
}

func TestTonightSaysHowToLiftAStop(t *testing.T) {
	play(t, withItems(1, ada), func(s *scenario, want string) {
		report := wake.ReportOf[*explain.TonightReport](s.preview(wake.Tonight{}))
		equal(s.t, "the commands", strings.Join(report.Resumes, ", "), want)
	}, []story[string]{
		{"of all", doing(wake.Stop{}), "gh wake resume --all"},
		{"of one", doing(wake.Stop{Agent: "ada"}), "gh wake resume ada"},
		{"but not a hold that ends by itself", doing(wake.SetHold{For: hour}), ""},
	})
}
