// Package exec runs any command as an agent, with the prompt on its standard input.
package exec

import (
	"context"
	"errors"
	"os/exec"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/proc"
	"example.com/gh-wake/wake/model"
)

// What a confinement or a shell exits with when it cannot start a command.
const (
	exitNotConfined   = 125
	exitNotExecutable = 126
	exitNotFound      = 127
)

// Descriptor describes the adapter exec.
func Descriptor() harness.Descriptor {
	return harness.Descriptor{
		Adapters: []config.Adapter{config.AdapterExec},
		New:      func(sub config.Subscription) (harness.Adapter, error) { return adapter{sub}, nil },
	}
}

type adapter struct{ config.Subscription }

func (e adapter) Deliver(ctx context.Context, job harness.Job) harness.Report {
	spawned := job.Spawned
	job.Spawned = func(process proc.Group) {
		spawned(process)
		job.Started("")
	}
	err := harness.ExecuteWithPrompt(ctx, e.Command, job)
	report := harness.Aftermath(job.Files, model.Finished)
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil || report.Outcome == model.Limited:
	case !exited:
		report = harness.Fault("its command did not start: %v", err)
	default:
		report.Outcome, report.Detail = model.TurnFailed, "its command ended with "+exit.String()
		report.Setup = exit.ExitCode() == exitNotExecutable || exit.ExitCode() == exitNotFound ||
			exit.ExitCode() == exitNotConfined && job.Confined()
	}
	return report
}
