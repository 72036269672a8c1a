// Package exec runs any command as an agent, with the prompt on its standard input.
package exec

import (
	"context"
	"errors"
	"os"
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
var Descriptor = harness.Descriptor{Adapters: []config.Adapter{config.AdapterExec}, Deliver: deliver}

func deliver(ctx context.Context, job harness.Job) harness.Report {
	spawned := job.Spawned
	job.Spawned = func(process proc.Group) {
		spawned(process)
		job.Started("")
	}
	prompt, err := os.Open(job.Files.Prompt)
	if err == nil {
		defer func() { _ = prompt.Close() }()
		err = harness.Execute(ctx, job, prompt)
	}
	report := job.Files.Answer()
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil || report.Outcome == model.Limited:
	case !exited:
		report = harness.MachineFault("its command did not start: %v", err)
	default:
		report.Fail("its command ended with " + exit.String())
		code := exit.ExitCode()
		report.Setup = code == exitNotExecutable || code == exitNotFound || code == exitNotConfined && job.Confined()
	}
	return report
}
