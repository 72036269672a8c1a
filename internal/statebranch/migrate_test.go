package statebranch

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"example.com/gh-wake/wake"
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
	var outbox []wake.Write
	for i, message := range []wake.Message{
		wake.Notice{Kind: wake.WaitParked, Item: issue, Why: "why", At: noon},
		wake.Report{Agent: "ada", Text: "done", Authors: []wake.Login{"owner"}},
		wake.Reply{Comment: "c1", Refused: true, Text: "no"},
		wake.ChainPage{Run: "r1", Summary: true, Close: []wake.Ref{issue}},
		wake.PullRequest{Submission: wake.Submission{Declared: true, Title: "T", Head: "abc", Size: wake.Size{Files: 1}}, Issue: issue, Cost: 1.5},
		wake.ProtectedNote{Paths: []string{"CODEOWNERS"}, Patch: "+<é>", Cut: true},
		wake.AgentComment{Text: "hello", Thread: "i1"},
		wake.Question{Text: "which?"},
		wake.AgentReview{Verdict: wake.Approve, Head: "abc", As: "ada-bot"},
		wake.NewIssue{Title: "more", Parent: issue, BlockedBy: []wake.Ref{issue}},
	} {
		outbox = append(outbox, wake.Write{
			Key: fmt.Sprintf("k-%03d", i), Item: issue, At: noon, Message: message, Attempts: 1, Senders: []wake.Sender{{Login: "owner"}},
			Sending: &wake.Sending{Process: wake.Process{ID: "p", Machine: "m"}, Login: "owner", Until: noon},
		})
	}
	r.store(wake.State{Outbox: outbox})
	r.edit(map[string]string{"outbox/odd.json": `{"kind": "merge", "key": "odd", "item": "acme/app#1", "message": {}}`})
	state := r.read().State
	if !reflect.DeepEqual(state.Outbox, outbox) {
		t.Errorf("got %#v\nwant %#v", state.Outbox, outbox)
	}
	if len(state.Damaged) != 1 || state.Damaged[0].Path != "outbox/odd.json" {
		t.Errorf("the damage is %v", state.Damaged)
	}
}
