package wake_test

import (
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
