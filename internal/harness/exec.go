package harness

import (
	"context"
	"errors"
	"os"
	"os/exec"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/proc"
	"example.com/gh-wake/wake"
)

// What a shell exits with when it cannot run or find a command.
const (
	exitNotExecutable = 126
	exitNotFound      = 127
)

// execAdapter runs any command, with the prompt on its standard input.
type execAdapter struct{ config.Subscription }

func (e execAdapter) Deliver(ctx context.Context, job Job) Report {
	spawned := job.Spawned
	job.Spawned = func(process proc.Group) {
		spawned(process)
		job.Started("")
	}
	prompt, err := os.Open(job.Files.Prompt)
	if err == nil {
		defer func() { _ = prompt.Close() }()
		err = execute(ctx, e.Command, job, prompt)
	}
	report := aftermath(job.Files, wake.Finished)
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil || report.Outcome == wake.Limited:
	case !exited:
		report = Fault("its command did not start: %v", err)
	default:
		report.Outcome, report.Detail = wake.TurnFailed, "its command ended with "+exit.String()
		report.Setup = exit.ExitCode() == exitNotExecutable || exit.ExitCode() == exitNotFound
	}
	return report
}

// aftermath reports a turn by the envelope that ends its output, if any.
func aftermath(files Files, otherwise wake.Outcome) (report Report) {
	if report.finish(string(lastBytes(files.Stdout, keptBytes))); report.Outcome == wake.Finished {
		report.Outcome = otherwise
	}
	return report
}
