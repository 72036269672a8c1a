// Package claude runs Claude Code, headless.
package claude

import (
	"context"
	"fmt"
	"slices"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
)

const ownLoginCure = "run claude auth login"

// Descriptor describes Claude Code.
var Descriptor = harness.Descriptor{
	Name: "claude", Adapters: []config.Adapter{config.AdapterClaude}, Family: "claude", Command: []string{"claude"},
	Deliver: deliver, Transcript: func() harness.Transcript { return &transcript{} },
	Login: harness.Login{
		Variables: []string{"CLAUDE_CODE_OAUTH_TOKEN"}, Billing: slices.Concat(keys, providers),
		Status: []string{"auth", "status"}, Start: []string{"auth", "login"}, Cure: ownLoginCure,
		Hint: "Open the address that it shows, and paste the code here.",
	},
	Folder:    folder,
	TellsCost: true, Loads: []string{"CLAUDE.md", "AGENTS.md"},
}

func deliver(ctx context.Context, job harness.Job) harness.Report {
	job.AddArguments("-p", "--output-format", "stream-json", "--verbose", "--permission-prompts", "none")
	if job.Resume.ID != "" {
		job.AddArguments("--resume=" + string(job.Resume.ID))
	}
	if job.Budget > 0 {
		job.AddArguments(fmt.Sprintf("--max-budget-usd=%.2f", float64(job.Budget)))
	}
	if job.Unrestricted() {
		job.AddArguments("--permission-mode", "bypassPermissions")
	}
	if job.Confined() {
		// Sandboxes do not nest, and a repository's settings may turn its own on. Its local
		// settings are ignored by git, so only an earlier turn can have written them.
		job.AddArguments("--settings", `{"sandbox":{"enabled":false}}`, "--setting-sources", "user,project")
		job.AddEnv("IS_SANDBOX=1") // without it, root cannot bypass the prompts
	}
	if len(job.Tools.Command) > 0 {
		job.AddArguments("--mcp-config", harness.ToolsConfig(server{job.Tools.Server(), true}))
	}
	return harness.Stream(ctx, job, job.Prompt(), &transcript{})
}

// server names no variable, as it inherits Claude Code's.
type server struct {
	harness.Server
	AlwaysLoad bool `json:"alwaysLoad"` // or else a model sees its tools only after a search
}
