package engine

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"example.com/gh-wake/internal/atomicfile"
	"example.com/gh-wake/internal/filelock"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// The lock is held only over local files, so a longer wait means that its holder stands still.
const accountsPatience = 2 * time.Second

var errAccountsMoved = errors.New("another repository has used the accounts meanwhile")

// accountsFile tells a machine's other repositories what one of them uses of its accounts. It is a copy of
// what the state says, so the next commit replaces one that is lost.
type accountsFile struct {
	Seq  int64              `json:"seq"` // of that state
	Uses []model.AccountUse `json:"uses"`
	// Takers has the process that runs each of this machine's turns, which end with it.
	Takers map[model.PulseID]string `json:"takers,omitempty"`
}

func (e *Engine) accountsDir() string { return filepath.Join(e.Dirs.State, "accounts") }

func (e *Engine) accountsPath(host string, repo model.Repo) string {
	return folderOf(e.accountsDir(), host, repo) + ".json"
}

func readAccounts(path string) (file accountsFile) {
	if data, err := os.ReadFile(path); err != nil || json.Unmarshal(data, &file) != nil {
		return accountsFile{}
	}
	return file
}

// Accounts returns what the machine's other repositories use of its accounts. It sends no request, and any goroutine
// may call it.
func (e *Engine) Accounts() (shared model.SharedAccounts) {
	if e.Dirs.State == "" {
		return shared
	}
	machine, _ := e.Dirs.Machine() // whoever needs more of it reports its fault
	for _, sub := range machine.For(e.Site.Host, e.Site.Repo) {
		shared.Joined = append(shared.Joined, sub.Agent)
	}
	seen := []string{e.accountsPath(e.Site.Host, e.Site.Repo)}
	for _, sub := range machine.Subscriptions {
		path := e.accountsPath(sub.Host, sub.Repo)
		if len(shared.Joined) == 0 || slices.Contains(seen, path) {
			continue
		}
		seen = append(seen, path)
		file := readAccounts(path)
		for _, use := range file.Uses {
			use.Running = list.Without(use.Running, func(t model.AccountTurn) bool {
				taker := file.Takers[t.Pulse]
				return taker != "" && isFree(e.process.lockOf(taker))
			})
			shared.Elsewhere = append(shared.Elsewhere, use)
		}
	}
	return shared
}

// bookTurns records a plan's new turns before they are committed, so that no two repositories take an account's
// last one. It reports false if the plan must be made again, as another has come between.
func (e *Engine) bookTurns(ctx context.Context, in wake.Input, plan wake.Plan) bool {
	return len(plan.Turns) == 0 || !errors.Is(e.writeAccounts(ctx, plan, &in), errAccountsMoved)
}

// shareAccounts records what the state uses after a commit. After one that failed, it takes the booking back.
func (e *Engine) shareAccounts(ctx context.Context, result *Result, failure error) {
	if failure == nil {
		if err := e.writeAccounts(ctx, result.Plan, nil); err != nil && ctx.Err() == nil {
			result.Warnings = append(result.Warnings,
				"other repositories cannot be told what the accounts use; check XDG_STATE_HOME: "+err.Error())
		}
	} else if before := e.beforeBooking; before != nil {
		// Should this fail, the next commit mends it.
		_ = e.editAccounts(context.WithoutCancel(ctx), func(accountsFile) (accountsFile, error) { return *before, nil })
	}
	e.beforeBooking = nil
}

// writeAccounts stores a plan's use. With the input that it was made from, that is a booking.
func (e *Engine) writeAccounts(ctx context.Context, plan wake.Plan, booking *wake.Input) error {
	if len(plan.Accounts) == 0 {
		return nil
	}
	return e.editAccounts(ctx, func(old accountsFile) (accountsFile, error) {
		if booking != nil && !reflect.DeepEqual(booking.Accounts, e.Accounts()) {
			return old, errAccountsMoved
		}
		if booking != nil && e.beforeBooking == nil {
			e.beforeBooking = &old
		}
		// A slower process must not undo what a newer state says. An old file may be of a state that was reset since.
		info, err := os.Stat(e.accountsPath(e.Site.Host, e.Site.Repo))
		if err == nil && old.Seq > plan.State.Team.Seq && e.beforeBooking == nil &&
			time.Since(info.ModTime()) < raceTimeout {
			return old, nil
		}
		next := accountsFile{Seq: plan.State.Team.Seq, Uses: plan.Accounts, Takers: map[model.PulseID]string{}}
		for _, agent := range plan.State.Agents {
			if agent.Pulse.Live() && old.Takers[agent.Pulse.ID] != "" {
				next.Takers[agent.Pulse.ID] = old.Takers[agent.Pulse.ID]
			}
		}
		if booking != nil && booking.Process.Machine != "" && e.process.showAlive(booking.Process) {
			for _, turn := range plan.Turns {
				next.Takers[turn.Pulse.ID] = booking.Process.ID
			}
		}
		return next, nil
	})
}

func (e *Engine) editAccounts(ctx context.Context, change func(accountsFile) (accountsFile, error)) error {
	ctx, cancel := context.WithTimeout(ctx, accountsPatience)
	defer cancel()
	path := e.accountsPath(e.Site.Host, e.Site.Repo)
	return filelock.With(ctx, filepath.Join(e.accountsDir(), "all"), func() error {
		old := readAccounts(path)
		next, err := change(old)
		before, _ := json.Marshal(old) // both hold only texts, numbers and times
		after, _ := json.Marshal(next)
		if err != nil || slices.Equal(before, after) {
			return err
		}
		return atomicfile.Write(path, after)
	})
}
