package workspace

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"example.com/gh-wake/internal/workspace/ondisk"
	"example.com/gh-wake/wake/list"
)

// tickWait is how long the clock of a file system gets to move on.
const tickWait = 50 * time.Millisecond

// SetupDone reports whether this side's files were last set up by a recipe.
func (w *Workspace) SetupDone(recipe string) bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.tree().Setup == recipe
}

// SetUp runs the steps of a recipe. What they write is not the agent's, even if they fail or the
// process dies, and is not committed for the agent unless it changes that.
func (w *Workspace) SetUp(recipe string, steps func() error) error {
	err := w.changeTree(func(tree *tree) (err error) {
		tree.SetupFrom, err = w.endOfWrites()
		return err
	})
	if err != nil {
		return err
	}
	failure := steps()
	return errors.Join(failure, w.changeTree(func(tree *tree) error {
		if failure == nil {
			tree.Setup = recipe
		}
		return w.closeSetupRun()
	}))
}

func (w *Workspace) changeTree(change func(*tree) error) error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if err := change(w.tree()); err != nil {
		return err
	}
	return w.writeState()
}

func (w *Workspace) closeSetupRun() error {
	tree := w.tree()
	if tree.SetupFrom.IsZero() {
		return nil
	}
	end, err := w.endOfWrites()
	if err == nil {
		spans := append(tree.SetupRuns, ondisk.Span{From: tree.SetupFrom, To: end})
		tree.SetupRuns, tree.SetupFrom = list.Tail(spans, remembered), time.Time{}
	}
	return err
}

// fileTime is the time that a file gets if it is written now, which lags behind the real one.
func (w *Workspace) fileTime() (time.Time, error) {
	clock := filepath.Join(w.folder, "clock")
	if err := os.WriteFile(clock, []byte{'\n'}, 0o600); err != nil {
		return time.Time{}, err
	}
	info, err := os.Stat(clock)
	if err != nil {
		return time.Time{}, err
	}
	return info.ModTime(), nil
}

// endOfWrites returns a time that is before that of every file written from now on, and as late as can be.
func (w *Workspace) endOfWrites() (time.Time, error) {
	first, err := w.fileTime()
	now := first
	for start := time.Now(); err == nil && now.Equal(first) && time.Since(start) < tickWait; {
		time.Sleep(time.Millisecond)
		now, err = w.fileTime()
	}
	return now.Add(-time.Nanosecond), err
}
