// Package acp runs any agent that speaks the Agent Client Protocol.
package acp

import (
	"context"
	"slices"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
	"github.com/coder/acp-go-sdk"
)

// OwnLogin is the cure for an unconfined agent that is logged out.
const OwnLogin = "start it in a terminal and sign in"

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
	var servers []acp.McpServer
	if len(job.Tools.Command) > 0 && !a.IgnoresServers {
		servers = append(servers, toolServer(job))
	}
	return harness.DeliverRPC(ctx, job.Argv(arguments...), job, NewClient(job, servers...))
}

// NewClient returns our side of one turn's conversation, in which the agent is offered some MCP servers.
func NewClient(job harness.Job, servers ...acp.McpServer) harness.RPCClient {
	// The protocol wants a list, also an empty one.
	return &turn{job: job, servers: append([]acp.McpServer{}, servers...), tools: map[acp.ToolCallId]toolCall{}}
}

func toolServer(job harness.Job) acp.McpServer {
	command := job.Tools.Command
	server := acp.McpServerStdio{
		Name: harness.ToolsName, Command: command[0], Args: command[1:], Env: []acp.EnvVariable{},
	}
	for _, name := range job.ToolVariables() {
		server.Env = append(server.Env, acp.EnvVariable{Name: name, Value: job.Getenv(name)})
	}
	return acp.McpServer{Stdio: &server}
}
