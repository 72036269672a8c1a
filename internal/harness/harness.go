// Package harness runs an agent for one turn. Begin with [Run]. Each harness is a
// folder below this one with a [Descriptor], and the package catalog lists them.
package harness

import (
	"context"
	"os/exec"
	"slices"
	"time"

	"example.com/gh-wake/internal/brief"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/proc"
	"example.com/gh-wake/wake/model"
)

// Adapter delivers a job's prompt to an agent and waits for the turn's end. When the
// context ends, so does the turn.
type Adapter func(ctx context.Context, job Job) Report

// Job is one turn. Its input and output are files wherever a harness allows
// it, so that the next bridge can read them after a crash.
type Job struct {
	Subscription config.Subscription // the agent, as it has joined

	Pulse model.PulseID
	Entry model.Entry
	Brief brief.Brief

	Command []string // [Run] takes it from the subscription
	Dir     string   // the workspace
	// Launch makes a command inside the confinement. Without it, commands run plainly.
	Launch func(dir string, argv []string, env ...string) (*exec.Cmd, error)
	Env    []string // the whole environment or, with Launch, what the turn adds to it
	Tools  Tools
	Files  Files
	Resume Session // zero for a fresh one
	// OnlyResume means that a fresh session could not answer.
	OnlyResume bool
	Budget     model.Dollars // zero for no limit
	Limits     Limits

	// Edges brings the agent's own check-ins, for an adapter that gets no receipt.
	Edges <-chan model.TurnEdge

	Spawned func(proc.Group)
	// Started is called once, when the harness has shown that the turn began.
	Started func(SessionID)

	prompt string
	watch  *watchdog
}

// Prompt returns the text to deliver.
func (j Job) Prompt() string { return j.prompt }

// Confined reports whether the harness runs inside the confinement, where it need ask for nothing.
func (j Job) Confined() bool { return j.Launch != nil }

// Unrestricted reports whether the harness's own prompts and sandbox are off: the confinement
// takes their place, or the user wants none.
func (j Job) Unrestricted() bool {
	return j.Confined() || j.Subscription.Permissions == config.ProfileBypass
}

// AddArguments puts an adapter's own arguments after the user's command.
func (j *Job) AddArguments(arguments ...string) { j.Command = slices.Concat(j.Command, arguments) }

// AddEnv adds variables, as NAME=value.
func (j *Job) AddEnv(entries ...string) { j.Env = slices.Concat(j.Env, entries) }

func (j Job) newCmd() (*exec.Cmd, error) {
	if j.Confined() {
		return j.Launch(j.Dir, j.Command, j.environment()...)
	}
	cmd := exec.Command(j.Command[0], j.Command[1:]...)
	cmd.Dir, cmd.Env = j.Dir, j.environment()
	return cmd, nil
}

// Heard notes a sign of work, after which silence counts toward [Limits.Stall].
func (j Job) Heard() { j.watch.heard(false) }

// Limits bound a harness. Zero is no limit.
type Limits struct {
	Start  time.Duration // until its turn begins
	Stall  time.Duration // without a sign of work, where it streams them
	Output int64         // bytes
}
