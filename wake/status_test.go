package wake_test

import (
	"testing"

	"example.com/gh-wake/wake"
)

func TestStatusPhases(t *testing.T) {
	phase := func(s *scenario, want wake.Phase) {
		equal(s.t, "phase", s.preview(wake.Status{}).Status.Agents[0].Phase, want)
	}
	play(t, withItems(1, ada), phase, []story[wake.Phase]{
		{"asleep", nothing, wake.PhaseAsleep},
		{"waking", func(s *scenario) { s.tick() }, wake.PhaseWaking},
		{"working", func(s *scenario) { s.start("ada") }, wake.PhaseWorking},
		{"held", func(s *scenario) { s.do(wake.SetHold{}) }, wake.PhaseHeld},
		{"benched", func(s *scenario) { s.config.Agents[0].Status = wake.Benched }, "benched"},
		{"a stored pulse without entries reads as none", func(s *scenario) {
			s.state.Agents["ada"] = wake.AgentState{Pulse: &wake.Pulse{SentAt: s.now, ExpiresAt: s.now.Add(hour)}}
		}, wake.PhaseAsleep},
	})
}

func TestStatusCountsClaimsAndCapacity(t *testing.T) {
	s := withItems(1, ada)(t)
	s.start("ada")
	status := s.preview(wake.Status{}).Status
	equal(t, "account", status.Accounts[0], wake.AccountStatus{Name: "ada", Running: 1, Free: 2})
	equal(t, "claim", status.Claims[0].Item, ref(1))
}
