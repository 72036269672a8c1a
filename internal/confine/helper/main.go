//go:build linux || darwin

package helper

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strconv"
	"syscall"
)

// A front or a keeper never gets as far as main. Setting up the program's other
// packages would more than double the time that a confined command takes to start.
func init() {
	if len(os.Args) < 3 {
		return
	}
	// In a build with the race detector, os.Exit would wait a second.
	switch os.Args[1] {
	case frontArgument:
		syscall.Exit(run(front))
	case keeperArgument:
		syscall.Exit(run(keep))
	}
}

// cannotStart is the error of a command that was confined but did not start.
type cannotStart struct {
	name  string
	cause error
}

func (c cannotStart) Error() string { return fmt.Sprintf("%s: %v", c.name, c.cause) }

var errNotFound = errors.New("command not found inside the confinement")

func run(role func(spec Spec, argv []string) (int, error)) int {
	var spec Spec
	status, err := 0, errors.Join(json.Unmarshal([]byte(os.Getenv(specVariable)), &spec), handOnNothing())
	if err == nil {
		status, err = role(spec, os.Args[2:])
	}
	if err == nil {
		return status
	}
	start, wasConfined := errors.AsType[cannotStart](err)
	if !wasConfined {
		fmt.Fprintln(os.Stderr, "gh-wake: cannot confine the command:", err)
		return statusFailed
	}
	fmt.Fprintln(os.Stderr, "gh-wake:", err)
	if errors.Is(start.cause, errNotFound) || errors.Is(start.cause, syscall.ENOENT) {
		return statusNotFound
	}
	return statusCannotRun
}

// handOnNothing keeps inherited files, such as the caller's lock, from the command.
func handOnNothing() error {
	folder, err := os.Open("/dev/fd")
	if err != nil {
		return err
	}
	defer func() { _ = folder.Close() }()
	names, err := folder.Readdirnames(0)
	for _, name := range names {
		if fd, _ := strconv.Atoi(name); fd > 2 {
			syscall.CloseOnExec(fd)
		}
	}
	return err
}

func exitStatus(status syscall.WaitStatus) int {
	if status.Signaled() {
		return statusSignalled + int(status.Signal())
	}
	return status.ExitStatus()
}

// endings are the signals that ask a command to end.
var endings = []os.Signal{syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, syscall.SIGQUIT}
