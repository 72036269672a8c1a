package engine_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/testenv"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/model"
)

const (
	stateRef  = "refs/heads/wake-state"
	backupRef = "refs/wake/state/backup/wake-state"
)

// machine starts processes that share a cache and a machine id.
func (s *stage) machine() (start func() *engine.Engine, id string) {
	cache, state := s.TempDir(), s.TempDir()
	start = func() *engine.Engine {
		e, err := openAt(s.server.URL(), cache, state)
		s.ok(err)
		return e
	}
	id, err := start().Dirs.MachineID()
	s.ok(err)
	return start, id
}

// byHand runs git commands in a clone of the state branch, after writing some files there.
func (s *stage) byHand(files map[string]string, commands ...string) {
	s.Helper()
	git := s.rival.Git(s.TempDir()).With("user.name", "Owner").With("user.email", "owner@example.com")
	_, err := git.Run(s.Context(), nil, "clone", "--template=", "--branch=wake-state", s.server.URL()+"/acme/app.git", ".")
	s.ok(err)
	for path, text := range files {
		s.ok(os.WriteFile(filepath.Join(git.Dir, path), []byte(text), 0o600))
	}
	for _, command := range commands {
		_, err := git.Run(s.Context(), nil, strings.Fields(command)...)
		s.ok(err)
	}
}

func joinOn(machine string) wake.Join {
	return wake.Join{Agent: "ada", Route: model.Route{Machine: machine, Adapter: "exec"}}
}

func (s *stage) waiting(e *engine.Engine) []model.Wait {
	result, err := e.Preview(s.Context(), wake.Status{})
	s.ok(err)
	return wake.ReportOf[*explain.StatusReport](result.Plan).Waiting
}

func TestAStopOutlastsALossOfState(t *testing.T) {
	testenv.Long(t)
	const (
		commit, amend, push = "commit --no-gpg-sign -am Edit", "commit --no-gpg-sign --amend -am Edit", "push -f origin HEAD"
		noBackup            = " :" + backupRef
	)
	comma := map[string]string{"team.json": `{"seq": 3,}`}
	for name, c := range map[string]struct {
		files    map[string]string
		commands []string
		cached   bool
		want     string
	}{
		"deleted":                 {nil, []string{"push origin :" + stateRef}, false, "lunch"},
		"rewound":                 {nil, []string{"push -f origin HEAD~:" + stateRef}, false, "lunch"},
		"a stray comma":           {comma, []string{commit, push}, false, "lunch"},
		"emptied":                 {map[string]string{"team.json": "{}", "format": ""}, []string{commit, push}, false, "lunch"},
		"files deleted":           {nil, []string{"rm -r team.json agents", commit, push}, false, "lunch"},
		"from the history":        {comma, []string{commit, push + noBackup}, false, "lunch"},
		"deleted, from the cache": {nil, []string{"push origin :" + stateRef + noBackup}, true, "lunch"},
		"a comma, from the cache": {comma, []string{amend, push + noBackup}, true, "lunch"},
		"beyond repair":           {comma, []string{amend, push + noBackup}, false, "team.json on the state branch is corrupt"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStage(t)
			start, id := s.machine()
			s.do(start(), joinOn(id))
			s.do(start(), wake.Stop{Reason: "lunch"})
			if s.byHand(c.files, c.commands...); !c.cached {
				start = s.other
			}
			s.wantIn(s.waiting(start()), c.want)
			e := start()
			s.wantIn(s.do(e, wake.Tick{}).Warnings, "state branch")
			s.server.Advance(2 * time.Minute)
			s.want("later warnings", s.do(s.rival, wake.Tick{}).Warnings, "[]")
			s.want("pulses", s.events(model.EventPulseSent), "[]")
			s.do(s.rival, wake.Resume{}, wake.Tick{})
			s.want("pulses once it is resumed", s.events(model.EventPulseSent), "[ada]")
		})
	}
}

func TestARunningProcessPutsBackClaimsOnceWithoutABackup(t *testing.T) {
	s := newStage(t)
	e := s.watched()
	_, err := e.Commit(t.Context(), wake.Claim{Agent: "ada", Item: first}) // with no mirror to protect it
	s.ok(err)
	s.byHand(nil, "push origin :"+stateRef+" :"+backupRef)
	_, err = e.Preview(t.Context()) // which must not make it forget
	s.ok(err)
	s.wantIn(s.do(e).Warnings, "deleted or rewound")
	s.want("later warnings", s.do(e).Warnings, "[]")
	_, err = s.rival.Do(t.Context(), wake.Claim{Agent: "bo", Item: first})
	s.wantIn(err, "claimed by ada")
}

func TestASetUpAfterAnUninstallIsAFirstRun(t *testing.T) {
	s := newStage(t)
	uninstalled, _ := s.machine()
	offline, id := s.machine()
	s.do(offline(), joinOn(id), wake.Stop{})
	s.do(uninstalled()) // as an unclaim afterwards does, this fills the cache again
	s.byHand(nil, "push origin :"+stateRef+" :"+backupRef)
	s.want("warnings", s.do(uninstalled(), joinOn("new"), wake.Tick{}).Warnings, "[]")
	s.want("pulses", s.events(model.EventPulseSent), "[ada]")
	s.want("what an old cache brings back", s.do(offline()).State.Team.Holds, "[]")
}
