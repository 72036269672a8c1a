package confine

import (
	"context"
	"os/exec"
)

// Box runs commands under one policy.
type Box struct{ temp string }

var errNoMechanism = Unavailable{"this build has no mechanism that confines", "use --permissions bypass"}

// Open prepares a box.
func Open(context.Context, Policy) (*Box, error) { return nil, errNoMechanism }

// Command returns a confined command that has not started.
func (*Box) Command(dir string, argv []string, env ...string) (*exec.Cmd, error) {
	return nil, errNoMechanism
}

// Interactive returns a confined command for the user's terminal.
func (*Box) Interactive(dir string, argv []string) (*exec.Cmd, error) { return nil, errNoMechanism }

// Temp is the private temp folder.
func (b *Box) Temp() string { return b.temp }

// Advice tells what the box refused.
func (*Box) Advice(output []byte) []Denial { return nil }

// Close ends what still runs.
func (*Box) Close() error { return nil }

// Denial is something that a box refused.
type Denial struct {
	What  string // such as "reading /home/ada/.npmrc"
	Flag  string // --read, --write, --host or --env
	Value string
}

func (d Denial) String() string {
	return "the confinement refused " + d.What + "; to let it through, join with " + d.Flag + " " + d.Value
}

// Report is what [Check] found.
type Report struct {
	Mechanism Mechanism
	Held      []string // what was tried and refused, such as "reading a file in the home folder"
	Open      []Gap    // what a confined command can still do
}

// Gap is something that the confinement leaves open.
type Gap struct {
	What, Cure string
	Ends       bool // credentials are within reach, so this ends the confinement
}

// Check tries a policy on canaries of its own.
func Check(context.Context, Policy) (Report, error) { return Report{}, errNoMechanism }

// Main returns at once, unless this process is the helper of a confined command.
func Main() {}
