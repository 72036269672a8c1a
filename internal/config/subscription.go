package config

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/wake/model"
)

// Subscription is an agent that has joined a repository from this machine.
type Subscription struct {
	Agent   model.Name    `key:"name"`
	Host    string        `key:"host"`
	Repo    model.Repo    `key:"repo"`
	Adapter Adapter       `key:"adapter"`
	Family  string        `key:"family" form:"word"`
	Account model.Account `key:"account" form:"word"`
	Command []string      `key:"command" form:"arguments"`

	Permissions Profile `key:"permissions"`
	// What a confined agent gets beyond its workspace.
	Read    []string `key:"read" form:"[]granted-path"`
	Write   []string `key:"write" form:"[]granted-path"`
	Env     []string `key:"env" form:"[]granted-variable"`
	Hosts   []string `key:"hosts" form:"[]granted-host"` // HOST[:PORT]
	Network Network  `key:"network"`
	// The variables that may change who pays. Others that would are withheld.
	BillingEnv []string `key:"billing-env" form:"[]variable"`

	Session bool `key:"session"` // it is woken in an open session, and never started
	// Checkout is the user's own. Copy is relative to it, and an open session works in it.
	Checkout string     `key:"checkout"`
	Copy     []string   `key:"copy" form:"[]checkout-pattern"`
	Setup    [][]string `key:"setup" form:"[]command"`
	Compose  []string   `key:"compose" form:"command"` // it may rewrite a draft, or answer NO_SEND

	URL        string `key:"url" form:"webhook"`
	SecretFile string `key:"secret-file"` // of a webhook
	App        string `key:"app"`         // the bundle id that osascript pastes into
}

// Route returns what the state branch may know of a subscription, which is
// never its command. Agents that run one harness on one machine share a quota.
func (s Subscription) Route(machineID string) model.Route {
	adapter, harness := s.Adapter, []string(nil)
	switch adapter {
	case AdapterExec:
		harness = s.Command
	case AdapterCodex, AdapterCodexAppServer:
		adapter = AdapterCodex
	case AdapterACP:
		for _, word := range s.Command {
			if strings.HasPrefix(word, "--") {
				break // options choose a model, and not who pays for it
			}
			harness = append(harness, filepath.Base(word))
		}
	default:
		harness = []string{s.URL, s.App}
	}
	sum := sha256.Sum256([]byte(machineID + "\x00" + strings.Join(slices.Concat(harness, s.BillingEnv), "\x00")))
	account := model.Account(fmt.Sprintf("%s-%x", adapter, sum[:3]))
	return model.Route{
		Machine: machineID, Adapter: string(s.Adapter), Family: s.Family, Account: cmp.Or(s.Account, account),
		OutOfReach: !s.HasWorkspaces(), Zone: model.ZoneAt(time.Now()),
	}
}

// HasWorkspaces reports whether the bridge starts the agent, in a workspace of its own.
func (s Subscription) HasWorkspaces() bool { return !s.Session && !s.Adapter.Remote() }

// Confined reports whether the operating system confines the agent's turns.
func (s Subscription) Confined() bool {
	return s.HasWorkspaces() && cmp.Or(s.Permissions, ProfileWorkspace) == ProfileWorkspace
}

// Profiles lists the profiles that the agent can have, the default first.
func (s Subscription) Profiles() []Profile {
	switch {
	case !s.HasWorkspaces():
		return nil
	case s.Adapter == AdapterExec:
		return []Profile{ProfileWorkspace, ProfileBypass}
	}
	return Profiles()
}

// HasGrants reports whether anything about the confinement was chosen.
func (s Subscription) HasGrants() bool {
	return len(s.Read)+len(s.Write)+len(s.Env)+len(s.Hosts) > 0 || s.Network == NetworkListed
}

// Check finds settings that do not go together. It names them by their keys,
// which are also the flags of join.
func (s Subscription) Check() error {
	hook, paste := s.Adapter == AdapterWebhook, s.Adapter == AdapterOsascript
	for _, rule := range []struct {
		broken bool
		says   string
	}{
		{hook && (s.URL == "" || s.SecretFile == ""), "a webhook needs url and secret-file"},
		{hook && len(s.Command) > 0, "a webhook runs no command; remove it"},
		{!hook && s.URL+s.SecretFile != "", "url and secret-file are for the adapter webhook; remove them"},
		{paste && s.App == "", "osascript needs app, the bundle id of the app to paste into"},
		{!paste && s.App != "", "app is for the adapter osascript; remove it"},
		{
			s.Session && !slices.Contains(SessionAdapters(), s.Adapter),
			"only claude and codex can be woken in an open session; choose one of those adapters",
		},
		{
			s.Checkout == "" && (s.Session || len(s.Copy) > 0),
			"session and copy need checkout, the folder of your own clone",
		},
		{s.Checkout != "" && !filepath.IsAbs(s.Checkout), "checkout must be an absolute path"},
		{s.SecretFile != "" && !filepath.IsAbs(s.SecretFile), "secret-file must be an absolute path"},
		{
			!s.HasWorkspaces() && len(s.Copy)+len(s.Setup) > 0,
			"copy and setup prepare a workspace, and this agent gets none; remove them",
		},
		{
			!s.HasWorkspaces() && s.Permissions != "",
			"permissions have no effect on this agent, which has its own; remove them",
		},
		{
			s.Adapter == AdapterExec && s.Permissions == ProfileSettings,
			"a plain command has no settings; choose the permissions workspace or bypass",
		},
		{
			// An unconfined agent's other grants are for its proofs, which are always confined.
			!s.Confined() && (s.Network == NetworkListed || !s.HasWorkspaces() && s.HasGrants()),
			"read, write, env, hosts and network shape the confinement, and this agent has none; remove them",
		},
	} {
		if rule.broken {
			return errors.New(rule.says)
		}
	}
	return nil
}
