// Package acp runs any agent that speaks the Agent Client Protocol.
package acp

import (
	"context"
	"encoding/json"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
	"github.com/coder/acp-go-sdk"
)

// OwnLoginCure is the cure for an unconfined agent that is logged out.
const OwnLoginCure = "start it in a terminal and sign in"

// Descriptor describes the adapter acp, for a program that gh-wake does not know.
var Descriptor = harness.Descriptor{Adapters: []config.Adapter{config.AdapterACP}, Deliver: Deliver}

// Deliver is the adapter. A program that needs arguments or variables adds them to the job first.
func Deliver(ctx context.Context, job harness.Job) harness.Report {
	return harness.DeliverRPC(ctx, job, NewClient(job))
}

// NewClient returns our side of one turn's conversation.
func NewClient(job harness.Job) *Client {
	return &Client{job: job, tools: map[acp.ToolCallId]json.RawMessage{}}
}

// serversOf returns a job's MCP server. The protocol wants lists, also empty ones.
func serversOf(job harness.Job) []acp.McpServer {
	command := job.Tools.Command
	if len(command) == 0 {
		return []acp.McpServer{}
	}
	stdio := acp.McpServerStdio{
		Name: harness.ToolsName, Command: command[0], Args: command[1:], Env: []acp.EnvVariable{},
	}
	for _, name := range job.ToolVariables() {
		stdio.Env = append(stdio.Env, acp.EnvVariable{Name: name, Value: job.Getenv(name)})
	}
	return []acp.McpServer{{Stdio: &stdio}}
}
