package statebranch

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"example.com/gh-wake/internal/sandbox"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

var issue = model.Ref{Repo: "acme/app", Number: 12}

func fullState() model.State {
	moment := model.Moment{At: noon, Seen: []string{"c1"}, Blind: true}
	hold := model.Hold{Author: "owner", Cause: model.CauseOperator, Reason: "a \"quoted\"\nreason ✓", SetAt: noon, ExpiresAt: noon, Account: "max", Except: []model.Name{"bo"}}
	entry := model.Entry{Item: issue, Kind: model.KindFix}
	state := model.State{
		Team: model.Team{Seq: 7, Holds: []model.Hold{hold}, SweptTo: noon, Applied: []model.Applied{{ID: "c1", At: noon}}},
		Agents: map[model.Name]model.AgentState{"bo": {SeenAt: noon}, "ada": {
			Routes: []model.Route{{Machine: "m", Adapter: "exec", Account: "max", Family: "claude"}}, Holds: []model.Hold{hold},
			Pulse: &model.Pulse{
				ID: "p1", Agent: "ada", Type: model.PulseIdleOut, ExpectedAction: "fix", Lifecycle: model.LifecycleIdle, Queue: []model.Entry{entry},
				Forced: true, SentAt: noon, ExpiresAt: noon, Machine: "m", Claimed: entry, TakenAt: noon, StartedAt: noon, Stop: "withdrawn",
			},
			SeenAt: noon, TurnSince: noon, Prompted: true, TurnEnd: &moment, Unanswered: true, LastOutcome: model.Finished, LastEndedAt: noon,
			Recall: &model.Recall{Since: noon, Count: 2, NextAt: noon, GaveUp: true}, Fruitless: []model.Ref{issue}, LimitStrikes: 1,
		}},
		Backoffs: map[model.Name]model.Backoff{"ada": {Strikes: 2, Until: noon, After: model.Finished}, "bo": {Strikes: 1, Until: noon}},
		Work:     map[model.Lock]model.Work{},
	}
	for _, work := range []model.Work{
		{
			Item: issue, Owner: "ada", Login: "owner", Branch: "wake/issue-12", Pull: issue, Issue: issue, DeliveredAt: noon,
			Claim:  &model.Claim{Agent: "ada", Generation: 7, Kind: model.KindFix, TakenAt: noon},
			Mirror: &model.Mirror{Assign: &model.Assignment{Login: "owner", AppliedAt: noon}, Move: &model.Move{Project: "P", Card: "C", Field: "F", From: "a", To: "b"}, Undo: true},
			Spans:  []model.Span{{Agent: "ada", Login: "owner", Start: moment, End: &moment, Head: "abc"}},
			Counts: model.Counts{Turns: 3, Fruitless: 2, FixRounds: 1}, Parked: &model.Parking{Reason: "stuck", Since: moment, Column: "a"},
		},
		{Item: issue, Duty: model.DutyReview, Owner: "bo"},
		{Item: model.Ref{Repo: "Acme/.github", Number: 1}, Duty: model.DutyReply, Owner: "bo"},
		{Item: model.Ref{Repo: "acme/next.js", Number: 1}, Owner: "bo"},
	} {
		state.Work[work.Lock()] = work
	}
	return state
}

func (r remote) wantState(want model.State) {
	r.t.Helper()
	if got := r.read().State; !reflect.DeepEqual(got, want) {
		r.t.Errorf("state:\n got %+v\nwant %+v", got, want)
	}
}

func TestAStateComesBackAsItWasStored(t *testing.T) {
	r, state := localRemote(t), fullState()
	r.store(state)
	r.wantState(state)

	delete(state.Backoffs, "ada")
	delete(state.Work, model.Lock{Item: issue})
	r.store(state)
	r.wantState(state)
}

func TestACorruptFileHarmsNoOther(t *testing.T) {
	paths := []string{"agents/ada.json", "backoff/ada.json", "team.json", "work/acme/app/12.json"}
	for name, texts := range map[string][]string{
		"torn":      {`{"routes": [`, `{"strikes": 2, "un`, "<<<<<<< HEAD\n", ""},
		"senseless": {`{"pulse": {"agent": "bo"}}`, `{"strikes": -1}`, `{"holds": 3}`, `{"item": "acme/app#13"}`},
		"huge":      slices.Repeat([]string{strings.Repeat(" ", maxFileBytes) + "{}"}, len(paths)),
	} {
		t.Run(name, func(t *testing.T) {
			why := map[string]string{"huge": "it has more than 1 MiB"}[name]
			r, want, files := localRemote(t), fullState(), map[string]string{}
			r.store(want)
			for i, path := range paths {
				files[path], want.Damaged = texts[i], append(want.Damaged, damageAt(path, model.Lock{}, why))
			}
			r.edit(files)
			delete(want.Agents, "ada")
			delete(want.Backoffs, "ada")
			delete(want.Work, model.Lock{Item: issue})
			want.Team, want.Damaged[3].Lock.Item = model.Team{}, issue
			r.wantState(want)

			// An item's claim stays unknown until somebody clears it. The rest heals.
			r.log(0)
			want.Damaged = want.Damaged[3:]
			r.wantState(want)
			want.Damaged = nil
			r.store(want)
			r.wantState(want)
		})
	}
}

func TestFilesOfOthersAreKept(t *testing.T) {
	r := localRemote(t)
	r.log(3)
	files := map[string]string{}
	for _, path := range []string{
		"README.md", "handoffs/ada.md", "notes/ä b.txt", "agents/Old Notes.json", "agents/old/ada.json",
		"work/index.json", "work/acme/app/12.bak.json", "log/zz-export.jsonl",
	} {
		files[path] = `{"seq": 900, "note": "mine"}`
	}
	files["meta.json"] = `{"commits": 999}` // the second commit from here compacts
	r.edit(files)
	delete(files, "meta.json")
	if damaged := r.read().State.Damaged; damaged != nil {
		t.Errorf("taken for corrupt: %v", damaged)
	}
	r.log(1)
	r.log(1)
	r.wantLog(0, 1, 5)
	dir := r.clone()
	for path, want := range files {
		if got := string(must(os.ReadFile(filepath.Join(dir, path)))(t)); got != want {
			t.Errorf("%s now holds %q", path, got)
		}
	}
}

func TestAFormatThatThisBuildCannotReadIsRefused(t *testing.T) {
	r := localRemote(t)
	r.log(1)
	r.edit(map[string]string{"format": "\ufeff1\r\n"})
	r.log(1)
	r.edit(map[string]string{"format": "99\n"})
	wantError(t, tryLogging(t, r.machine("owner"), 1), fault.Failed, "format 99", "gh extension upgrade wake")
	r.edit(map[string]string{"format": "?"})
	wantError(t, tryLogging(t, r.machine("owner"), 1), fault.Failed, "holds no version", "restore it")
}

func TestABranchThatIsNotOursIsRefused(t *testing.T) {
	t.Parallel()
	for _, files := range []map[string]string{{"README.md": "# app"}, {"format": "#!/bin/sh\ngofmt -w ."}} {
		b := hostedRemote(t, sandbox.World{Files: files}).machine("owner")
		b.Name = "main"
		wantError(t, tryLogging(t, b, 1), fault.Misused, "main is not gh-wake's", "state-branch")
	}
}
