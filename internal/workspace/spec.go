package workspace

import (
	"fmt"
	"os/exec"
	"slices"

	"example.com/gh-wake/internal/proof"
	"example.com/gh-wake/internal/workspace/inside"
	"example.com/gh-wake/wake/model"
)

// Spec says which workspace a turn needs. It is enough to open that again after a crash.
type Spec struct {
	// Name tells workspaces apart, and is the branch if it is left out. Turns with one name share their work.
	Name string `json:"name,omitempty"`
	// Branch is empty for a turn that only reads, whose workspace is thrown away.
	Branch  string        `json:"branch,omitempty"`
	Base    string        `json:"base,omitempty"` // where the work goes; the default branch if left out
	From    string        `json:"from,omitempty"` // where a new branch starts; the base if left out
	Footing model.Footing `json:"footing,omitzero"`
	// Pull is a pull request whose commits are wanted at refs/pull/N/head, also if it comes from a fork.
	Pull int `json:"pull,omitempty"`
	// Checkout is the user's own. It gives the identity, hooks and signing, and the files to copy.
	Checkout string   `json:"checkout,omitempty"`
	Confined bool     `json:"confined,omitempty"`
	Identity Identity `json:"identity,omitzero"` // for a user whose git has none
}

// refspecs are what the workspace needs beside the branches.
func (s Spec) refspecs() []string {
	if s.Pull == 0 {
		return nil
	}
	return []string{fmt.Sprintf("+refs/pull/%d/head:refs/pull/%[1]d/head", s.Pull)}
}

// Identity is who commits.
type Identity struct {
	Name  string `json:"name,omitempty"`
	Email string `json:"email,omitempty"`
}

// Launcher makes a confined command. Only a workspace that is not confined may have nil.
type Launcher func(dir string, argv []string, env ...string) (*exec.Cmd, error)

// Prepared is what bringing a workspace into line has found.
type Prepared struct {
	Notes     []string // for the brief
	Warnings  []string // for the person
	Conflicts bool     // the agent must first resolve some
	Begun     bool     // the branch has commits that the base lacks
}

// Work is what a workspace holds.
type Work struct {
	Head      string `json:"head,omitempty"`
	Base      string `json:"base,omitempty"`      // the name of the branch that it goes to
	Committed bool   `json:"committed,omitempty"` // in this turn
	Ahead     bool   `json:"ahead,omitempty"`     // it has commits that the base lacks
	Pushed    bool   `json:"pushed,omitempty"`    // GitHub's branch is at Head
	// OwnBranch is another branch to which an unconfined agent has pushed Head itself.
	OwnBranch string     `json:"ownBranch,omitempty"`
	Subjects  []string   `json:"subjects,omitempty"` // of the commits that the base lacks, oldest first
	Size      model.Size `json:"size,omitzero"`
	// On are those of its footing that Head holds, and From is where its own commits begin then.
	On    []model.Tip `json:"on,omitempty"`
	From  string      `json:"from,omitempty"`
	Notes []string    `json:"notes,omitempty"`
	// Refusals are for what could not even leave the workspace. Head lacks it, and the guard repeats them.
	Refusals []proof.Refusal `json:"refusals,omitempty"`
}

// LeavesOutEdits reports whether the user's checkout has edits that are not part of it.
func (w Work) LeavesOutEdits() bool { return slices.Contains(w.Notes, inside.Uncommitted) }

// PushOptions are for everything that goes to GitHub.
type PushOptions struct {
	Rules  proof.Rules
	Disarm func(message string) string // it must leave its own results as they are
}

// Kept is a path that a removal leaves alone.
type Kept struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}
