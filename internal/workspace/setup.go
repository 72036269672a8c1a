package workspace

import (
	"os"
	"path/filepath"
	"time"

	"example.com/gh-wake/internal/workspace/ondisk"
)

// tickWait is how long the clock of a file system gets to move on.
const tickWait = 50 * time.Millisecond

// SetupDone reports whether this side's files were last set up by a recipe.
func (w *Workspace) SetupDone(recipe string) bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.tree().Setup == recipe
}

// MarkSetup notes that setup has ended, with its recipe, or with none if it failed. The files that were
// written since Prepare are not the agent's, and are not committed for it unless it changes them.
func (w *Workspace) MarkSetup(recipe string) error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	tree := w.tree()
	if tree.Setup = recipe; !w.preparedAt.IsZero() {
		end, err := w.endOfWrites()
		if err != nil {
			return err
		}
		spans := append(tree.SetupRuns, ondisk.Span{From: w.preparedAt, To: end})
		tree.SetupRuns = spans[max(len(spans)-remembered, 0):]
	}
	return writeJSON(filepath.Join(w.folder, stateName), w.state)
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
