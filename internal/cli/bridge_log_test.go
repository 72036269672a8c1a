package cli

import (
	"strings"
	"testing"

	"example.com/gh-wake/internal/view"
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
