//go:build !windows

package proc

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"
)

// Tests shorten these.
var (
	// A command gets this long to save its work after it was asked to end.
	stopGrace = 5 * time.Second
	lockWait  = 5 * time.Second
)

// A process may fork while it is being killed, so one look for them is not enough.
const sweeps = 20

// Group is a process group.
type Group int

// takeLock waits a moment. Any child of this process shares an earlier run's
// lock between its fork and its exec.
func takeLock(lock *os.File) error {
	for deadline := time.Now().Add(lockWait); ; time.Sleep(5 * time.Millisecond) {
		err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		if !errors.Is(err, syscall.EWOULDBLOCK) {
			return err
		} else if time.Now().After(deadline) {
			return fmt.Errorf("an earlier command still holds %s; wait for it to end: %w", lock.Name(), err)
		}
	}
}

// Run runs a command as a process group, and ends all of its processes when it ends.
// When the context ends, the group gets SIGTERM, and SIGKILL five seconds later. The same
// happens when this process dies, or stands still for a minute.
//
// The command inherits a lock on the file at lockPath, after its own ExtraFiles, so
// that [Group.Survives] can tell whether it still runs. It cannot write through that.
// Run calls spawned, if that is not nil, once the command has started.
func Run(ctx context.Context, cmd *exec.Cmd, lockPath string, spawned func(Group)) error {
	lock, err := os.OpenFile(lockPath, os.O_RDONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer func() { _ = lock.Close() }()
	if err := takeLock(lock); err != nil {
		return err
	}
	cmd.ExtraFiles = append(slices.Clip(cmd.ExtraFiles), lock)
	cmd.Env = append(slices.Clip(cmd.Env), mark(lockPath))
	// A session of its own makes it a group, and keeps it from stopping when it reads this terminal.
	cmd.SysProcAttr = cmp.Or(cmd.SysProcAttr, &syscall.SysProcAttr{})
	cmd.SysProcAttr.Setsid = true
	watcher, err := startWatcher(lockPath)
	if err != nil {
		return err
	}
	defer watcher.dismiss()
	if err := cmd.Start(); err != nil {
		return err
	}
	_ = lock.Close() // from here on, it shows the command's processes alone
	group := Group(cmd.Process.Pid)
	watcher.follow(group)
	defer group.end(lockPath)
	if spawned != nil {
		spawned(group)
	}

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

// mark is a variable that shows a process to descend from one run.
func mark(lockPath string) string { return "WAKE_TURN=" + lockPath }

// end kills the group, and then the processes that have left it for sessions of their own.
func (p Group) end(lockPath string) {
	p.signal(syscall.SIGKILL)
	KillMarked(mark(lockPath))
}

// KillMarked kills the user's processes that were started with a variable, written NAME=value.
func KillMarked(variable string) {
	for range sweeps {
		strays := processesWith(variable)
		if len(strays) == 0 {
			return
		}
		for _, pid := range strays {
			_ = syscall.Kill(pid, syscall.SIGKILL) // it may be gone already
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// processesWith lists the user's other processes that were started with a variable.
func processesWith(variable string) (pids []int) {
	for _, pid := range IDs() {
		environment, _ := Environment(pid) // that of another user's process is closed
		if pid != os.Getpid() && bytes.Contains(append([]byte{0}, environment...), []byte("\x00"+variable+"\x00")) {
			pids = append(pids, pid)
		}
	}
	return pids
}

// Survives reports whether a command that an earlier process started still runs.
// The lock tells it from another that has since got the same id. The group 0 stands for an unknown id.
func (p Group) Survives(lockPath string) bool {
	lock, err := os.Open(lockPath)
	if err != nil {
		return false
	}
	defer func() { _ = lock.Close() }()
	held := errors.Is(syscall.Flock(int(lock.Fd()), syscall.LOCK_SH|syscall.LOCK_NB), syscall.EWOULDBLOCK)
	return held && (p == 0 || syscall.Kill(-int(p), 0) == nil)
}

// End ends what is left of a command that another process started, and reports whether anything was.
// [WhyEnded] then returns the reason.
func (p Group) End(lockPath, why string) bool {
	if !p.Survives(lockPath) {
		p = 0 // the id may be another process's by now
	}
	return p.endWatched(lockPath, why)
}

// endWatched is [Group.End] for an id that is known to be the command's.
func (p Group) endWatched(lockPath, why string) bool {
	defer p.end(lockPath)
	runs := func() bool { return p.Survives(lockPath) || len(processesWith(mark(lockPath))) > 0 }
	if !runs() {
		return false
	}
	noteEnd(lockPath, why)
	p.signal(syscall.SIGTERM)
	for _, pid := range processesWith(mark(lockPath)) {
		if group, _ := syscall.Getpgid(pid); Group(group) != p {
			_ = syscall.Kill(pid, syscall.SIGTERM) // it may be gone already
		}
	}
	for deadline := time.Now().Add(stopGrace); runs() && time.Now().Before(deadline); {
		time.Sleep(50 * time.Millisecond)
	}
	return true
}
