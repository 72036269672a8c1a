package harness

import (
	"path/filepath"
	"slices"
	"strings"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/wake/list"
)

// Descriptor is all that gh-wake knows of one harness.
type Descriptor struct {
	// Name is that of a vendor's program, such as gemini. It is empty for an adapter that runs any.
	Name     string
	Adapters []config.Adapter // the usual one first
	Family   string
	Command  []string // the program, and what makes it speak the adapter's protocol

	Deliver Adapter
	// Check is for a harness that runs no program. It finds what would keep every turn from starting.
	Check func(config.Subscription) error
	// Transcript, if set, reads the output of a turn whose bridge has crashed.
	Transcript func() Transcript

	Login     Login
	Folder    Folder
	TellsCost bool
	Loads     []string // the instruction files that it reads: the first that exists or, with LoadsAll, each
	LoadsAll  bool
}

// Login says how a harness signs in. One that needs no login sets [Settings.NeedsNoLogin].
type Login struct {
	Variables []string // each of these is enough to sign in
	Billing   []string // each would change who pays, so it is withheld until the user opts in
	Status    []string // the arguments with which it fails when logged out
	Cure      string   // what the user must do when an unconfined one is logged out

	// The rest applies inside the confinement, where no browser can call back.
	Start []string // the arguments of its paste or device-code flow; nil if it has none
	Env   []string // what that flow needs
	Hint  string   // what the person must do in it
	Files []string // where in its folder the login may be, if it has no Status
}

// IsRunBy reports whether a subscription's command is the vendor's program, in any folder and with any extension.
func (d Descriptor) IsRunBy(sub config.Subscription) bool {
	if d.Name == "" || len(sub.Command) == 0 {
		return false
	}
	name := filepath.Base(sub.Command[0])
	return strings.ToLower(strings.TrimSuffix(name, filepath.Ext(name))) == d.Command[0]
}

// Program returns the command that reaches the harness itself. The user's own arguments
// are meant for a turn, unless a wrapper needs them.
func (d Descriptor) Program(sub config.Subscription) []string {
	if d.IsRunBy(sub) {
		return sub.Command[:1]
	}
	return sub.Command
}

// Loaded returns those of a repository's instruction files that the harness reads unasked.
func (d Descriptor) Loaded(present []string) []string {
	loaded := list.Only(d.Loads, func(name string) bool { return slices.Contains(present, name) })
	if d.LoadsAll {
		return loaded
	}
	return list.Head(loaded, 1)
}

// LoggedOutFile is in a harness's folder from a turn whose login was refused until the next turn.
const LoggedOutFile = "wake-logged-out"

// MarkLoggedOut tells the next join to sign in again, although a login is stored.
func MarkLoggedOut(dir string) {
	_ = WriteInFolder(dir, LoggedOutFile, "\n") // the next refusal tries again
}

// LoginCure says how an agent signs in again. A confined one never uses the user's own login.
func (j Job) LoginCure(own string) string {
	if j.Subscription.Confined() {
		return "run: gh wake join " + string(j.Subscription.Agent)
	}
	return own
}
