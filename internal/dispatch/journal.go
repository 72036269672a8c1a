package dispatch

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"example.com/gh-wake/internal/atomicfile"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/proc"
	"example.com/gh-wake/wake"
)

const (
	journalFormat = 1
	keptRecords   = 200
)

// Record is what this machine keeps of one turn.
type Record struct {
	Format     int             `json:"format"`
	Pulse      wake.PulseID    `json:"pulse"`
	Agent      wake.Name       `json:"agent"`
	Entry      wake.Entry      `json:"entry"`
	TakenAt    time.Time       `json:"takenAt"`
	TimeLimit  time.Duration   `json:"timeLimit"`
	Worktree   *Worktree       `json:"worktree,omitempty"` // until it is removed
	Process    proc.Group      `json:"process,omitempty"`
	Adapter    config.Adapter  `json:"adapter,omitempty"`
	Started    bool            `json:"started,omitempty"`
	Session    harness.Session `json:"session,omitzero"`  // for the next turn on the item
	Message    string          `json:"message,omitempty"` // the agent's last
	Branch     string          `json:"branch,omitempty"`
	Author     Author          `json:"author,omitempty"` // of its draft
	ReportFate Fate            `json:"reportFate,omitempty"`
	Receipt    *wake.Finish    `json:"receipt,omitempty"`
	Landed     bool            `json:"landed,omitempty"` // the state branch has the receipt

	Ended time.Time `json:"-"` // by this machine's clock, if this process saw it end

	sunset         *wake.Notes
	declined, mute bool
}

// Ran reports whether the turn began. A record without an adapter shows that by its process.
func (r Record) Ran() bool { return r.Started || r.Adapter == "" && r.Process != 0 }

// Fate returns what became of its draft, or nothing while that is open.
func (r Record) Fate() Fate {
	switch {
	case r.Ran():
		return Delivered
	case r.Receipt == nil:
		return ""
	case r.Receipt.Declined:
		return Declined
	}
	return Suppressed
}

// Journal holds a folder for each turn: its record, prompt and output. Receipts
// wait here until they have landed.
type Journal struct {
	Dir string
}

// JournalOf returns the journal of an engine's repository.
func JournalOf(e *engine.Engine) Journal {
	return Journal{filepath.Join(e.Folder(e.Dirs.State, e.Site.Repo), "turns")}
}

// LockPath returns the file that a running bridge keeps locked.
func (j Journal) LockPath() string { return filepath.Join(j.Dir, "bridge.lock") }

// Files returns the paths of a turn's files.
func (j Journal) Files(pulse wake.PulseID) harness.Files {
	in := func(name string) string { return filepath.Join(j.folder(pulse), name) }
	return harness.Files{Prompt: in("prompt.md"), Stdout: in("stdout.txt"), Stderr: in("stderr.txt"), Lock: in("lock")}
}

// folder escapes the id, which comes from the state branch.
func (j Journal) folder(pulse wake.PulseID) string {
	return filepath.Join(j.Dir, fileName(string(pulse)))
}

// Save stores a record so that it survives a crash.
func (j Journal) Save(record Record) error {
	record.Format = journalFormat
	data, err := json.MarshalIndent(record, "", "  ")
	if err == nil {
		err = atomicfile.Write(filepath.Join(j.folder(record.Pulse), "turn.json"), append(data, '\n'))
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
		path := filepath.Join(j.Dir, folder.Name(), "turn.json")
		switch data, readErr := os.ReadFile(path); {
		case !folder.IsDir() || errors.Is(readErr, fs.ErrNotExist):
		case readErr != nil || json.Unmarshal(data, &record) != nil || record.Pulse == "":
			err = errors.Join(err, fmt.Errorf("%s is corrupt and is skipped; delete its folder", path))
		case record.Format > journalFormat:
			err = errors.Join(err, fmt.Errorf("%s has format %d, but this build reads %d; run: gh extension upgrade wake", path, record.Format, journalFormat))
		default:
			records = append(records, record)
		}
	}
	slices.SortStableFunc(records, func(a, b Record) int { return a.TakenAt.Compare(b.TakenAt) })
	return records, err
}

// Unrecorded returns the turns that still run, but are not among the records.
func (j Journal) Unrecorded(records []Record) (pulses []wake.PulseID) {
	folders, _ := os.ReadDir(j.Dir) // reading the records has reported it
	for _, folder := range folders {
		pulse := wake.PulseID(folder.Name())
		if !slices.ContainsFunc(records, func(r Record) bool { return r.Pulse == pulse }) && proc.Group(0).Survives(j.Files(pulse).Lock) {
			pulses = append(pulses, pulse)
		}
	}
	return pulses
}

// sessionFor returns the session of the agent's last turn on the same item or branch, unless a sunset has ended it.
func (j Journal) sessionFor(turn wake.Turn, adapter config.Adapter) harness.Session {
	records, _ := j.Records() // the bridge has warned of those that are corrupt
	for _, record := range slices.Backward(records) {
		sameWork := record.Entry.Item == turn.Entry.Item || turn.Branch != "" && record.Branch == turn.Branch && record.Entry.Item.Repo == turn.Entry.Item.Repo
		if record.Agent == turn.Pulse.Agent && record.Adapter == adapter && record.Started && sameWork && !record.TakenAt.Before(turn.SunsetAt) {
			return record.Session
		}
	}
	return harness.Session{}
}

// Prompt returns what a turn was told, or nothing.
func (j Journal) Prompt(pulse wake.PulseID) string {
	prompt, _ := os.ReadFile(j.Files(pulse).Prompt) // a turn that failed early has none
	return string(prompt)
}

// prune deletes the oldest turns of which nothing is left to do.
func (j Journal) prune(records []Record) (err error) {
	for _, record := range records[:max(0, len(records)-keptRecords)] {
		if record.Landed && record.Worktree == nil {
			err = errors.Join(err, os.RemoveAll(j.folder(record.Pulse)))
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
	return Draft{record, j.Prompt(record.Pulse), cmp.Or(record.Message, string(harness.Tail(files.Stdout))), string(harness.Tail(files.Stderr))}
}
