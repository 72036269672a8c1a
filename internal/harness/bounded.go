package harness

import (
	"context"
	"errors"
	"fmt"
)

// ExecuteWithin is [Execute] for a command that is no harness, and ends it at the job's limit on output.
func ExecuteWithin(ctx context.Context, argv []string, job Job) error {
	defer job.Files.trim()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go newWatchdog(Limits{Output: job.Limits.Output}, job.Files).run(ctx, stop)
	err := Execute(ctx, argv, job)
	if _, flooded := errors.AsType[misconduct](context.Cause(ctx)); flooded {
		return fmt.Errorf("it printed more than %d MiB", job.Limits.Output>>20)
	}
	return err
}
