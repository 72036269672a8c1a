// Package copilot runs GitHub Copilot CLI, over the Agent Client Protocol.
package copilot

import (
	"context"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/harness/acp"
)

// Descriptor describes Copilot CLI. It has no login inside, as the token of its /login can write every repository.
var Descriptor = harness.Descriptor{
	Name: "copilot", Adapters: []config.Adapter{config.AdapterACP}, Family: "copilot",
	Command: []string{"copilot", "--acp"},
	Deliver: deliver,
	Login: harness.Login{
		Billing: []string{tokenVariable, "GH_TOKEN", "GITHUB_TOKEN", providerVariable}, Cure: acp.OwnLoginCure,
	},
	Folder: folder, Loads: []string{"CLAUDE.md", "AGENTS.md"}, LoadsAll: true,
}

func deliver(ctx context.Context, job harness.Job) harness.Report {
	if job.Confined() {
		// Its built-in server would read GitHub with the model's token, past the verbs.
		job.AddArguments("--allow-all", "--no-ask-user", "--disable-builtin-mcps")
	}
	if len(job.Tools.Command) > 0 {
		// It starts no MCP server that the protocol names, so an argument names ours instead.
		job.AddArguments("--additional-mcp-config", mcpConfig(job))
		job.Tools.Command = nil
	}
	return acp.Deliver(ctx, job)
}

type server struct {
	harness.Server
	Env     map[string]string `json:"env"`
	Tools   []string          `json:"tools"`
	Timeout int64             `json:"timeout"`
}

// mcpConfig leaves it to Copilot to fill in the variables' values.
func mcpConfig(job harness.Job) string {
	env := map[string]string{}
	for _, name := range job.ToolVariables() {
		env[name] = "${" + name + "}"
	}
	return harness.ToolsConfig(server{job.Tools.Server(), env, []string{"*"}, harness.ToolTimeout.Milliseconds()})
}
