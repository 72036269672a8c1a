// Package codex runs Codex, by codex exec or by its app-server.
package codex

import (
	"encoding/json"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
)

const ownLogin = "run codex login"

// Descriptor describes Codex.
func Descriptor() harness.Descriptor {
	return harness.Descriptor{
		Name: "codex", Adapters: []config.Adapter{config.AdapterCodex, config.AdapterCodexAppServer},
		Family: "codex", Command: []string{"codex"}, New: newAdapter,
		Login: harness.Login{
			Variables: []string{"CODEX_ACCESS_TOKEN"},
			Billing:   []string{"CODEX_API_KEY"}, Status: []string{"login", "status"}, Cure: ownLogin,
			Start: []string{"login", "--device-auth"},
			Hint:  "Open the address that it shows, and enter the code there.",
		},
		Folder: folder(), Loads: []string{"AGENTS.md"},
	}
}

func newAdapter(sub config.Subscription) (harness.Adapter, error) {
	if sub.Adapter == config.AdapterCodexAppServer {
		return appServer{sub}, nil
	}
	return harness.Stream{Dialect: execDialect{sub}}, nil
}

// fullAccess reports whether Codex's own sandbox is off: ours takes its place, or the user wants none.
func fullAccess(sub config.Subscription, job harness.Job) bool {
	return job.Confined() || sub.Permissions == config.ProfileBypass
}

// overrides returns the options that outrank every config.toml, a repository's included.
func overrides(job harness.Job) (options []string) {
	set := func(key string, value any) {
		text, _ := json.Marshal(value) // TOML reads these values as JSON writes them
		options = append(options, "-c", key+"="+string(text))
	}
	if job.Confined() {
		set("allow_login_shell", false) // /etc/profile would replace the PATH
		set("shell_environment_policy.inherit", "all")
		set("shell_environment_policy.ignore_default_excludes", true)
		set("features.apps", false) // the account's connectors may include one that writes to GitHub
		set("features.plugins", false)
	} else if path := job.Getenv("PATH"); path != "" {
		set("shell_environment_policy.set.PATH", path)
	}
	if command := job.Tools.Command; len(command) > 0 {
		const server = "mcp_servers." + harness.ToolsName
		set(server+".command", command[0])
		set(server+".args", command[1:])
		set(server+".env_vars", append([]string{}, job.ToolVariables()...))
		set(server+".tool_timeout_sec", int(harness.ToolTimeout.Seconds()))
	}
	return options
}
