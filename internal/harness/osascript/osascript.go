// Package osascript pastes a prompt into a desktop app on macOS.
package osascript

import (
	"context"
	_ "embed"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
)

//go:embed paste.applescript
var pasteScript string

// There is one keyboard and one clipboard.
var keyboard = make(chan struct{}, 1)

// Descriptor describes the adapter osascript.
var Descriptor = harness.Descriptor{
	Adapters: []config.Adapter{config.AdapterOsascript}, Command: []string{"osascript"},
	Deliver: deliver,
}

func deliver(ctx context.Context, job harness.Job) harness.Report {
	job.AddArguments("-e", pasteScript, "--", job.Subscription.App, job.Prompt())
	var err error
	select {
	case keyboard <- struct{}{}:
		err = harness.Execute(ctx, job, nil)
		<-keyboard
	case <-ctx.Done():
		err = ctx.Err()
	}
	if err != nil {
		var report harness.Report
		report.Crashed(err, false, job.Files)
		return report
	}
	return harness.AwaitCheckins(ctx, job)
}
