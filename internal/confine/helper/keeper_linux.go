package helper

import (
	"bytes"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"runtime"
	"strconv"
	"syscall"
	"time"

	"example.com/gh-wake/internal/proc"
	"golang.org/x/sys/unix"
)

// becomeKeeper makes this process the parent of every orphan below it, and
// closes its memory and files to them.
func becomeKeeper() error {
	return errors.Join(unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0),
		unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0))
}

// start restricts one thread and starts the command from it. The keeper's other threads stay free.
func start(spec Spec, argv []string) (pid int, err error) {
	path, err := lookPath(spec, argv[0])
	if err != nil {
		return 0, err
	}
	calls := -1
	onSpareThread(func() {
		if calls, err = restrict(spec.Landlock, spec.Loopback); err == nil {
			pid, err = spawn(spec, path, argv)
		}
	})
	if err == nil && calls >= 0 {
		go (&judge{calls: calls, Landlock: *spec.Landlock, loopback: spec.Loopback}).serve()
	}
	return pid, err
}

// onSpareThread runs a function on a thread that ends with it.
func onSpareThread(run func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		runtime.LockOSThread()
		if unix.Gettid() != os.Getpid() {
			run()
			return
		}
		// The first thread cannot end, so hold it while another does the work.
		defer runtime.UnlockOSThread()
		onSpareThread(run)
	}()
	<-done
}

// restrict confines the calling thread. It returns the descriptor on which
// system calls wait for the keeper's answer, or -1.
func restrict(landlock *Landlock, granted []netip.AddrPort) (calls int, err error) {
	// With no new privileges, root does not get its capabilities back by starting a program.
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return -1, fmt.Errorf("give up new privileges: %w", err)
	}
	var none [2]unix.CapUserData
	if err := unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &none[0]); err != nil {
		return -1, fmt.Errorf("give up capabilities: %w", err)
	}
	if landlock == nil {
		return loadFilter(alwaysRefused(), false)
	}
	if err := landlock.enforce(granted); err != nil {
		return -1, fmt.Errorf("enforce Landlock: %w", err)
	}
	return loadFilter(append(alwaysRefused(), landlock.callRules()...), landlock.Calls)
}

// endAll kills children until none is left. Those of a killed child become the keeper's own.
func endAll(int) {
	for {
		switch pid, err := syscall.Wait4(-1, nil, syscall.WNOHANG|syscall.WALL, nil); {
		case errors.Is(err, syscall.ECHILD):
			return
		case pid > 0:
			continue
		}
		for _, p := range processes() {
			if p.parent == os.Getpid() {
				// Its group is in a session that began inside, and a group cannot fork away from a signal.
				_, _ = syscall.Kill(-p.group, syscall.SIGKILL), syscall.Kill(p.id, syscall.SIGKILL)
			}
		}
		time.Sleep(time.Millisecond)
	}
}

type process struct{ id, parent, group int }

func processes() (all []process) {
	for _, id := range proc.IDs() {
		if p, found := findProcess(id); found {
			all = append(all, p)
		}
	}
	return all
}

func findProcess(id int) (process, bool) {
	stat, err := os.ReadFile("/proc/" + strconv.Itoa(id) + "/stat")
	if err != nil {
		return process{}, false
	}
	// The program's name comes first, in brackets, and may hold anything.
	p, state := process{id: id}, ""
	_, err = fmt.Sscan(string(stat[bytes.LastIndexByte(stat, ')')+1:]), &state, &p.parent, &p.group)
	return p, err == nil && p.group > 1
}

// inside reports whether the process descends from the keeper.
func (p process) inside() bool {
	for found := true; found; p, found = findProcess(p.parent) {
		if p.parent == os.Getpid() {
			return true
		}
	}
	return false
}
