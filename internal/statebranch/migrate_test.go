package statebranch

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"example.com/gh-wake/wake/model"
)

func TestFormatOnesFailedNoticesMoveIntoTheOutbox(t *testing.T) {
	r := localRemote(t)
	r.log(1)
	r.edit(map[string]string{"format": "1\n", "team.json": `{"seq": 1, "unposted": [
		{"kind": "parked", "item": "acme/app#1", "agent": "ada", "why": "no progress", "at": "2026-01-10T11:00:00Z", "tries": 2}]}`})
	migrated := r.read().State
	if len(migrated.Outbox) != 1 || !strings.Contains(fmt.Sprint(migrated.Outbox[0].Message), "parked acme/app#1 ada no progress") {
		t.Fatalf("the outbox is %+v", migrated.Outbox)
	}

	r.store(migrated) // it changes nothing in the team
	dir := r.clone()
	if format, team := r.git(dir, "show", "HEAD:format"), r.git(dir, "show", "HEAD:team.json"); format != "2" || strings.Contains(team, "unposted") {
		t.Errorf("after the first commit the format is %s, and the team is %s", format, team)
	}
	if stored := r.read().State; !reflect.DeepEqual(stored, migrated) {
		t.Errorf("got %+v\nwant %+v", stored, migrated)
	}
}

func TestEveryKindOfWriteIsReadBackInItsOrder(t *testing.T) {
	r := localRemote(t)
	var outbox []model.Write
	for i, message := range []model.Message{
		model.Notice{Kind: model.WaitParked, Item: issue, Why: "why", At: noon},
		model.TurnReport{Agent: "ada", Text: "done", Authors: []model.Login{"owner"}},
		model.Reply{Comment: "c1", Refused: true, Text: "no"},
		model.ChainPage{Run: "r1", Summary: true, Close: []model.Ref{issue}},
		model.PullRequest{Submission: model.Submission{Declared: true, Title: "T", Head: "abc", Size: model.Size{Files: 1}}, Issue: issue, Assessment: model.Assessment{Cost: 1.5}},
		model.EvidenceNote{Assessment: model.Assessment{Pull: issue, State: model.PullHeld}},
		model.RepairIssue{Branch: "main", Red: model.RedBase{Commit: "abc", Since: noon}},
		model.RepairDone{Commit: "abc"},
		model.ProtectedNote{Paths: []string{"CODEOWNERS"}, Patch: "+<é>", Cut: true},
		model.AgentComment{Text: "hello", Thread: "i1"},
		model.Question{Text: "which?", To: []model.Login{"owner"}},
		model.PersonsAnswer{By: "owner", To: "ada", Text: "this"},
		model.CallNote{Login: "owner", Kind: model.WaitPlan, Why: "why"},
		model.PlanNote{Agent: "ada", PlanDraft: model.PlanDraft{Tasks: []model.PlannedTask{{Item: issue, Title: "T"}}}},
		model.Discard{},
		model.AgentReview{Verdict: model.Approve, Head: "abc", As: "ada-bot"},
		model.NewIssue{Title: "more", Parent: issue, BlockedBy: []model.Ref{issue}},
	} {
		outbox = append(outbox, model.Write{
			Key: fmt.Sprintf("k-%03d", i), Item: issue, At: noon, Message: message, Attempts: 1, Senders: []model.Sender{{Login: "owner"}},
			Sending: &model.Sending{Process: model.Process{ID: "p", Machine: "m"}, Login: "owner", Until: noon},
		})
	}
	r.store(model.State{Outbox: outbox})
	r.edit(map[string]string{"outbox/odd.json": `{"kind": "merge", "key": "odd", "item": "acme/app#1", "message": {}}`})
	state := r.read().State
	if !reflect.DeepEqual(state.Outbox, outbox) {
		t.Errorf("got %#v\nwant %#v", state.Outbox, outbox)
	}
	if len(state.Damaged) != 1 || state.Damaged[0].Path != "outbox/odd.json" {
		t.Errorf("the damage is %v", state.Damaged)
	}
}
