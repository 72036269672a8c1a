//go:build !windows

package proc

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"
)

const (
	// A harness gets this long to save its work after it was asked to end.
	stopGrace = 5 * time.Second
	// A stray process may fork while it is being killed.
	sweeps = 20
)

// Group is a process group.
type Group int

// takeLock waits a moment, as any process that we fork shares an earlier run's lock until its exec.
func takeLock(lock *os.File) error {
	for deadline := time.Now().Add(5 * time.Second); ; time.Sleep(5 * time.Millisecond) {
		if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); !errors.Is(err, syscall.EWOULDBLOCK) || time.Now().After(deadline) {
			return err
		}
	}
}

// Run runs a command as a process group that ends with it.
func Run(ctx context.Context, cmd *exec.Cmd, lockPath string, spawned func(Group)) error {
	lock, err := os.OpenFile(lockPath, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer func() { _ = lock.Close() }()
	if err := takeLock(lock); err != nil {
		return err
	}
	// Its own session also keeps it from stopping on a read of our terminal.
	cmd.ExtraFiles, cmd.SysProcAttr = []*os.File{lock}, detached()
	cmd.Env = append(slices.Clip(cmd.Env), mark(lockPath))
	if err := cmd.Start(); err != nil {
		return err
	}
	group := Group(cmd.Process.Pid)
	defer group.end(lockPath)
	spawned(group)

	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	select {
	case err := <-exited:
		return err
	case <-ctx.Done():
		group.signal(syscall.SIGTERM)
	}
	select {
	case err := <-exited:
		return err
	case <-time.After(stopGrace):
		group.signal(syscall.SIGKILL)
		return <-exited
	}
}

func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func (p Group) signal(signal syscall.Signal) {
	if p > 1 {
		_ = syscall.Kill(-int(p), signal) // it may be gone already
	}
}

// mark is a variable that shows a process to descend from a turn.
func mark(lockPath string) string { return "WAKE_TURN=" + lockPath }

// end kills the group, and then what has left it: harnesses run their tools in
// sessions of their own.
func (p Group) end(lockPath string) {
	p.signal(syscall.SIGKILL)
	for range sweeps {
		strays := processesWith(mark(lockPath))
		if len(strays) == 0 {
			return
		}
		for _, pid := range strays {
			_ = syscall.Kill(pid, syscall.SIGKILL) // it may be gone already
		}
		time.Sleep(10 * time.Millisecond)
	}
}

func hasVariable(environment []byte, variable string) bool {
	return bytes.Contains(append([]byte{0}, environment...), []byte("\x00"+variable+"\x00"))
}

// Survives reports whether a turn that an earlier bridge started still runs.
// The lock tells it from a stranger that has since got the same id.
func (p Group) Survives(lockPath string) bool {
	lock, err := os.Open(lockPath)
	if err != nil {
		return false
	}
	defer func() { _ = lock.Close() }()
	held := errors.Is(syscall.Flock(int(lock.Fd()), syscall.LOCK_SH|syscall.LOCK_NB), syscall.EWOULDBLOCK)
	return held && (p == 0 || syscall.Kill(-int(p), 0) == nil)
}

// Kill ends a surviving turn.
func (p Group) Kill(lockPath string) {
	if !p.Survives(lockPath) {
		p = 0 // the id may be a stranger's by now
	}
	p.end(lockPath)
}
