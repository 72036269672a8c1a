// Package helper is the two processes that stand between a caller and its
// confined command. Both are this program, started again.
//
// The front is the process that the caller starts, signals and waits for. It
// starts the keeper in a session of its own, inside bubblewrap where that is
// used. The keeper restricts and starts the command. It ends every process
// below it when the command, the front or the caller ends, in whichever way.
package helper

import (
	"encoding/json"
	"fmt"
	"net/netip"
)

// Spec tells the helper how to confine one command.
type Spec struct {
	Dir      string
	Env      []string
	Terminal bool             // the command gets a terminal of its own
	Loopback []netip.AddrPort // the machine's services that answer inside; port 0 is any

	// One of these is set.
	Bubblewrap  []string // the command line that starts this program inside
	Landlock    *Landlock
	SandboxExec []string // the command line, up to its last option
}

// Landlock is what confines a command that has no namespaces.
type Landlock struct {
	Kernel
	Read, Write []string // with no link in them
	List        []string // folders in which only names may be read
	NoUDP       bool
}

// Kernel is what Linux offers without namespaces.
type Kernel struct {
	ABI     int  // Landlock's version; 0 is none
	Calls   bool // the keeper can answer a system call in the kernel's place
	Sockets bool // it can also borrow the socket that a call names
}

// The versions of Landlock from which it governs each of these.
const (
	ABIMove     = 2
	ABITruncate = 3
	ABITCP      = 4
	ABISignals  = 6
	ABIUnix     = 9
)

// UnixSockets reports whether unix sockets can be allowed by their path.
func (k Kernel) UnixSockets() bool { return k.Sockets || k.ABI >= ABIUnix }

// OnlyPorts reports whether connections can be refused by their port, although not by their address.
func (k Kernel) OnlyPorts() bool { return !k.Sockets && k.ABI >= ABITCP }

// The first argument of each process.
const (
	frontArgument  = "__confine-front"
	keeperArgument = "__confine-keeper"
)

// The spec travels in a variable, since every user can read a command line.
const (
	specVariable = "WAKE_CONFINED"
	longestSpec  = 120 << 10 // Linux takes no variable over 128 KiB
)

// The descriptors that the helper is started with.
const (
	callerFD = 3 // a socket that takes listeners to the caller, and ends with it
	frontFD  = 4 // a pipe that brings the keeper signals, and ends with the front
)

// The byte that comes with a listener says what to serve on it.
const (
	ServeProxy   = 'p'
	ServeForward = 'f'
)

// Exit statuses, as env and the shells use them.
const (
	statusFailed    = 125
	statusCannotRun = 126
	statusNotFound  = 127
	statusSignalled = 128
)

// Front returns the arguments and the environment of the front. The command's
// variables are not its own, so that none such as LD_PRELOAD acts outside.
func (s Spec) Front(argv []string) (args, env []string, err error) {
	env, err = s.variables()
	return append([]string{frontArgument}, argv...), env, err
}

func (s Spec) variables() ([]string, error) {
	text, err := json.Marshal(s)
	if len(text) > longestSpec {
		return nil, fmt.Errorf("the paths and variables of a confined command take %d KiB, and the limit is %d KiB; "+
			"pass fewer or shorter ones", len(text)>>10, longestSpec>>10)
	}
	return []string{specVariable + "=" + string(text)}, err
}
