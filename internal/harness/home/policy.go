package home

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/confine"
	"example.com/gh-wake/internal/harness"
)

// Policy returns what setup and the steps in a workspace may reach: the caches,
// the toolchains and the user's grants. It has nothing of the model's login.
func (h Home) Policy() (policy confine.Policy, err error) {
	for _, path := range slices.Concat(h.sub.Read, h.sub.Write) {
		// join refuses these, but the config can be written by hand, and a link can change.
		if holds := Exposes(h.dirs, path); holds != "" {
			return policy, fmt.Errorf("the grant of %s would hand over %s; "+
				"grant something narrower, or choose --permissions bypass", path, holds)
		}
	}
	if err := h.linkGrants(); err != nil {
		return policy, fmt.Errorf("its private home cannot be written (%w); remove %s", err, h.Dir())
	}
	policy = confine.Policy{
		Home: h.Dir(), Read: slices.Clone(h.sub.Read), Write: slices.Clone(h.sub.Write), Env: h.variables(h.granted()),
		Hide: Hidden(h.dirs, h.sub.Checkout), Listed: h.sub.Network == config.NetworkListed,
	}
	// On a runner of one's own, its toolchains are below its hidden install folder.
	if tools := os.Getenv("RUNNER_TOOL_CACHE"); filepath.IsAbs(tools) {
		policy.Read = append(policy.Read, tools)
	}
	for _, command := range h.sub.Setup {
		allowCommand(&policy, command)
	}
	for _, text := range h.sub.Hosts {
		host, err := confine.ParseHost(text)
		if err != nil {
			return policy, err
		}
		policy.Hosts = append(policy.Hosts, host)
	}
	return policy, nil
}

// HarnessPolicy returns what the harness may reach, which is also its login and its model. It
// removes all that earlier turns left in the harness's settings, and writes them afresh.
func (h Home) HarnessPolicy() (policy confine.Policy, err error) {
	settings, err := h.Settings()
	if err != nil {
		return policy, err
	} else if settings.Obstacle != "" {
		return policy, errors.New(settings.Obstacle)
	}
	return h.harnessPolicy(settings, true)
}

// harnessPolicy removes nothing unless the harness is about to start.
func (h Home) harnessPolicy(settings harness.Settings, starting bool) (confine.Policy, error) {
	policy, err := h.Policy()
	if err != nil {
		return policy, err
	}
	allowCommand(&policy, h.sub.Command)
	choices := h.variables(h.choices())
	policy.Env = slices.Concat(choices, policy.Env, h.variables(h.logins(settings)), settings.Env, h.Env())
	policy.Hosts = append(policy.Hosts, h.modelHosts(settings, policy.Env)...)
	if h.Folder() == "" {
		return policy, nil
	}
	files, links := h.share(settings.Shared)
	maps.Copy(files, settings.Files)
	if err := h.write(files, links, starting); err != nil {
		return policy, fmt.Errorf("its harness's settings cannot be written (%w); remove %s, and run: "+
			"gh wake join %s", err, h.base(), h.sub.Agent)
	}
	policy.Write = append(policy.Write, h.Folder())
	policy.Read = append(policy.Read, slices.Sorted(maps.Values(links))...)
	return policy, nil
}

// Settings returns what the harness's next turn would start with.
func (h Home) Settings() (settings harness.Settings, err error) {
	if h.harness.Folder.Settings == nil {
		return settings, nil
	}
	own, err := os.UserHomeDir()
	if err != nil {
		return settings, fmt.Errorf("your own settings cannot be found (%w); set HOME", err)
	}
	settings.Files, settings.Shared = map[string][]byte{}, map[string]string{}
	err = h.harness.Folder.Settings(harness.Owner{
		Subscription: h.sub, Folder: h.Folder(), Home: own, Environ: h.harness.Environment(h.sub, os.Environ()),
		Stored: h.stored, HasBridgeToken: h.HasBridgeToken,
	}, &settings)
	return settings, err
}

// modelHosts returns where the model may be. Only a list needs the vendor's own hosts, which are public.
func (h Home) modelHosts(settings harness.Settings, env []string) (hosts []confine.Host) {
	var names []string
	if h.sub.Network == config.NetworkListed {
		names = slices.Clone(h.harness.Folder.Hosts)
	}
	addresses, known := slices.Clone(settings.URLs), slices.Concat(h.harness.Folder.Choices, h.harness.Login.Billing)
	for _, entry := range env {
		if name, value, _ := strings.Cut(entry, "="); strings.HasSuffix(name, "_URL") && harness.Matches(name, known) {
			addresses = append(addresses, value)
		}
	}
	for _, address := range addresses {
		if parsed, err := url.Parse(address); err == nil && parsed.Hostname() != "" {
			usual := map[string]string{"http": "80", "ws": "80"}[parsed.Scheme]
			names = append(names, net.JoinHostPort(parsed.Hostname(), cmp.Or(parsed.Port(), usual, "443")))
		}
	}
	for _, name := range names {
		// The harness itself tells of an address that is none.
		if host, err := confine.ParseHost(name); err == nil && !slices.Contains(hosts, host) {
			hosts = append(hosts, host)
		}
	}
	return hosts
}
