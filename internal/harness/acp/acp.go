// Package acp runs any agent that speaks the Agent Client Protocol.
package acp

import (
	"context"
	"encoding/json"
	"slices"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
	"github.com/coder/acp-go-sdk"
)

// OwnLoginCure is the cure for an unconfined agent that is logged out.
const OwnLoginCure = "start it in a terminal and sign in"

// Descriptor describes the adapter acp, for a program that gh-wake does not know.
var Descriptor = harness.Descriptor{Adapters: []config.Adapter{config.AdapterACP}, Deliver: Agent{}.Deliver}

// Agent is what sets one program apart from the others.
type Agent struct {
	// Options returns the arguments and variables that a job needs.
	Options func(harness.Job) (arguments, env []string)
	// IgnoresServers means that it starts no MCP server that the protocol names, so Options must name it.
	IgnoresServers bool
}

// Deliver is the adapter that runs the agent.
func (a Agent) Deliver(ctx context.Context, job harness.Job) harness.Report {
	var arguments, env []string
	if a.Options != nil {
		arguments, env = a.Options(job)
	}
	job.Env = slices.Concat(job.Env, env)
	client := NewClient(job)
	if server := job.Tools; len(server.Command) > 0 && !a.IgnoresServers {
		stdio := acp.McpServerStdio{
			Name: harness.ToolsName, Command: server.Command[0], Args: server.Command[1:], Env: []acp.EnvVariable{},
		}
		for _, name := range job.ToolVariables() {
			stdio.Env = append(stdio.Env, acp.EnvVariable{Name: name, Value: job.Getenv(name)})
		}
		client.servers = []acp.McpServer{{Stdio: &stdio}}
	}
	return harness.DeliverRPC(ctx, job.Argv(arguments...), job, client)
}

// NewClient returns our side of one turn's conversation.
func NewClient(job harness.Job) *Client {
	// The protocol wants a list of servers, also an empty one.
	return &Client{job: job, servers: []acp.McpServer{}, tools: map[acp.ToolCallId]json.RawMessage{}}
}
