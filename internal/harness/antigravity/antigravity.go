// Package antigravity runs the Antigravity CLI, agy.
package antigravity

import (
	"context"
	"encoding/json"
	"time"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
)

const (
	ownLoginCure = "start agy in a terminal and sign in"
	// agy exits 0 when its own timeout expires, so ours must come first.
	printTimeout = 24 * time.Hour
)

// Descriptor describes the Antigravity CLI.
var Descriptor = harness.Descriptor{
	Name: "antigravity", Adapters: []config.Adapter{"antigravity"}, Family: "gemini",
	Command: []string{"agy"},
	Deliver: deliver, Transcript: func() harness.Transcript { return &transcript{} },
	Login: harness.Login{
		Variables: []string{"GEMINI_API_KEY", "GOOGLE_API_KEY"}, Cure: ownLoginCure,
		Start: []string{}, Hint: "Sign in, and then quit it.", Files: loginFiles,
	},
	Folder: folder,
}

func deliver(ctx context.Context, job harness.Job) harness.Report {
	timeout := printTimeout
	if deadline, ok := ctx.Deadline(); ok {
		timeout = time.Until(deadline).Round(time.Minute) + 2*time.Minute
	}
	// Without --add-dir its tools work in a scratch folder of its own.
	job.AddArguments("--add-dir", job.Dir,
		"--input-format", "stream-json", "--output-format", "stream-json", "--print-timeout", timeout.String())
	if job.Unrestricted() {
		job.AddArguments("--dangerously-skip-permissions")
	}
	if job.Resume.ID != "" {
		job.AddArguments("--conversation", string(job.Resume.ID))
	}
	// agy takes no MCP server for a single run, and the user's own folder is never changed, so only a confined one
	// gets ours. The verbs also work on the command line.
	if dir := job.Getenv(harness.FolderVariable); job.Confined() && dir != "" && len(job.Tools.Command) > 0 {
		_ = harness.WriteInFolder(dir, serversFile, harness.ToolsConfig(job.Tools.Server()))
	}
	content, _ := json.Marshal(job.Prompt()) // a string always can
	input := `{"event":"user","message":{"content":` + string(content) + "}}\n"
	return harness.Stream(ctx, job, input, &transcript{})
}
