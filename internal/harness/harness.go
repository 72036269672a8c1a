// Package harness runs an agent for one turn. Begin with [New] and [Run]. Each
// adapter is a file behind the [Adapter] interface.
package harness

import (
	"time"

	"example.com/gh-wake/internal/brief"
	"example.com/gh-wake/internal/proc"
	"example.com/gh-wake/wake"
)

// Job is one turn. Its input and output are files wherever a harness allows
// it, so that a turn outlives a crash of the bridge.
type Job struct {
	Pulse wake.PulseID
	Agent wake.Name
	Entry wake.Entry
	Brief brief.Brief

	Dir     string   // the worktree
	GitDirs []string // outside Dir, and written by a commit
	Env     []string
	Files   Files
	Resume  Session // zero for a fresh one
	// OnlyResume means that a fresh session could not answer.
	OnlyResume bool
	Budget     wake.Dollars // zero for no limit
	Limits     Limits

	// Edges brings the agent's own check-ins, for an adapter that gets no receipt.
	Edges <-chan wake.TurnEdge

	Spawned func(proc.Group)
	// Started is called once, when the harness has shown that the turn began.
	Started func(SessionID)

	prompt string
	watch  *watchdog
}

// Heard notes a sign of work, after which silence counts toward [Limits.Stall].
func (j Job) Heard() { j.watch.heard(false) }

// Limits bound a harness. Zero is no limit.
type Limits struct {
	Start  time.Duration // until its turn begins
	Stall  time.Duration // without a sign of work, where it streams them
	Output int64         // bytes
}
