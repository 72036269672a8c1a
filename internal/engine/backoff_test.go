package engine_test

import (
	"testing"
	"time"

	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/deal"
	"example.com/gh-wake/wake/model"
)

// failTurns lets both agents fail one turn.
func (s *stage) failTurns() {
	var takes, receipts []wake.Command
	route := model.Route{Machine: "m", Adapter: "exec"}
	for _, name := range []model.Name{"ada", "bo"} {
		takes = append(takes, wake.Join{Agent: name, Route: route}, wake.Tick{Targets: []model.Name{name}}, wake.Take{Agent: name, Machine: "m", Slots: 4})
	}
	result, err := s.rival.Commit(s.Context(), takes...)
	s.ok(err)
	s.want("turns", len(result.Turns), 2)
	for _, turn := range result.Turns {
		receipts = append(receipts, wake.Finish{Agent: turn.Pulse.Agent, Pulse: turn.Pulse.ID, Outcome: "failed", Ran: true})
	}
	_, err = s.rival.Commit(s.Context(), receipts...)
	s.ok(err)
}

// restart decides with a new engine and cache, and returns who is ready.
func (s *stage) restart() (ready []model.Name, result engine.Result) {
	result, err := s.other().Preview(s.Context(), wake.Tick{})
	s.ok(err)
	for _, agent := range wake.ReportOf[*deal.TickReport](result.Plan).Agents {
		if agent.Signals.Ready.On {
			ready = append(ready, agent.Name)
		}
	}
	return ready, result
}

func TestBackoffSurvivesARestartAndExpiresByItself(t *testing.T) {
	s := newStage(t)
	s.failTurns()
	ready, _ := s.restart()
	s.want("ready at once", ready, "[]")
	s.server.Advance(61 * time.Second)
	ready, _ = s.restart()
	s.want("ready after a minute", ready, "[ada bo]")
}

func TestACorruptBackoffIsRestored(t *testing.T) {
	s := newStage(t)
	s.failTurns()
	s.commitByHand("wake-state", "backoff/ada.json", `{"strikes": 1, "until": "soon"}`)
	ready, result := s.restart()
	s.want("ready", ready, "[]")
	s.wantIn(result.Warnings, "backoff/ada.json")
}
