package wake_test

import (
	"testing"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/signals"
)

func TestStatusPhases(t *testing.T) {
	phase := func(s *scenario, want signals.Phase) {
		equal(s.t, "phase", statusIn(s.preview(wake.Status{})).Agents[0].Phase, want)
	}
	play(t, withItems(1, ada), phase, []story[signals.Phase]{
		{"asleep", nothing, signals.PhaseAsleep},
		{"waking", func(s *scenario) { s.tick() }, signals.PhaseWaking},
		{"working", func(s *scenario) { s.start("ada") }, signals.PhaseWorking},
		{"held", func(s *scenario) { s.do(wake.SetHold{}) }, signals.PhaseHeld},
		{"benched", func(s *scenario) { s.config.Agents[0].Status = model.Benched }, "benched"},
		{"a stored pulse without entries reads as none", func(s *scenario) {
			s.state.Agents["ada"] = model.AgentState{Pulse: &model.Pulse{SentAt: s.now, ExpiresAt: s.now.Add(hour)}}
		}, signals.PhaseAsleep},
	})
}

func TestStatusCountsClaimsAndCapacity(t *testing.T) {
	s := withItems(1, ada)(t)
	s.start("ada")
	status := statusIn(s.preview(wake.Status{}))
	equal(t, "account", status.Accounts[0], explain.AccountStatus{Name: "ada", Running: 1, Free: 2})
	equal(t, "claim", status.Claims[0].Item, ref(1))
}

func TestAnAgentThatHasLeftIsOffARosterThatNoFileLists(t *testing.T) {
	joined := func(t testing.TB) *scenario {
		s := listed(t)
		s.issue(1)
		s.join("ada")
		s.do(wake.Checkin{Agent: "ada"})
		return s
	}
	leave := func(s *scenario) { s.do(wake.Leave{Agent: "ada", Machine: "laptop"}) }
	agents := func(s *scenario, want int) {
		equal(s.t, "agents", len(statusIn(s.preview(wake.Status{})).Agents), want)
	}
	play(t, joined, agents, []story[int]{
		{"it leaves", leave, 0},
		{"another machine still runs it", func(s *scenario) { s.do(wake.Join{Agent: "ada", Route: model.Route{Machine: "desk"}}); leave(s) }, 1},
		{"it still has a claim", func(s *scenario) { s.claim("ada", 1); leave(s) }, 1},
		{"and leaves again without", func(s *scenario) { s.claim("ada", 1); leave(s); s.do(wake.Unclaim{Item: ref(1)}); leave(s) }, 0},
		{"it comes back to its hold", func(s *scenario) {
			s.do(wake.SetHold{Agent: "ada", For: hour})
			leave(s)
			s.join("ada")
			s.wantHeldFor("ada", hour)
		}, 1},
	})
}

func TestTheCachedOverviewShowsWhatIsKnownAndReadsNothing(t *testing.T) {
	s := withItems(1, ada)(t)
	in, _ := s.input(wake.Overview{Stored: true})
	full := overviewIn(wake.Decide(in, wake.CachedOverview{}))
	equal(t, "verdicts", len(full.Verdicts), 1)
	equal(t, "the queue", describe(full.Queue.Entries), "backlog 1")

	in.Snapshot = model.NewSnapshot(s.home)
	plan := wake.Decide(in, wake.CachedOverview{})
	equal(t, "needs nothing", plan.Needs.Empty(), true)
	equal(t, "agents", len(overviewIn(plan).Status.Agents), 1)
	equal(t, "knows more", overviewIn(plan).Queue != nil || overviewIn(plan).Verdicts != nil || overviewIn(plan).Status.SawPulls, false)
}

func TestAVerdictHidesNothingThatAPersonMustKnow(t *testing.T) {
	reason := func(s *scenario, want string) {
		contains(s.t, whyIn(s.preview(wake.Why{Agent: "bo", Tick: wake.Tick{Self: []model.Name{"ada"}}})).Agent.Reason, want)
	}
	play(t, withItems(2, ada, bo), reason, []story[string]{
		{"a hold that begins after its turn", func(s *scenario) { s.start("bo"); s.do(wake.SetHold{Agent: "bo"}) }, "and then held until resumed"},
		{"another machine's bridge is off", func(s *scenario) {
			s.tick()
			s.wait(hour)
			s.do(wake.Tick{Targets: []model.Name{"ada"}})
			s.wait(10 * minute)
			s.config.Targets.Source = model.TargetSelf
		}, "no bridge answered its last pulse"},
	})
}

func TestJoiningASecondMachineWarns(t *testing.T) {
	s := team(t, ada)
	route := model.Route{Machine: "desktop", Adapter: "exec"}
	contains(t, s.do(wake.Join{Agent: "ada", Route: route}).Warnings[0], "another machine")
	equal(t, "a bridge's warnings", len(s.do(wake.Join{Agent: "ada", Route: route, Serving: true}).Warnings), 0)
}

func TestAnItemIsWorkOnlySinceAnothersClaimEnded(t *testing.T) {
	s := withItems(1, ada, bo)(t)
	s.claim("bo", 1)
	s.wait(3 * hour)
	for _, event := range s.do(wake.Tick{Targets: []model.Name{"ada"}}).Events {
		if event.Type == model.EventPulseSent {
			equal(t, "since", event.Since, s.now)
			return
		}
	}
	t.Error("no pulse was sent")
}

func TestABriefForAMistypedAgentIsRefused(t *testing.T) {
	s := listed(t)
	s.join("ada")
	s.wantRefusal(wake.PreviewBrief{Agent: "adda"}, fault.Misused, "did you mean ada")
}
