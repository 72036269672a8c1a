//go:build linux || darwin

package helper

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"example.com/gh-wake/internal/proc"
)

// keep runs the command, and returns its status once nothing is left of it.
func keep(spec Spec, argv []string) (int, error) {
	// Only the front may ask for an end. Signals that were ignored would stay so for the command.
	signal.Notify(make(chan os.Signal, 1), endings...)
	exits := make(chan os.Signal, 1)
	signal.Notify(exits, syscall.SIGCHLD)
	if err := becomeKeeper(); err != nil {
		return 0, err
	}
	proxy, err := openPorts(spec)
	if err != nil {
		return 0, err
	}
	spec.Env, spec.Loopback = spec.FinishEnv(proxy), append(spec.Loopback, proxy)
	pid, err := start(spec, argv)
	if err != nil {
		return 0, err
	}
	defer endAll(pid)

	signals := make(chan syscall.Signal)
	go readSignals(os.NewFile(frontFD, "front"), signals)
	go readSignals(os.NewFile(callerFD, "caller"), signals)
	for {
		select {
		case received := <-signals:
			_ = syscall.Kill(-pid, received) // it may be gone already
		case <-exits:
			if status, ended := reap(pid); ended {
				return exitStatus(status), nil
			}
		}
	}
}

// readSignals turns the end of a lifeline into SIGKILL.
func readSignals(lifeline io.Reader, signals chan<- syscall.Signal) {
	for number := make([]byte, 1); ; {
		if _, err := lifeline.Read(number); err != nil {
			signals <- syscall.SIGKILL
			return
		}
		signals <- syscall.Signal(number[0])
	}
}

// reap collects the children that have ended, which include the command's orphans.
func reap(command int) (status syscall.WaitStatus, ended bool) {
	for {
		pid, _ := syscall.Wait4(-1, &status, syscall.WNOHANG, nil) // an error means that there are none
		if pid <= 0 || pid == command {
			return status, pid == command
		}
	}
}

// openPorts listens on the command's loopback and hands the listeners to the
// caller, which serves them from outside. It returns the proxy's address.
func openPorts(spec Spec) (netip.AddrPort, error) {
	// The caller serves until this pipe ends, which it does with this process.
	var alive [2]int
	if err := syscall.Pipe(alive[:]); err != nil {
		return netip.AddrPort{}, err
	}
	syscall.CloseOnExec(alive[0])
	syscall.CloseOnExec(alive[1])
	if len(spec.Bubblewrap) > 0 {
		for _, address := range spec.Loopback {
			// A machine may have no IPv6.
			if _, err := handOver(address, ServeForward, alive[0]); err != nil && address.Addr().Is4() {
				return address, fmt.Errorf("%w; give --host a port above 1023", err)
			}
		}
	}
	return handOver(netip.MustParseAddrPort("127.0.0.1:0"), ServeProxy, alive[0])
}

// handedOver keeps the listeners open, as macOS may drop one that is closed on its way.
var handedOver []*net.TCPListener

func handOver(address netip.AddrPort, purpose byte, alive int) (netip.AddrPort, error) {
	listener, err := net.ListenTCP("tcp", net.TCPAddrFromAddrPort(address))
	if err != nil {
		return address, err
	}
	handedOver = append(handedOver, listener)
	raw, err := listener.SyscallConn()
	if err != nil {
		return address, err
	}
	var sendErr error
	err = raw.Control(func(fd uintptr) {
		sendErr = syscall.Sendmsg(callerFD, []byte{purpose}, syscall.UnixRights(int(fd), alive), nil, 0)
	})
	return netip.AddrPortFrom(address.Addr(), uint16(listener.Addr().(*net.TCPAddr).Port)), errors.Join(err, sendErr)
}

// lookPath finds a program as a shell in the command's place would.
func lookPath(spec Spec, name string) (string, error) {
	candidates := []string{name}
	if !strings.Contains(name, "/") {
		candidates = nil
		for _, folder := range filepath.SplitList(proc.Lookup(spec.Env, "PATH")) {
			candidates = append(candidates, filepath.Join(folder, name))
		}
	}
	for _, path := range candidates {
		if !filepath.IsAbs(path) {
			path = filepath.Join(spec.Dir, path)
		}
		if info, err := os.Stat(path); err == nil && (strings.Contains(name, "/") || IsProgram(info)) {
			return path, nil
		}
	}
	return "", cannotStart{name, errNotFound}
}

// spawn starts a program in a new session, with the restrictions of the calling thread.
func spawn(spec Spec, path string, argv []string) (int, error) {
	pid, err := syscall.ForkExec(path, argv, &syscall.ProcAttr{
		Dir: spec.Dir, Env: spec.Env, Files: []uintptr{0, 1, 2},
		Sys: &syscall.SysProcAttr{Setsid: true, Setctty: spec.Terminal},
	})
	if err != nil {
		return 0, cannotStart{argv[0], err}
	}
	return pid, nil
}
