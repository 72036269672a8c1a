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
	ownLogin = "start agy in a terminal and sign in"
	// agy exits 0 when its own timeout expires, so ours must come first.
	printTimeout = 24 * time.Hour
)

// Descriptor describes the Antigravity CLI.
func Descriptor() harness.Descriptor {
	return harness.Descriptor{
		Name: "antigravity", Adapters: []config.Adapter{config.AdapterAntigravity}, Family: "gemini",
		Command: []string{"agy"},
		New: func(sub config.Subscription) (harness.Adapter, error) {
			return harness.Stream{Dialect: dialect{sub}}, nil
		},
		Login: harness.Login{
			Variables: []string{"GEMINI_API_KEY", "GOOGLE_API_KEY"}, Cure: ownLogin,
			Start: []string{}, Hint: "Sign in, and then quit it.", Files: loginFiles(),
		},
		Folder: folder(),
	}
}

type dialect struct{ sub config.Subscription }

func (d dialect) Command(ctx context.Context, job harness.Job) (argv, env []string) {
	timeout := printTimeout
	if deadline, ok := ctx.Deadline(); ok {
		timeout = time.Until(deadline).Round(time.Minute) + 2*time.Minute
	}
	// Without --add-dir its tools work in a scratch folder of its own.
	argv = harness.With(d.sub.Command, "--add-dir", job.Dir,
		"--input-format", "stream-json", "--output-format", "stream-json", "--print-timeout", timeout.String())
	if job.Confined() || d.sub.Permissions == config.ProfileBypass {
		argv = append(argv, "--dangerously-skip-permissions")
	}
	if job.Resume.ID != "" {
		argv = append(argv, "--conversation", string(job.Resume.ID))
	}
	_ = offerTools(job) // the verbs also work on the command line
	return argv, nil
}

func (dialect) Input(prompt string) string {
	content, _ := json.Marshal(prompt) // a string always can
	return `{"event":"user","message":{"content":` + string(content) + "}}\n"
}

func (d dialect) Transcript() harness.Transcript {
	return &transcript{login: harness.LoginCure(d.sub, ownLogin)}
}
