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
func Descriptor() harness.Descriptor {
	return harness.Descriptor{
		Adapters: []config.Adapter{config.AdapterOsascript}, Command: []string{"osascript"},
		New: func(sub config.Subscription) (harness.Adapter, error) { return adapter{sub}, nil },
	}
}

type adapter struct{ config.Subscription }

func (o adapter) Deliver(ctx context.Context, job harness.Job) harness.Report {
	var err error
	select {
	case keyboard <- struct{}{}:
		err = harness.Execute(ctx, harness.With(o.Command, "-e", pasteScript, "--", o.App, job.Prompt()), job)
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
