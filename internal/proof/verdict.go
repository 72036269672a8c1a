// Package proof judges an agent's commits by code, before anything leaves the
// machine. Begin with [Guard]. It reads only repositories that gh-wake owns.
package proof

import (
	"fmt"
	"strconv"

	"example.com/gh-wake/internal/secrets"
	"example.com/gh-wake/wake/model"
)

// The limits on what one branch may add.
const (
	MaxFile    = 10 << 20  // bytes in one file
	MaxTotal   = 256 << 20 // bytes in all new versions of all files
	MaxCommits = 1000
)

// Rules are what the guard knows beside its own.
type Rules struct {
	Secrets *secrets.Scanner
	Protect []string        // patterns, beside those that are always protected
	Allowed []model.Content // what a writer has let through
}

// Verdict is what the guard found.
type Verdict struct {
	Refusals []Refusal `json:"refusals,omitempty"`
	// Protected is empty if a writer has allowed every new version of a protected file. Otherwise it has them all.
	Protected []model.Content `json:"protected,omitempty"`
	Patch     string          `json:"patch,omitempty"` // the changes to those files, for the writer to read
}

// Clean reports whether the commits may be pushed as they are.
func (v Verdict) Clean() bool { return len(v.Refusals)+len(v.Protected) == 0 }

// Refusal is one thing that may not be pushed. It never holds a secret.
type Refusal struct {
	Kind   Kind   `json:"kind"`
	Commit string `json:"commit,omitempty"`
	Path   string `json:"path,omitempty"`
	Line   int    `json:"line,omitempty"`
	Cause  string `json:"cause"`
	Cure   string `json:"cure"`

	file string
}

// File is the path as git has it. Unlike Path it may hold a secret, and so is never stored or shown.
func (r Refusal) File() string { return r.file }

// Kind is a sort of refusal.
type Kind string

const (
	Secret     Kind = "secret"
	CopiedFile Kind = "copied-file"
	Conflict   Kind = "conflict-markers"
	TooLarge   Kind = "too-large"
	Link       Kind = "link"
	Missing    Kind = "missing" // a submodule's commit or an LFS file that nobody else could get
	Malformed  Kind = "malformed"
)

func (r Refusal) String() string {
	where := "the work"
	if r.Path != "" {
		where = strconv.Quote(r.Path)
	}
	if r.Line > 0 {
		where += fmt.Sprintf(", line %d,", r.Line)
	}
	switch {
	case r.Commit != "" && r.Path == "":
		where = fmt.Sprintf("commit %.10s", r.Commit)
	case r.Commit != "":
		where += fmt.Sprintf(" in commit %.10s", r.Commit)
	}
	return where + " " + r.Cause + "; " + r.Cure
}

// Oversized is the refusal of a file for its size. The commit is empty if the file is in none.
func Oversized(commit, path string, size int64) Refusal {
	cause := fmt.Sprintf("has %.1f MiB, and the limit is %d MiB", float64(size)/(1<<20), MaxFile>>20)
	if size <= MaxFile {
		cause = fmt.Sprintf("brings the new files to over %d MiB in all", MaxTotal>>20)
	}
	cure := "take it out of every commit that has it, or track it with Git LFS"
	if commit == "" {
		cure = "delete it, or add it to .gitignore"
	}
	return Refusal{Kind: TooLarge, Commit: commit, Path: path, Cause: cause, Cure: cure}
}
