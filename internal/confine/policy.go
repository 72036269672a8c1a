// Package confine runs commands under the operating system's confinement. Begin
// with [Open], and call [Main] first in main. It knows nothing of agents.
package confine

import (
	"example.com/gh-wake/internal/confine/proxy"
)

// Policy says what a confined command may reach, besides the system and the
// toolchains. Paths are absolute. One in Read, Hide or Path need not exist.
//
// A grant below a writable folder adds nothing: it is writable already, and its
// links are not followed, as an earlier command could have made them.
type Policy struct {
	Home     string   // private, lasting and writable; it is HOME inside, and Open makes it
	Read     []string // files or folders; each keeps its path inside
	Write    []string // files, folders or sockets; each keeps its path inside
	Hide     []string // never shown by an automatic grant; a Read or Write below one still shows
	Programs []string // programs that must start inside, by name or path, with what they need
	Path     []string // put first on PATH, and readable
	Env      []string // NAME=value, on top of the short list
	Hosts    []Host   // reachable although local or private; a loopback one answers inside on the same address
	Listed   bool     // only Hosts are reachable
}

// Mechanism is the part of the operating system that confines.
type Mechanism string

// The mechanisms. On Linux, the first that works is used.
const (
	Bubblewrap  Mechanism = "bubblewrap"
	Landlock    Mechanism = "landlock"
	SandboxExec Mechanism = "sandbox-exec"
)

// Variable names the environment variable that picks the mechanism on Linux.
// No value of it switches the confinement off.
const Variable = "WAKE_CONFINEMENT"

// Unavailable is the error of a machine that cannot enforce a policy. Nothing runs then.
type Unavailable struct{ Cause, Cure string }

func (u Unavailable) Error() string { return u.Cause + "; " + u.Cure }

// Host is a name, an address or all names below a domain, on one port or on any.
type Host = proxy.Host

// ParseHost reads HOST or HOST:PORT, where HOST is a name, an address or *.domain.
func ParseHost(text string) (Host, error) { return proxy.ParseHost(text) }
