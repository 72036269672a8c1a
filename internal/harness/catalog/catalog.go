// Package catalog is the table of harnesses. A new one is a folder beside this one, and a row in [All].
package catalog

import (
	"fmt"
	"os/exec"
	"slices"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/harness/acp"
	"example.com/gh-wake/internal/harness/antigravity"
	"example.com/gh-wake/internal/harness/claude"
	"example.com/gh-wake/internal/harness/codex"
	"example.com/gh-wake/internal/harness/copilot"
	command "example.com/gh-wake/internal/harness/exec"
	"example.com/gh-wake/internal/harness/gemini"
	"example.com/gh-wake/internal/harness/opencode"
	"example.com/gh-wake/internal/harness/osascript"
	"example.com/gh-wake/internal/harness/webhook"
)

// All lists the harnesses. Of those that share an adapter, the one for any program comes last.
func All() []harness.Descriptor {
	return []harness.Descriptor{
		claude.Descriptor(),
		codex.Descriptor(),
		antigravity.Descriptor(),
		gemini.Descriptor(),
		copilot.Descriptor(),
		opencode.Descriptor(),
		acp.Descriptor(),
		command.Descriptor(),
		osascript.Descriptor(),
		webhook.Descriptor(),
	}
}

// Named lists the vendors' programs.
func Named() []harness.Descriptor {
	return slices.DeleteFunc(All(), func(d harness.Descriptor) bool { return d.Name == "" })
}

// Names lists what join --adapter takes: the vendors' programs, and the adapters that run any.
func Names() (names []string) {
	for _, d := range All() {
		if d.Name != "" {
			names = append(names, d.Name)
		}
		for _, adapter := range d.Adapters {
			if !slices.Contains(names, string(adapter)) && (d.Name == "" || adapter != d.Adapters[0]) {
				names = append(names, string(adapter))
			}
		}
	}
	return names
}

// Installed lists the vendors' programs that are on the PATH.
func Installed() []harness.Descriptor {
	return slices.DeleteFunc(Named(), func(d harness.Descriptor) bool {
		_, err := exec.LookPath(d.Command[0])
		return err != nil
	})
}

// Of returns the harness of a subscription, or the zero one for an adapter that this build lacks.
func Of(sub config.Subscription) (found harness.Descriptor) {
	for _, d := range All() {
		if !slices.Contains(d.Adapters, sub.Adapter) {
			continue
		}
		if found = d; d.Name != "" && len(sub.Command) > 0 && harness.ProgramName(sub.Command[0]) == d.Command[0] {
			break
		}
	}
	return found
}

// New returns the adapter that starts a subscription's turns.
func New(sub config.Subscription) (harness.Adapter, error) {
	switch d := Of(sub); {
	case d.New == nil:
		return nil, fmt.Errorf("this build has no adapter %q; run: gh extension upgrade wake", sub.Adapter)
	case len(sub.Command) == 0 && sub.Adapter != config.AdapterWebhook:
		return nil, fmt.Errorf("the adapter %s has no program to run; run gh wake join again", sub.Adapter)
	default:
		return d.New(sub)
	}
}

// Replay reports a turn whose bridge crashed, from its files alone. Of the
// subscription it needs the adapter, and for its advice the agent and the profile.
func Replay(sub config.Subscription, job harness.Job) harness.Report {
	var adapter harness.Adapter
	if d := Of(sub); d.New != nil {
		adapter, _ = d.New(sub) // without one, the end of the output is all there is
	}
	report := harness.Replay(adapter, job)
	report.GoesOn = sub.Adapter.Remote()
	return report
}

// Environment returns what an unconfined harness gets of an environment.
func Environment(sub config.Subscription, env []string) []string {
	return Of(sub).Environment(sub, env)
}
