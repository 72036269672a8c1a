// Package gemini runs Gemini CLI, over the Agent Client Protocol.
package gemini

import (
	"context"
	"slices"
	"strings"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/harness/acp"
)

// Descriptor describes Gemini CLI.
var Descriptor = harness.Descriptor{
	Name: "gemini", Adapters: []config.Adapter{config.AdapterACP}, Family: "gemini",
	Command: []string{"gemini", "--acp"},
	Deliver: deliver,
	Login: harness.Login{
		Variables: []string{"GEMINI_API_KEY", "GOOGLE_API_KEY"}, Cure: acp.OwnLoginCure,
		Start: []string{}, Env: []string{"NO_BROWSER=true"}, Files: []string{googleLogin, storedKey},
		Hint: "Sign in, and then type /quit.",
	},
	Folder: folder,
}

func deliver(ctx context.Context, job harness.Job) harness.Report {
	// It refuses a second choice of mode. With the user's own, each question is answered with yes.
	chosen := slices.ContainsFunc(job.Subscription.Command, func(word string) bool {
		return word == "-y" || word == "--yolo" || strings.HasPrefix(word, "--approval-mode")
	})
	if job.Confined() && !chosen {
		job.AddArguments("--approval-mode=yolo")
	}
	if job.Unrestricted() {
		// It starts no MCP server in a folder that it does not trust, and where
		// GITHUB_SHA is set, it hides nearly every variable from its shell.
		job.AddEnv("GEMINI_CLI_TRUST_WORKSPACE=true", "GITHUB_SHA=")
	}
	return acp.Deliver(ctx, job)
}
