// Package opencode runs OpenCode, over the Agent Client Protocol.
package opencode

import (
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/harness/acp"
)

// Descriptor describes OpenCode.
var Descriptor = harness.Descriptor{
	Name: "opencode", Adapters: []config.Adapter{config.AdapterACP}, Command: []string{"opencode", "acp"},
	Deliver: acp.Deliver,
	Login: harness.Login{
		Cure: acp.OwnLoginCure, Start: []string{"auth", "login"}, Files: []string{loginFile},
		Hint: "Choose your provider, and a way that is headless or takes a key.",
	},
	Folder: folder, TellsCost: true, Loads: []string{"AGENTS.md"},
}
