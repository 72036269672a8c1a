package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"
)

// Command is a program to run inside a sandbox.
type Command struct {
	Args           []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Run starts a sandbox, runs command in a fresh clone and removes everything
// again. A command that fails is no error: its status is the exit code, 128
// plus the number for a signal.
func Run(ctx context.Context, opts Options, command Command) (exitCode int, err error) {
	if len(command.Args) == 0 {
		return 0, errors.New("no command to run; give one after --, as in: gh wake sandbox -- gh-wake tick")
	}
	// From here on a signal must not end this process before it has cleaned up.
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer signal.Stop(signals)

	server, err := Start(opts)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, server.Close()) }()
	cmd, err := server.prepare(command)
	if err != nil {
		return 0, err
	}
	if err := cmd.Start(); err != nil {
		return 0, fmt.Errorf("cannot run %q: %w", command.Args[0], err)
	}
	return supervise(ctx, cmd, signals)
}

const (
	signalLag = 100 * time.Millisecond
	stopGrace = 10 * time.Second
)

// supervise passes signals on until cmd ends. A signal often cancels ctx as
// well, and must still reach the command only once.
func supervise(ctx context.Context, cmd *exec.Cmd, signals <-chan os.Signal) (int, error) {
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	cancelled := ctx.Done()
	var stop, kill <-chan time.Time
	for {
		select {
		case err := <-ended:
			if cmd.ProcessState == nil {
				return 0, err
			}
			return exitStatus(cmd.ProcessState), nil
		case received := <-signals:
			cancelled, stop = nil, nil
			forward(cmd.Process, received)
		case <-cancelled:
			cancelled, stop = nil, time.After(signalLag)
		case <-stop:
			forward(cmd.Process, syscall.SIGTERM)
			kill = time.After(stopGrace)
		case <-kill:
			_ = cmd.Process.Kill() // It fails only if the command has just ended.
		}
	}
}

func exitStatus(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}
