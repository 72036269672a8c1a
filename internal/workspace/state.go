package workspace

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"example.com/gh-wake/internal/atomicfile"
	"example.com/gh-wake/internal/proof"
	"example.com/gh-wake/internal/workspace/history"
	"example.com/gh-wake/internal/workspace/ondisk"
	"example.com/gh-wake/wake/list"
)

const (
	stateName   = "state.json"
	lockName    = "lock"
	stateFormat = 1

	remembered = 100 // commits in each of the state's lists
)

// side is whose repository a workspace uses. Its value names the folder.
type side string

const (
	confined   side = "confined"
	unconfined side = "unconfined"
	checkout   side = "checkout" // the user's own, which lies elsewhere
)

// state is where a workspace's work stands. Every commit in it is in the record.
type state struct {
	Format int    `json:"format"`
	Spec   Spec   `json:"spec"`
	Branch string `json:"branch,omitempty"` // as it is named on GitHub
	history.Position

	TurnStart string `json:"turnStart,omitempty"`
	Footing   string `json:"footing,omitempty"` // of this turn, if the work stands on others
	Pick      *pick  `json:"pick,omitempty"`
	// Sent means that this turn has tried a push, so the branch's newest commits may be its own.
	Sent   bool     `json:"sent,omitempty"`
	Former []string `json:"former,omitempty"` // earlier heads
	Signed string   `json:"signed,omitempty"` // the newest commit that was signed here
	ToKeep []string `json:"aside,omitempty"`  // commits that the next checkout must give a branch
	Saves  []save   `json:"saves,omitempty"`

	Trees map[side]*tree `json:"trees"`
}

// tree is what is known of one side's repository.
type tree struct {
	At     string `json:"at,omitempty"`     // its commit when it was last collected or checked out
	Branch string `json:"branch,omitempty"` // its branch then
	// CheckingOut means that a checkout has not ended, so that its files are nobody's work.
	CheckingOut bool            `json:"moving,omitempty"`
	Pushed      string          `json:"pushed,omitempty"`    // the last commit that it pushed by itself
	Refusals    []proof.Refusal `json:"refusals,omitempty"`  // for what it holds beyond At
	Published   []string        `json:"published,omitempty"` // submodules' commits that it got from their remotes
	Setup       string          `json:"setup,omitempty"`     // the recipe
	SetupRuns   ondisk.Spans    `json:"setupRuns,omitempty"`
	SetupFrom   time.Time       `json:"setupFrom,omitzero"` // when a run began that has not ended
}

// save is a ref on GitHub that this workspace made or has read.
type save struct {
	Ref     string `json:"ref"`
	Head    string `json:"head,omitempty"`
	Partial bool   `json:"partial,omitempty"` // it lacks what the guard refused
	// NotInHead means that its work is not in the head, so that it must stay when that is pushed.
	NotInHead bool `json:"apart,omitempty"`
}

var errNewerState = errors.New("a newer gh-wake made this workspace; run: gh extension upgrade wake")

// readJSON leaves the value alone if there is no file.
func readJSON(path string, value any) error {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err == nil {
		err = json.Unmarshal(text, value)
	}
	if err != nil {
		return fmt.Errorf("%s cannot be read: %w", path, err)
	}
	return nil
}

func writeJSON(path string, value any) error {
	text, err := json.MarshalIndent(value, "", " ")
	if err != nil {
		return err
	}
	return atomicfile.Write(path, text)
}

func readState(folder string) (state, error) {
	var st state
	err := readJSON(filepath.Join(folder, stateName), &st)
	if st.Format > stateFormat {
		return st, errNewerState
	}
	return st, err
}

// advance moves the head, and remembers where it was.
func (st *state) advance(head string) {
	if head != st.Head {
		st.Former, st.Head = remember(st.Former, st.Head), head
	}
}

// saw notes where the branch is on GitHub.
func (st *state) saw(tip string) { st.Known, st.Seen = remember(st.Known, st.Seen), tip }

// setAside keeps a commit from being lost when the head leaves it.
func (st *state) setAside(commit string) {
	st.ToKeep = remember(st.ToKeep, commit)
	for i := range st.Saves {
		st.Saves[i].NotInHead = true
	}
}

// remember adds the entries that are new and not empty, and keeps only the latest.
func remember(known []string, entries ...string) []string {
	for _, entry := range entries {
		if entry != "" && !slices.Contains(known, entry) {
			known = append(known, entry)
		}
	}
	return list.Tail(known, remembered)
}
