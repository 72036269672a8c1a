// Package harness runs an agent for one turn. Each adapter is a file behind
// the [Adapter] interface.
package harness

import (
	"context"

	"example.com/gh-wake/wake"
)

// Adapter delivers a prompt to an agent and waits for the turn's end. When the
// context ends, so does the turn.
type Adapter interface {
	Deliver(ctx context.Context, job Job) Report
}

// Job is one turn. Its input and output are files, not pipes, so that a turn
// outlives a crash of the bridge.
type Job struct {
	Dir     string // the worktree
	Env     []string
	Files   Files
	Started func(Process)
}

// Files are the paths of a turn's own files.
type Files struct {
	Prompt, Stdout, Stderr string
	Lock                   string // held for as long as the turn's processes live
}

// Report is how a turn ended.
type Report struct {
	Outcome  wake.Outcome
	Detail   string
	Envelope *wake.Envelope
	Setup    bool // the harness could not run at all
}
