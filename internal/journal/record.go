package journal

import (
	"os"
	"slices"
	"time"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/proc"
	"example.com/gh-wake/internal/workspace"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
)

// Record is what this machine keeps of one turn.
type Record struct {
	Format     int             `json:"format"`
	Pulse      model.PulseID   `json:"pulse"`
	Agent      model.Name      `json:"agent"`
	Entry      model.Entry     `json:"entry"`
	TakenAt    time.Time       `json:"takenAt"`
	TimeLimit  time.Duration   `json:"timeLimit"`
	Worktree   *Worktree       `json:"worktree,omitempty"` // of format 1
	Work       *Work           `json:"work,omitempty"`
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
}

// Fate returns what became of its draft, or nothing while that is open.
func (r Record) Fate() Fate {
	switch {
	case r.Started:
		return Delivered
	case r.Receipt == nil:
		return ""
	case r.Receipt.Declined:
		return Declined
	}
	return Suppressed
}

// Work is what a bridge needs to publish a turn's commits, also after a crash.
type Work struct {
	Workspace workspace.Spec   `json:"workspace"`
	Allowed   []model.Content  `json:"allowed,omitempty"`
	Words     model.Submission `json:"words,omitzero"`   // what the agent gave to submit
	Paused    bool             `json:"paused,omitempty"` // the agent has said that it cannot go on for now
	// Ending is how the harness ended. It is set while the work is being proven or published.
	Ending *wake.Finish `json:"ending,omitempty"`
	// Unpushed means that the work is finished, and GitHub did not take it.
	Unpushed bool `json:"unpushed,omitempty"`
}

// Worktree is the checkout of a turn of format 1.
type Worktree struct {
	Repo  model.Repo `json:"repo"`
	Dir   string     `json:"dir"`
	Base  string     `json:"base"`
	Start string     `json:"start"`
	Safe  string     `json:"safe,omitempty"` // a commit of it that was seen to be pushed
}

func (w *Worktree) exists() bool {
	if w == nil {
		return false
	}
	_, err := os.Lstat(w.Dir)
	return err == nil
}

// Pushed lists the commits of such worktrees that were seen on GitHub. A squash merge deletes the branch that showed
// it.
func Pushed(records []Record) (commits []string) {
	for _, record := range records {
		if tree := record.Worktree; tree != nil && tree.Safe != "" && !slices.Contains(commits, tree.Safe) {
			commits = append(commits, tree.Safe)
		}
	}
	return commits
}

// Author says who worded a draft.
type Author string

// The authors.
const (
	ByWake     Author = "gh-wake"
	ByComposer Author = "composer"
)

// Fate is what became of a draft or a report.
type Fate string

// The fates.
const (
	Delivered  Fate = "delivered"
	Suppressed Fate = "suppressed" // by gh-wake: the work had gone, or it could not be sent
	Declined   Fate = "NO_SEND"    // by the composer
	Unclosed   Fate = "unclosed"   // a report without its end, which is not posted
)
