package verify

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"time"

	"example.com/gh-wake/internal/atomicfile"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

// blank returns a run that has only what names it.
func (a *attempt) blank(commit string) model.Run {
	tree := world.Remember(&a.trees, commit, func() string { return a.Run("rev-parse", commit+"^{tree}") })
	return model.Run{Tree: tree, Commands: a.order.Sum()}
}

// settled returns how the commands do on a commit. A failure is run once more.
func (a *attempt) settled(commit string) model.Run { return a.known(commit, 2) }

// known runs nothing on a tree that has passed on any machine.
func (a *attempt) known(commit string, tries int) model.Run {
	key := a.blank(commit)
	pass, found := list.Find(a.order.Passes, key.Same)
	if !found {
		if pass, found = a.Passes.Find(key); found {
			a.result.Passes = append(a.result.Passes, pass) // the state does not have it yet
		}
	}
	if found {
		return pass
	}
	return a.tried(commit, tries)
}

// tried runs the commands until they pass, so often at most.
func (a *attempt) tried(commit string, tries int) model.Run {
	key := a.blank(commit)
	run, failedBefore := a.failed[runKey{key.Tree, key.Commands}]
	if failedBefore {
		return run
	}
	for try := 0; try < tries && a.Err() == nil; try++ {
		next, err := a.Runner.Run(a.Context(), a.order, commit, a.result.Base)
		a.Fail(err)
		if next.Tree, next.Commands = key.Tree, key.Commands; next.Failure == nil && a.Err() == nil {
			next.Flaky = try > 0
			a.result.Passes = append(a.result.Passes, next)
			a.Passes.Add(next)
			return next
		}
		run = next
	}
	if a.Err() != nil {
		return model.Run{Failure: &model.Failure{}} // what did not run has not passed
	}
	if a.failed == nil {
		a.failed = map[runKey]model.Run{}
	}
	a.failed[runKey{key.Tree, key.Commands}] = run
	return run
}

// Passes is the folder with the trees that have passed on this machine. No confined command can write to it.
type Passes string

// A pass is kept on the machine for this long.
const passKeptFor = 7 * 24 * time.Hour

func (p Passes) path(run model.Run) string {
	return filepath.Join(string(p), run.Commands+"-"+run.Tree)
}

// Find returns the pass of the same commands on the same tree.
func (p Passes) Find(like model.Run) (pass model.Run, found bool) {
	text, err := os.ReadFile(p.path(like))
	found = err == nil && json.Unmarshal(text, &pass) == nil && pass.Same(like)
	return pass, found
}

// Age returns how long ago that was, which without one is very long.
func (p Passes) Age(like model.Run) time.Duration {
	info, err := os.Stat(p.path(like))
	if err != nil {
		return math.MaxInt64
	}
	return time.Since(info.ModTime())
}

// Add keeps a pass, and drops the old ones. If that fails, it is only computed again.
func (p Passes) Add(pass model.Run) {
	entries, _ := os.ReadDir(string(p))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > passKeptFor {
			_ = os.Remove(filepath.Join(string(p), entry.Name()))
		}
	}
	text, _ := json.Marshal(pass)
	_ = atomicfile.Write(p.path(pass), text)
}
