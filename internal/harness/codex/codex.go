// Package codex runs Codex, by codex exec or by its app-server.
package codex

import (
	"context"
	"encoding/json"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
)

const ownLoginCure = "run codex login"

// Descriptor describes Codex.
var Descriptor = harness.Descriptor{
	Name: "codex", Adapters: []config.Adapter{config.AdapterCodex, config.AdapterCodexAppServer},
	Family: "codex", Command: []string{"codex"},
	Deliver: deliver, Transcript: func() harness.Transcript { return &transcript{} },
	Login: harness.Login{
		Variables: []string{"CODEX_ACCESS_TOKEN"},
		Billing:   []string{"CODEX_API_KEY"}, Status: []string{"login", "status"}, Cure: ownLoginCure,
		Start: []string{"login", "--device-auth"},
		Hint:  "Open the address that it shows, and enter the code there.",
	},
	Folder: folder, Loads: []string{"AGENTS.md"},
}

func deliver(ctx context.Context, job harness.Job) harness.Report {
	if job.Subscription.Adapter == config.AdapterCodexAppServer {
		job.AddArguments("app-server")
		addOverrides(&job)
		return harness.DeliverRPC(ctx, job, NewClient(job))
	}
	job.AddArguments("exec", "--json", "-c", "approval_policy=never")
	addOverrides(&job)
	if job.Unrestricted() {
		job.AddArguments("-s", "danger-full-access")
	}
	if job.Resume.ID != "" {
		job.AddArguments("resume", string(job.Resume.ID))
	}
	job.AddArguments("-")
	return harness.Stream(ctx, job, job.Prompt(), &transcript{})
}

// addOverrides adds the options that outrank every config.toml, a repository's included.
func addOverrides(job *harness.Job) {
	set := func(key string, value any) {
		text, _ := json.Marshal(value) // TOML reads these values as JSON writes them
		job.AddArguments("-c", key+"="+string(text))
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
}
