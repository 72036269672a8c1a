package wake_test

import (
	"fmt"
	"testing"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

func TestTargets(t *testing.T) {
	type names = []model.Name
	for _, row := range []struct {
		name   string
		config model.Targets
		tick   wake.Tick
		want   string
	}{
		{"self by default", model.Targets{}, wake.Tick{Self: names{"bo"}}, "[bo]"},
		{"self without an agent", model.Targets{}, wake.Tick{}, "[]"},
		{"the team in the Action", model.Targets{}, wake.Tick{Hosted: true}, "[ada bo cy dee]"},
		{"self in the Action", model.Targets{Source: model.TargetSelf}, wake.Tick{Hosted: true}, "[]"},
		{"team", model.Targets{Source: model.TargetTeam}, wake.Tick{Self: names{"bo"}}, "[ada bo cy dee]"},
		{"subscribers", model.Targets{Source: model.TargetSubscribers}, wake.Tick{}, "[dee]"},
		{"participants", model.Targets{Source: model.TargetParticipants}, wake.Tick{}, "[ada bo dee]"},
		{"disabled", model.Targets{Source: model.TargetDisabled}, wake.Tick{Self: names{"bo"}}, "[]"},
		{"a list in the file", model.Targets{Names: names{"bo"}}, wake.Tick{Self: names{"ada"}}, "[bo]"},
		{"an explicit list, by name or login", model.Targets{Names: names{"bo"}}, wake.Tick{Targets: names{"ada-bot", "ada"}}, "[ada]"},
	} {
		t.Run(row.name, func(t *testing.T) {
			s := listed(t, ada, bo, model.Agent{Name: "cy", Status: model.Benched})
			s.join("dee")
			s.config.Targets = row.config
			report := tickIn(s.do(row.tick))
			var got names
			for _, verdict := range report.Agents {
				got = append(got, verdict.Name)
			}
			equal(t, "targets", fmt.Sprint(got), row.want)
			equal(t, "says why nobody", report.WhyNobody != "", len(got) == 0)
		})
	}
}

func TestAnUnknownTargetIsAnError(t *testing.T) {
	team(t, ada).wantRefusal(wake.Tick{Targets: []model.Name{"eve"}}, fault.Misused, "the roster has ada")
	_, err := model.ParseTargetSource("all")
	equal(t, "fault", fault.Of(err), fault.Misused)
}

func TestAnUnknownTargetInTheConfigStopsNobodyElse(t *testing.T) {
	s := withItems(1, ada)(t)
	s.config.Targets = model.Targets{Names: []model.Name{"eve", "ada"}}
	contains(t, s.wantWakes("ada backlog 1").Warnings[0], `targets in .github/wake.yml has an unknown agent "eve"`)
}

func TestNothingOverridesBenching(t *testing.T) {
	s := withItems(1, model.Agent{Name: "ada", Status: model.Benched})(t)
	equal(t, "woken", s.verdict("ada").Wake, false)
	s.wantRefusal(wake.Nudge{Agent: "ada", Force: true}, fault.Failed, "benched")
	s.wantRefusal(wake.Next{Agent: "ada"}, fault.Failed, "benched")
}

func TestAForkWakesNobodyFromAnInheritedConfig(t *testing.T) {
	fork := func(named model.Repo) step { return func(s *scenario) { s.home.Fork, s.config.Repo = true, named } }
	play(t, withItems(1, ada), wakes, []story[string]{
		{"it names the parent", fork("upstream/app"), ""},
		{"it names no repository", fork(""), ""},
		{"it names the fork", fork("Acme/App"), "ada backlog 1"},
	})
}

func TestDisablingStopsAPulseThatWasSent(t *testing.T) {
	s := withItems(1, ada)(t)
	s.tick()
	s.config.Targets.Source = model.TargetDisabled
	equal(t, "turns", len(s.do(take("ada")).Turns), 0)
	equal(t, "outcome", s.outcomes(model.EventPulseEnded), "no-send")
}

func TestAnExplicitListOutranksDisabled(t *testing.T) {
	s := withItems(1, ada)(t)
	s.config.Targets.Source = model.TargetDisabled
	equal(t, "item", s.start("ada").Entry.Item, ref(1))
}
