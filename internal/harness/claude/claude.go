// Package claude runs Claude Code, headless.
package claude

import (
	"context"
	"fmt"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
)

const ownLogin = "run claude auth login"

// Descriptor describes Claude Code.
func Descriptor() harness.Descriptor {
	return harness.Descriptor{
		Name: "claude", Adapters: []config.Adapter{config.AdapterClaude}, Family: "claude", Command: []string{"claude"},
		New: func(sub config.Subscription) (harness.Adapter, error) {
			return harness.Stream{Dialect: dialect{sub}}, nil
		},
		Login: harness.Login{
			Variables: []string{"CLAUDE_CODE_OAUTH_TOKEN"}, Billing: append(keys(), providers()...),
			Status: []string{"auth", "status"}, Start: []string{"auth", "login"}, Cure: ownLogin,
			Hint: "Open the address that it shows, and paste the code here.",
		},
		Folder:    folder(),
		TellsCost: true, Loads: []string{"CLAUDE.md", "AGENTS.md"},
	}
}

type dialect struct{ sub config.Subscription }

func (d dialect) Command(_ context.Context, job harness.Job) (argv, env []string) {
	argv = harness.With(d.sub.Command, "-p", "--output-format", "stream-json", "--verbose",
		"--permission-prompts", "none")
	if job.Resume.ID != "" {
		argv = append(argv, "--resume="+string(job.Resume.ID))
	}
	if job.Budget > 0 {
		argv = append(argv, fmt.Sprintf("--max-budget-usd=%.2f", float64(job.Budget)))
	}
	if job.Confined() || d.sub.Permissions == config.ProfileBypass {
		argv = append(argv, "--permission-mode", "bypassPermissions")
	}
	if job.Confined() {
		// Sandboxes do not nest, and a repository's settings may turn its own on. Its local
		// settings are ignored by git, so only an earlier turn can have written them.
		argv = append(argv, "--settings", `{"sandbox":{"enabled":false}}`, "--setting-sources", "user,project")
		env = []string{"IS_SANDBOX=1"} // without it, root cannot bypass the prompts
	}
	if len(job.Tools.Command) > 0 {
		argv = append(argv, "--mcp-config", harness.ToolsConfig(server{job.Tools.Server(), true}))
	}
	return argv, env
}

// server names no variable, as it inherits Claude Code's.
type server struct {
	harness.Server
	AlwaysLoad bool `json:"alwaysLoad"` // or else a model sees its tools only after a search
}

func (dialect) Input(prompt string) string { return prompt }

func (d dialect) Transcript() harness.Transcript {
	return &transcript{login: harness.LoginCure(d.sub, ownLogin)}
}
