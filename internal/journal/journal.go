// Package journal is this machine's record of its turns: what each was told,
// what it printed, and its receipt until the state branch has it. Begin with [Of].
package journal

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"example.com/gh-wake/internal/atomicfile"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/filelock"
	"example.com/gh-wake/internal/filename"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/proc"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"github.com/gofrs/flock"
)

const (
	// 1: the first. 2: a workspace, and what is to be published from it, in place of a worktree.
	journalFormat = 2
	keptRecords   = 200

	recordFile, attendedFile = "turn.json", "attended.lock"
)

// Journal holds a folder for each turn: its record, prompt and output. Receipts
// wait here until they are committed to the state branch.
type Journal struct {
	Dir string
}

// Of returns the journal of an engine's repository.
func Of(e *engine.Engine) Journal {
	return Journal{filepath.Join(e.Folder(e.Dirs.State, e.Site.Repo), "turns")}
}

// LockPath returns the file that a running bridge keeps locked.
func (j Journal) LockPath() string { return filepath.Join(j.Dir, "bridge.lock") }

// Files returns the paths of a turn's files.
func (j Journal) Files(pulse model.PulseID) harness.Files {
	in := func(name string) string { return j.path(pulse, name) }
	return harness.Files{Prompt: in("prompt.md"), Stdout: in("stdout.txt"), Stderr: in("stderr.txt"), Lock: in("lock")}
}

// path returns a file in a turn's folder, or for "" the folder. It escapes the id, which comes from the state branch.
func (j Journal) path(pulse model.PulseID, name string) string {
	return filepath.Join(j.Dir, filename.Escape(string(pulse)), name)
}

// Save stores a record so that it survives a crash.
func (j Journal) Save(record Record) error {
	record.Format = journalFormat
	data, err := json.MarshalIndent(record, "", "  ")
	if err == nil {
		err = atomicfile.Write(j.path(record.Pulse, recordFile), append(data, '\n'))
	}
	if err != nil {
		return fmt.Errorf("writing the journal: %w", err)
	}
	return nil
}

// Records returns the turns, oldest first. With them comes an error that names
// those that could not be read.
func (j Journal) Records() ([]Record, error) {
	folders, err := os.ReadDir(j.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var records []Record
	for _, folder := range folders {
		var record Record
		path := filepath.Join(j.Dir, folder.Name(), recordFile)
		switch data, readErr := os.ReadFile(path); {
		case !folder.IsDir() || errors.Is(readErr, fs.ErrNotExist):
		case readErr != nil || json.Unmarshal(data, &record) != nil || record.Pulse == "":
			err = errors.Join(err, fmt.Errorf("%s is corrupt and is skipped; delete its folder", path))
		case record.Format > journalFormat:
			err = errors.Join(err, fmt.Errorf("%s has format %d, but this build reads %d; run: "+
				"gh extension upgrade wake", path, record.Format, journalFormat))
		default:
			records = append(records, record)
		}
	}
	slices.SortStableFunc(records, func(a, b Record) int { return a.TakenAt.Compare(b.TakenAt) })
	return records, err
}

// Survives reports whether a turn's processes are still running.
func (j Journal) Survives(record Record) bool {
	return record.Process.Survives(j.Files(record.Pulse).Lock)
}

// End ends a turn's processes, and reports whether there were any.
func (j Journal) End(record Record, why string) bool {
	return record.Process.End(j.Files(record.Pulse).Lock, why)
}

// WhyEnded returns the reason for which a turn was ended by another than its bridge, if it was.
func (j Journal) WhyEnded(pulse model.PulseID) string { return proc.WhyEnded(j.Files(pulse).Lock) }

// Attend shows that this process runs a turn, until leave is called. A worker has no other lock that would.
func (j Journal) Attend(pulse model.PulseID) (leave func()) {
	lock := flock.New(j.path(pulse, attendedFile))
	_ = os.MkdirAll(j.path(pulse, ""), 0o700) // saving its record meets the same error, and ends the turn
	_, _ = lock.TryLock()
	return func() { _ = lock.Unlock() }
}

// EndOrphans ends whatever still runs of a dead bridge's turns, also of those whose records are spoilt. There is
// something only if their watchers were killed too. It returns the turns that have no receipt.
func (j Journal) EndOrphans() (open []model.PulseID) {
	records, _ := j.Records() // those that are corrupt are found by their folders
	folders, _ := os.ReadDir(j.Dir)
	for _, folder := range folders {
		pulse := model.PulseID(folder.Name())
		record, _ := list.Find(records, func(r Record) bool { return r.Pulse == pulse })
		record.Pulse = pulse
		if !folder.IsDir() || record.Receipt != nil {
			continue
		}
		if attended, _ := filelock.Held(j.path(pulse, attendedFile)); !attended {
			j.End(record, proc.BridgeEnded)
			open = append(open, pulse)
		}
	}
	return open
}

// lastOn returns the newest record of a turn's item or branch that matches.
func (j Journal) lastOn(turn model.Turn, matches func(Record) bool) Record {
	records, _ := j.Records() // the bridge has warned of those that are corrupt
	last, _ := list.Newest(records, func(r Record) bool {
		sameBranch := turn.Branch != "" && r.Branch == turn.Branch && r.Entry.Item.Repo == turn.Entry.Item.Repo
		return (r.Entry.Item == turn.Entry.Item || sameBranch) && r.Pulse != turn.Pulse.ID && matches(r)
	})
	return last
}

// SessionFor returns the session of the agent's last turn on the same item or branch, unless a sunset has ended it.
func (j Journal) SessionFor(turn model.Turn, adapter config.Adapter) harness.Session {
	return j.lastOn(turn, func(r Record) bool {
		return r.Agent == turn.Pulse.Agent && r.Adapter == adapter && r.Started && !r.TakenAt.Before(turn.SunsetAt)
	}).Session
}

// LastWorkOn returns the work of the last turn that had the same item's workspace, if there was one.
func (j Journal) LastWorkOn(turn model.Turn) *Work {
	return j.lastOn(turn, func(r Record) bool { return r.Work != nil && r.Branch != "" }).Work
}

// Prompt returns what a turn was told, or nothing.
func (j Journal) Prompt(pulse model.PulseID) string {
	prompt, _ := os.ReadFile(j.Files(pulse).Prompt) // a turn that failed early has none
	return string(prompt)
}

// Prune deletes the oldest turns of which nothing is left to do.
func (j Journal) Prune(records []Record) (err error) {
	for _, record := range records[:max(0, len(records)-keptRecords)] {
		if record.Landed && !record.Worktree.exists() {
			err = errors.Join(err, os.RemoveAll(j.path(record.Pulse, "")))
		}
	}
	return err
}

// Draft is what was said in a turn.
type Draft struct {
	Record
	Prompt, Output, Errors string // the last two are the ends only
}

// Draft reads a turn's prompt and output.
func (j Journal) Draft(record Record) Draft {
	files := j.Files(record.Pulse)
	return Draft{
		record, j.Prompt(record.Pulse), cmp.Or(record.Message, string(harness.Tail(files.Stdout))),
		string(harness.Tail(files.Stderr)),
	}
}

// Served reports whether a bridge is running for the journal's repository.
func (j Journal) Served() bool {
	held, _ := filelock.Held(j.LockPath()) // a lock that cannot be read is nobody's
	return held
}
