package config

import "slices"

// Adapter names a way of running an agent.
type Adapter string

// The adapters that have rules of their own, here or in the commands. Any other needs no constant.
const (
	AdapterExec           Adapter = "exec"
	AdapterClaude         Adapter = "claude"
	AdapterCodex          Adapter = "codex"
	AdapterCodexAppServer Adapter = "codex-app-server"
	AdapterACP            Adapter = "acp"
	AdapterOsascript      Adapter = "osascript"
	AdapterWebhook        Adapter = "webhook"
)

// adapters is filled as the program starts, and only read afterwards.
var adapters []Adapter

// RegisterAdapters makes names valid in a config. The catalog of harnesses calls it as it is initialised.
func RegisterAdapters(names ...Adapter) {
	for _, name := range names {
		if !slices.Contains(adapters, name) {
			adapters = append(adapters, name)
		}
	}
}

// Adapters lists the adapters that a machine can run.
func Adapters() []Adapter { return slices.Clone(adapters) }

// SessionAdapters lists the adapters that can wake an open session, through their harness's hooks.
func SessionAdapters() []Adapter { return []Adapter{AdapterClaude, AdapterCodex} }

// Remote reports whether the agent works where it is, in no workspace of ours,
// and tells of its turn by checking in.
func (a Adapter) Remote() bool { return a == AdapterOsascript || a == AdapterWebhook }

// Profile says what an agent may do without asking.
type Profile string

// The permission profiles.
const (
	ProfileWorkspace Profile = "workspace" // anything, inside the confinement
	ProfileSettings  Profile = "settings"  // what the harness's own settings allow, unconfined
	ProfileBypass    Profile = "bypass"    // anything, unconfined
)

// Profiles lists the permission profiles, the default first.
func Profiles() []Profile { return []Profile{ProfileWorkspace, ProfileSettings, ProfileBypass} }

// ParseProfile reads a permission profile.
func ParseProfile(text string) (Profile, error) { return parseChoice(text, Profiles()) }

// Network says which hosts a confined agent can reach.
type Network string

// The networks.
const (
	NetworkOpen   Network = "open"   // the internet, its model and [Subscription.Hosts]
	NetworkListed Network = "listed" // only its model and those hosts
)

// ParseNetwork reads the name of a network.
func ParseNetwork(text string) (Network, error) {
	return parseChoice(text, []Network{NetworkOpen, NetworkListed})
}
