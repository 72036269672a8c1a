//go:build unix

package sandbox

import (
	"os"

	"golang.org/x/sys/unix"
)

const executableSuffix = ""

func forward(process *os.Process, signal os.Signal) {
	// A terminal has already sent its Ctrl-C to the whole foreground group.
	if signal == os.Interrupt && inForeground() {
		return
	}
	_ = process.Signal(signal) // It fails only if the command has just ended.
}

func inForeground() bool {
	foreground, err := unix.IoctlGetInt(unix.Stdin, unix.TIOCGPGRP)
	own, ownErr := unix.Getpgid(0)
	return err == nil && ownErr == nil && foreground == own
}
