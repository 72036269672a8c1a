package engine

import (
	"errors"
	"os"
	"testing"

	"example.com/gh-wake/ghsource"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
)

func TestOneRepositoryBooksAnAccountsLastTurn(t *testing.T) {
	config.RegisterAdapters(config.AdapterExec)
	dirs := config.Dirs{Config: t.TempDir(), State: t.TempDir()}
	joined := "agents:\n- {name: ada, host: github.com, repo: acme/app, adapter: exec, command: [agent]}\n" +
		"- {name: ada, host: github.com, repo: acme/lib, adapter: exec, command: [agent]}\n"
	if err := os.WriteFile(dirs.MachinePath(), []byte(joined), 0o600); err != nil {
		t.Fatal(err)
	}
	open := func(repo model.Repo) (*Engine, wake.Input) {
		e := &Engine{Site: ghsource.Site{Host: "github.com", Repo: repo}, Dirs: dirs, process: newProcess(dirs.State)}
		return e, wake.Input{Accounts: e.Accounts(), Process: e.process.name("laptop")}
	}
	app, seenByApp := open("acme/app")
	lib, seenByLib := open("acme/lib")
	plan := wake.Plan{
		Turns:    []model.Turn{{Pulse: model.Pulse{ID: "p1"}}},
		Accounts: []model.AccountUse{{Account: "max", Running: []model.AccountTurn{{Pulse: "p1"}}}},
	}
	wantRunning := func(when string, want int) {
		t.Helper()
		got := 0
		for _, use := range lib.Accounts().Elsewhere {
			got += len(use.Running)
		}
		if got != want {
			t.Errorf("%s, the other repository sees %d turns, want %d", when, got, want)
		}
	}
	if !app.bookTurns(t.Context(), seenByApp, plan) || lib.bookTurns(t.Context(), seenByLib, plan) {
		t.Fatal("the first must get its turn, and the second must decide again")
	}
	wantRunning("after a booking", 1)
	app.shareAccounts(t.Context(), &Result{}, errors.New("the push failed"))
	wantRunning("after a failed commit", 0)
	app.bookTurns(t.Context(), seenByApp, plan)
	wantRunning("after another booking", 1)
	if err := app.process.lock.Unlock(); err != nil {
		t.Fatal(err)
	}
	wantRunning("after its bridge has died", 0)
}
