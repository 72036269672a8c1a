package cli

import (
	"strings"
	"testing"

	"example.com/gh-wake/internal/journal"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
)

func TestTheBridgeTellsOfAnEscalation(t *testing.T) {
	var out strings.Builder
	log := newBridgeLog(stampedPrinter{screen: view.Screen{Out: &out, Clock: times.UTC}})
	log.Recorded([]model.Event{{
		Type: model.EventEscalated, Item: model.Ref{Repo: "acme/app", Number: 1}, Title: "Add\x1b search", Agent: "ada",
		Outcome: "bo", Detail: "it was held until 2030-01-07T11:20:00Z",
	}})
	if want := "acme/app#1 (Add search) is escalated from ada to bo: it was held until 2030-01-07 11:20 UTC\n"; out.String() != want {
		t.Errorf("it printed %q, want %q", &out, want)
	}
}

func TestTheBridgeGivesTitlesAndSaysWhyATurnLeftItsItem(t *testing.T) {
	var out strings.Builder
	log := newBridgeLog(stampedPrinter{screen: view.Screen{Out: &out, Clock: times.UTC}})
	issue, pull := model.Ref{Repo: "acme/app", Number: 1}, model.Ref{Repo: "acme/app", Number: 2}
	state := model.State{Work: map[model.Lock]model.Work{{Item: issue}: {Title: "Paint"}, {Item: pull}: {Issue: issue}}}
	log.Ended(journal.Record{
		Agent: "ada", Pulse: "p1", Entry: model.Entry{Item: issue, Kind: model.KindBacklog, Title: "Paint"},
		Receipt: &wake.Finish{Outcome: model.Finished},
	})
	log.Recorded(state.Titled([]model.Event{
		{Type: model.EventPulseEnded, Agent: "ada", Pulse: "p1", Item: issue, Detail: "it asked a question: Red?"},
		{Type: model.EventPulseEnded, Agent: "bo", Pulse: "p2", Item: issue, Detail: "not this machine's"},
		{Type: model.EventClaimEnded, Item: issue, Outcome: string(model.EndDelivered), Detail: pull.String()},
		{Type: model.EventProof, Item: pull, Detail: "proven"},
	}))
	want := `ada ends backlog acme/app#1 (Paint): finished
ada leaves acme/app#1 (Paint): it asked a question: Red?
acme/app#1 (Paint) has the pull request acme/app#2
the work on acme/app#2 (Paint) is proven
`
	if out.String() != want {
		t.Errorf("it printed %q, want %q", &out, want)
	}
}
