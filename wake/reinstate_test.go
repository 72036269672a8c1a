package wake_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
)

func TestLostCommitsAreReportedAndTheirClaimsPutBack(t *testing.T) {
	for _, loss := range []string{"deleted", "rewound"} {
		t.Run(loss, func(t *testing.T) {
			s := withItems(2, ada, bo)(t)
			var left model.State
			if loss == "rewound" {
				left = s.state
			}
			turn := s.start("ada")
			earlier := s.state
			s.state = left

			contains(t, strings.Join(s.do(wake.Reinstate{Earlier: earlier}).Warnings, "\n"), "deleted or rewound")
			equal(t, "the claim", *s.work(1).Claim, *earlier.Work[model.Lock{Item: ref(1)}].Claim)
			equal(t, "the turn", s.state.Agents["ada"].Pulse.ID, turn.Pulse.ID)
			equal(t, "the sequence goes on", s.state.Team.Seq, earlier.Team.Seq+1)
			s.wantWakes("") // while the other bridges put back what they know
			s.wait(2 * minute)
			s.wantWakes("bo backlog 2")
		})
	}
}

func TestAnOlderMemoryUndoesNothing(t *testing.T) {
	s := withItems(1, ada, bo)(t)
	s.start("ada")
	older := s.state
	s.wait(minute)
	s.finish("ada", stoppedTurn)
	s.do(wake.Unclaim{Item: ref(1)})
	s.wait(minute)
	s.claim("bo", 1)
	s.do(wake.Reinstate{Earlier: older})
	equal(t, "the holder", s.work(1).Claim.Agent, "bo")
	equal(t, "ada's turn", s.state.Agents["ada"].Pulse, nil)
}

func TestAPulseThatARewindBringsBackIsNotDeliveredAgain(t *testing.T) {
	s := withItems(1, ada)(t)
	s.wantWakes("ada backlog 1")
	waiting := s.state
	s.do(take("ada"))
	s.finish("ada", stoppedTurn)
	earlier := s.state
	s.state = waiting
	s.do(wake.Reinstate{Earlier: earlier})
	s.wait(2 * minute)
	equal(t, "turns", len(s.do(take("ada")).Turns), 0)
}

// everything has a running turn, holds, a chain, a handoff and an unsent write.
func everything(t *testing.T) *scenario {
	s := withItems(2, ada, bo)(t)
	s.start("ada")
	s.do(wake.SetHold{Agent: "bo"}, wake.Stop{})
	task := model.Task{Node: model.Node{Name: "task", Item: ref(2)}, Repo: home}
	s.state.Chains = []model.Chain{{Node: model.Node{Name: "plan"}, Waves: []model.Wave{{Tasks: []model.Task{task}}}}}
	s.state.Handoffs["bo"] = []model.Handoff{{Agent: "bo", Work: []model.Standing{{Item: ref(1)}}}}
	s.state.Outbox = []model.Write{{Key: "k", Item: ref(1), Message: model.Notice{Item: ref(1)}}}
	return s
}

func TestHoldsChainsAndHandoffsArePutBackUnlessAPersonHasResumedSince(t *testing.T) {
	s := everything(t)
	earlier := s.state
	s.state = model.State{}
	s.wait(minute)
	resumed := model.Event{Type: model.EventHoldCleared, Agent: "bo", At: earlier.Team.Holds[0].SetAt.Add(minute), Detail: "by @owner"}
	s.do(wake.Reinstate{Earlier: earlier, Log: []model.Event{resumed}})
	equal(t, "the stop", s.state.Team.Holds[0].String(), earlier.Team.Holds[0].String())
	equal(t, "the turn is to end", s.state.Agents["ada"].Pulse.Stop != "", true)
	equal(t, "bo's own holds", len(s.state.Agents["bo"].Holds), 0)
	equal(t, "chains, handoffs and writes", [3]int{len(s.state.Chains), len(s.state.Handoffs["bo"]), len(s.state.Outbox)}, [3]int{1, 1, 1})
}

func TestARenameLeavesNoItemBehindAndChangesNoInput(t *testing.T) {
	state := everything(t).state
	items := func(state model.State) string {
		data, err := json.Marshal([]any{state.Agents, state.Chains, state.Handoffs, state.Outbox, slices.Collect(maps.Values(state.Work)), slices.Collect(maps.Keys(state.Work))})
		equal(t, "the error", err, nil)
		return strings.ReplaceAll(string(data), "implement acme/app", "") // a text, which GitHub redirects
	}
	before := items(state)
	equal(t, "the renamed state", items(model.Renamed(state, "ACME/app", "corp/shop")), strings.ReplaceAll(before, "acme/app", "corp/shop"))
	equal(t, "the input", items(state), before)
}

func TestALostFileHoldsThoseWhomItMayHaveHeld(t *testing.T) {
	s := withItems(2, ada, bo)(t)
	s.state.Damaged = []model.Damage{{Path: "agents/ada.json", Agent: "ada"}}
	s.do(wake.Restored{})
	s.state.Damaged = nil
	s.wantWakes("bo backlog 1")
}
