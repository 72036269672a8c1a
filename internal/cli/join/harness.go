package join

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/harness/catalog"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

// withHarness settles the adapter and the command.
func (w Wizard) withHarness(ctx context.Context, earlier config.Subscription) (config.Subscription, error) {
	name, command := strings.ToLower(w.Adapter), w.Command
	hasProgram := len(command) > 0 && !strings.HasPrefix(command[0], "-") // and not only options for one
	switch {
	case name != "":
	case hasProgram:
		name = string(config.AdapterExec)
	case w.URL != "":
		name = string(config.AdapterWebhook)
	case earlier.Adapter != "":
		name = string(earlier.Adapter)
	default:
		known, err := w.detect(ctx, earlier.Agent)
		if err != nil {
			return earlier, err
		}
		name = known.Name
	}
	adapter, usual, err := resolve(name)
	switch {
	case err != nil:
		return earlier, err
	case len(command) == 0 && adapter == earlier.Adapter && (adapter != config.AdapterACP || usual == nil):
		return earlier, nil
	case len(command) > 0 && !hasProgram && adapter == earlier.Adapter &&
		adapter != config.AdapterExec && len(earlier.Command) > 0:
		usual = catalog.Of(earlier).Command
		command = slices.Concat(earlier.Command[:1], usual[min(1, len(usual)):], command)
	case !hasProgram && usual == nil && adapter != config.AdapterWebhook:
		return earlier, fault.Misused.Errorf(
			"put the agent's command after --, as in: gh wake join %s --adapter %s -- my-agent", earlier.Agent, adapter)
	case !hasProgram:
		command = slices.Concat(usual, command)
	case adapter == config.AdapterACP && usual != nil && !slices.Contains(command, usual[1]):
		command = slices.Concat(command[:1], usual[1:], command[1:])
	}
	sub := earlier
	if sub.Adapter != adapter {
		// These were chosen for the harness, and the rest for the repository.
		sub.Adapter, sub.Permissions, sub.BillingEnv, sub.Session = adapter, "", nil, false
		sub.URL, sub.SecretFile, sub.App = "", "", ""
	}
	sub.Command, err = anchor(command)
	sub.Family = catalog.Of(sub).Family
	sub.Account = ""
	return sub, err
}

// resolve takes the name of an adapter or of a harness, and returns the usual command too.
func resolve(name string) (config.Adapter, []string, error) {
	for _, known := range catalog.Named() {
		if known.Name == name || known.Command[0] == name {
			return known.Adapters[0], known.Command, nil
		}
	}
	if d := catalog.Of(config.Subscription{Adapter: config.Adapter(name)}); d.Deliver != nil {
		return config.Adapter(name), d.Command, nil
	}
	if name == "workflow" {
		return "", nil, fault.Misused.Errorf("a hosted agent joins no machine; run: gh wake init --hosted")
	}
	return "", nil, fault.Misused.Errorf("unknown adapter %q; use one of %s", name, strings.Join(catalog.Names(), ", "))
}

// detect finds the harness on the PATH. Among several it never guesses whose bill it is.
func (w Wizard) detect(ctx context.Context, agent model.Name) (harness.Descriptor, error) {
	installed := catalog.Installed()
	if w.Session {
		installed = slices.DeleteFunc(installed, func(k harness.Descriptor) bool {
			return !slices.Contains(config.SessionAdapters(), k.Adapters[0])
		})
	}
	var names []string
	for _, known := range installed {
		if known.Name == string(agent) {
			return known, nil
		}
		names = append(names, known.Name)
	}
	switch {
	case len(installed) == 0:
		return harness.Descriptor{}, fault.Misused.Errorf("no harness is on the PATH; install Claude Code or Codex, "+
			"or put the agent's command after --, as in: gh wake join %s -- my-agent", agent)
	case len(installed) > 1 && !w.Asker.Present():
		return harness.Descriptor{}, fault.Misused.Errorf("this machine has %s; choose one, as in: "+
			"gh wake join %s --adapter %s", strings.Join(names, ", "), agent, names[0])
	}
	choice, err := w.Asker.Choose(ctx, fmt.Sprintf("Which harness runs %s?", agent), names)
	return installed[choice], err
}
