package view_test

import (
	"encoding/json"
	"strings"
	"testing"

	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/deal"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/model"
)

func TestQueueOnATerminalAndInAPipe(t *testing.T) {
	report := &explain.QueueReport{Entries: []model.Entry{
		{Item: model.Ref{Repo: "acme/app", Number: 2}, Kind: model.KindFix, Title: "a\tb\nc\x1b[2Jd\u202ee"},
	}}
	for terminal, want := range map[bool]string{
		false: "acme/app#2\tfix\ta b c [2Jd e\n",
		true:  "ITEM        KIND  TITLE\nacme/app#2  fix   a b c [2Jd e\n",
	} {
		var out strings.Builder
		if err := (view.Screen{Out: &out, Terminal: terminal, Width: 80}).Queue(report); err != nil || out.String() != want {
			t.Errorf("terminal %t: got %q, %v; want %q", terminal, out.String(), err, want)
		}
	}
}

// The documented keys are always present, and an empty list is [].
func TestEmptyJSON(t *testing.T) {
	for want, value := range map[string]any{
		`{"release":{"source":"project","title":null},"counts":{"openPrCount":null,"unassignedCurrentReleaseCount":null},"leftOut":null,"idleOut":[],"agents":[],"pulses":[],"committed":false}`: view.TickJSON(&deal.TickReport{}, model.SourceProject, false),
		`{"waiting":[],"agents":[],"accounts":[],"claims":[],"parked":[],"pulls":[],"chains":[],"chainSuggestions":[]}`:                                                                          view.StatusJSON(&explain.OverviewReport{Status: &explain.StatusReport{}}),
		`{"item":null,"agent":"ada"}`: view.ClaimJSON(&wake.ClaimReport{Agent: "ada"}),
		`[]`:                          view.QueueJSON(&explain.QueueReport{}),
		`[{"seq":1,"at":"0001-01-01T00:00:00Z","event":"hold.set","agent":null,"item":null,"outcome":null,"pulse":null,"detail":null,"spend":null}]`: view.LogJSON([]model.Event{{Seq: 1, Type: model.EventHoldSet}}),
		`{"generatedAt":"0001-01-01T00:00:00Z","agents":[{"name":"ada","family":null,"participationStatus":"active","online":false,"signalStatus":"dark","signals":{"activityRecency":null}}]}`: view.WhoJSON(
			&explain.WhoReport{Agents: []explain.AgentPresence{{Name: "ada", Participation: model.Active, Presence: explain.Dark}}}),
	} {
		if got, err := json.Marshal(value); err != nil || string(got) != want {
			t.Errorf("got  %s, %v\nwant %s", got, err, want)
		}
	}
}

func TestTonightWrapsOnlyAtSpacesAndKeepsCommandsWhole(t *testing.T) {
	var out strings.Builder
	command := "git add .github/wake.yml && git commit -m 'Set up gh-wake' && git push"
	view.Screen{Err: &out, Terminal: true, Width: 42}.Tonight(nil, []view.Step{
		{Note: "It stops at twenty dollars (limits.money-per-day)", Command: command},
	})
	if want := "\nStill to do:\n- It stops at twenty dollars\n  (limits.money-per-day):\n    " + command + "\n"; out.String() != want {
		t.Errorf("it printed %q, want %q", &out, want)
	}
}
