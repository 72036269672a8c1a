package proc

import (
	"context"
	"errors"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Group is a command's first process. For a watcher, it is its handle of the job object.
type Group int

// Run runs a command in a job object, which ends all of its processes
// when the command or this process does, or when this process stands still for a minute.
func Run(ctx context.Context, cmd *exec.Cmd, lockPath string, spawned func(Group)) error {
	group, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(group) }()
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(group, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return err
	}
	watcher, err := startWatcher(lockPath)
	if err != nil {
		return err
	}
	defer watcher.dismiss()
	var shared windows.Handle
	var shareErr error
	err = watcher.Process.WithHandle(func(handle uintptr) {
		shareErr = windows.DuplicateHandle(windows.CurrentProcess(), group, windows.Handle(handle), &shared, 0, false,
			windows.DUPLICATE_SAME_ACCESS)
	})
	if err = errors.Join(err, shareErr); err != nil {
		return err
	}
	watcher.follow(Group(shared))
	if err := cmd.Start(); err != nil {
		return err
	}
	var assignErr error
	err = cmd.Process.WithHandle(func(handle uintptr) {
		assignErr = windows.AssignProcessToJobObject(group, windows.Handle(handle))
	})
	if err = errors.Join(err, assignErr); err != nil {
		// A command that has ended already cannot join, and need not.
		if cmd.Process.Kill() == nil {
			_ = cmd.Wait()
			return err
		}
	}
	if spawned != nil {
		spawned(Group(cmd.Process.Pid))
	}
	defer context.AfterFunc(ctx, func() { _ = windows.TerminateJobObject(group, 1) })()
	return cmd.Wait()
}

func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
}

// Survives is false on Windows, where a command ends with the process that ran it.
func (Group) Survives(string) bool { return false }

// End has nothing to end on Windows, where only a command's bridge and its watcher can reach it.
func (Group) End(string, string) bool { return false }

func (p Group) endWatched(lockPath, why string) {
	noteEnd(lockPath, why)
	_ = windows.TerminateJobObject(windows.Handle(p), 1) // it may be gone already
}
