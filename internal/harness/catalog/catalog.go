// Package catalog is the table of harnesses. A new one is a folder beside this one, and a row in [All].
package catalog

import (
	"cmp"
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
	"example.com/gh-wake/wake/list"
)

// All lists the harnesses. Of those that share an adapter, the one for any program comes last.
var All = []harness.Descriptor{
	claude.Descriptor,
	codex.Descriptor,
	antigravity.Descriptor,
	gemini.Descriptor,
	copilot.Descriptor,
	opencode.Descriptor,
	acp.Descriptor,
	command.Descriptor,
	osascript.Descriptor,
	webhook.Descriptor,
}

// The config refuses an unknown adapter as it is read, and cannot import this package.
func init() {
	for _, d := range All {
		config.RegisterAdapters(d.Adapters...)
	}
}

// Named lists the vendors' programs.
func Named() []harness.Descriptor {
	return list.Only(All, func(d harness.Descriptor) bool { return d.Name != "" })
}

// Names lists what join --adapter takes: the vendors' programs, and the adapters that run any.
func Names() (names []string) {
	for _, d := range All {
		names = append(names, cmp.Or(d.Name, string(d.Adapters[0])))
		for _, other := range d.Adapters[1:] {
			names = append(names, string(other))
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
	for _, d := range All {
		if slices.Contains(d.Adapters, sub.Adapter) {
			if found = d; d.IsRunBy(sub) {
				break
			}
		}
	}
	return found
}

// New returns the adapter that starts a subscription's turns.
func New(sub config.Subscription) (harness.Adapter, error) {
	d := Of(sub)
	switch {
	case d.Deliver == nil:
		return nil, fmt.Errorf("this build has no adapter %q; run: gh extension upgrade wake", sub.Adapter)
	case d.Check != nil:
		return d.Deliver, d.Check(sub)
	case len(sub.Command) == 0:
		return nil, fmt.Errorf("the adapter %s has no program to run; run gh wake join again", sub.Adapter)
	}
	return d.Deliver, nil
}
