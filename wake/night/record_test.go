package night

import (
	"testing"
	"time"

	"example.com/gh-wake/wake/model"
)

func TestRecords(t *testing.T) {
	now := time.Date(2030, 3, 1, 9, 0, 0, 0, time.UTC)
	on := func(kind model.EventType, number int, outcome string) model.Event {
		return model.Event{At: now.Add(-72 * time.Hour), Type: kind, Agent: "ada", Item: model.Ref{Repo: "a/b", Number: number}, Outcome: outcome}
	}
	proof := func(number int, outcome model.ProofOutcome) model.Event {
		return on(model.EventProof, number, string(outcome))
	}
	delivered, mended, paid, old := on(model.EventClaimEnded, 1, "delivered"), proof(1, model.ProofPassed), on(model.EventPulseEnded, 1, "finished"), proof(1, model.ProofFailed)
	delivered.Detail, mended.Rounds, paid.Spend.Cost, old.At = "a/b#2", 1, 3, now.AddDate(0, -2, 0)
	for name, row := range map[string]struct {
		events []model.Event
		want   Record
	}{
		"passes, and is proven again as a pull request": {[]model.Event{proof(1, model.ProofPassed), delivered, proof(2, model.ProofFailed)}, Record{Proved: 1, FirstTry: 1}},
		"fails first":                     {[]model.Event{proof(1, model.ProofFailed), delivered, proof(2, model.ProofPassed)}, Record{Proved: 1}},
		"is mended within its turn":       {[]model.Event{mended}, Record{Proved: 1}},
		"meets a red base first":          {[]model.Event{proof(1, model.ProofRedBase), proof(1, model.FlakyPass)}, Record{Proved: 1, FirstTry: 1}},
		"was handed over red":             {[]model.Event{on(model.EventHanded, 2, ""), proof(2, model.ProofFailed)}, Record{}},
		"first failed before the records": {[]model.Event{old, proof(1, model.ProofPassed)}, Record{}},
		"is sent back twice, lands and is reverted": {
			[]model.Event{paid, paid, on(model.EventSentBack, 2, ""), on(model.EventSentBack, 2, ""), on(model.EventLanded, 2, ""), on(model.EventReverted, 2, ""), on(model.EventEscalated, 3, "bo")},
			Record{Landed: 1, SentBack: 1, Reverted: 1, Escalated: 1, Cost: 6},
		},
	} {
		log := Log{Events: row.events, Roster: []model.Agent{{Name: "ada"}}, From: now.Add(-12 * time.Hour), To: now}
		if got := log.Night().Agents[0].Record; got != row.want {
			t.Errorf("a change that %s: got %+v, want %+v", name, got, row.want)
		}
	}
}
