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
func Descriptor() harness.Descriptor {
	return harness.Descriptor{Adapters: []config.Adapter{config.AdapterACP}, New: Agent{}.New}
}

// Agent is what sets one program apart from the others.
type Agent struct {
	// Options returns the arguments and variables that a job needs.
	Options func(config.Subscription, harness.Job) (arguments, env []string)
	// IgnoresServers means that it starts no MCP server that the protocol names, so Options must name it.
	IgnoresServers bool
}

// New returns the adapter that runs the agent.
func (a Agent) New(sub config.Subscription) (harness.Adapter, error) { return adapter{a, sub}, nil }

type adapter struct {
	agent Agent
	sub   config.Subscription
}

func (a adapter) Deliver(ctx context.Context, job harness.Job) harness.Report {
	var arguments, env []string
	if a.agent.Options != nil {
		arguments, env = a.agent.Options(a.sub, job)
	}
	job.Env = slices.Concat(job.Env, env)
	conversation := newTurn(a.sub, job)
	if len(job.Tools.Command) > 0 && !a.agent.IgnoresServers {
		conversation.servers = []acp.McpServer{toolServer(job)}
	}
	return harness.DeliverRPC(ctx, harness.With(a.sub.Command, arguments...), job, conversation)
}

func newTurn(sub config.Subscription, job harness.Job) *turn {
	return &turn{sub: sub, job: job, servers: []acp.McpServer{}, tools: map[acp.ToolCallId]toolCall{}}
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
