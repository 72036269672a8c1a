package service

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"example.com/gh-wake/internal/pause"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/times"
)

// manager is the part of an operating system that runs a user's background programs.
type manager interface {
	name() string
	// file is where the definition goes.
	file() string
	render(Spec) ([]byte, error)
	running(context.Context) (bool, error)
	// start loads the definition and starts it, in place of an earlier one.
	start(context.Context) error
	// stop returns when the bridge has ended and will not start again.
	stop(context.Context) error
}

// runner runs a manager's tool, and returns what it printed.
type runner func(ctx context.Context, program string, args ...string) (string, error)

// refusal is a tool that ran and failed.
type refusal struct {
	command, output string
	code            int
}

func (r refusal) Error() string {
	return fmt.Sprintf("%s exited with %d: %s", r.command, r.code, prose.OneLine(r.output))
}

func runTool(ctx context.Context, program string, args ...string) (string, error) {
	output, err := exec.CommandContext(ctx, program, args...).CombinedOutput()
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = refusal{program + " " + strings.Join(args, " "), string(output), exit.ExitCode()}
	}
	return string(output), err
}

// awaitEnd waits for a bridge that was asked to stop.
func awaitEnd(ctx context.Context, remains func(context.Context) (bool, error)) error {
	const patience = stopTimeout + 10*time.Second
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
		if still, err := remains(ctx); err != nil || !still {
			return err
		}
		if pause.For(ctx, pollInterval) != nil {
			return ctx.Err()
		}
	}
	return fmt.Errorf("its bridge has not ended after %s; see gh wake service logs", times.Short(patience))
}
