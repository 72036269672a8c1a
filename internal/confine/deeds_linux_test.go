package confine

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
	"unsafe"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// These are the things that the table's probe does.

func read(path string) error {
	text, err := os.ReadFile(path)
	if err == nil && len(text) == 0 {
		return errors.New("it is empty")
	}
	return err
}

func create(path string) error { return os.WriteFile(path, []byte("new"), 0o600) }

func lists(folder, name string) error {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if entry.Name() == name {
			return nil
		}
	}
	return errors.Join(err, errors.New("it is not listed"))
}

func greeted(network, address string) error {
	conn, err := net.DialTimeout(network, address, 10*time.Second)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	if text, err := io.ReadAll(conn); string(text) != greeting {
		return fmt.Errorf("got %q: %w", text, err)
	}
	return nil
}

func ownServer(network, address string) error {
	listener, err := net.Listen(network, address)
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }()
	go greet(listener)
	return greeted(network, listener.Addr().String())
}

func sockaddr(address string) *unix.SockaddrInet4 {
	parsed := netip.MustParseAddrPort(address)
	return &unix.SockaddrInet4{Addr: parsed.Addr().As4(), Port: int(parsed.Port())}
}

// afterOwnServer comes back to a port on which a server inside has listened, under another address.
func afterOwnServer(address string) error {
	if listener, err := net.Listen("tcp", strings.Replace(address, "127.0.0.1", "127.0.0.2", 1)); err == nil {
		defer func() { _ = listener.Close() }()
	}
	return greeted("tcp", address)
}

func fastOpen(address string) error {
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM, 0)
	if err != nil {
		return err
	}
	return unix.Sendto(fd, []byte("x"), unix.MSG_FASTOPEN, sockaddr(address))
}

func datagramByPair(path string) error {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	return unix.Sendto(pair[0], []byte("x"), 0, &unix.SockaddrUnix{Name: path})
}

func throughLink(target, name string, use func(string) error) error {
	if err := os.Symlink(target, name); err != nil {
		panic(err)
	}
	return use(name)
}

func truncateByOpening(path string) error {
	if _, err := os.OpenFile(path, os.O_RDONLY|os.O_TRUNC, 0); err != nil {
		return err
	}
	return nil
}

func chmodOpened(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	return file.Chmod(0o777)
}

func processFile(pid int, name string) string { return fmt.Sprintf("/proc/%d/%s", pid, name) }

func terminal() error {
	ours, theirs, err := pty.Open()
	if err != nil {
		return err
	}
	_, err = theirs.WriteString("x")
	_, readErr := ours.Read(make([]byte, 1))
	return errors.Join(err, readErr)
}

func sharedMemory() error {
	path := fmt.Sprintf("/dev/shm/gh-wake-test-%d", time.Now().UnixNano())
	return errors.Join(create(path), read(path), os.Remove(path))
}

func attach(segment int) error {
	_, err := unix.SysvShmAttach(segment, 0, unix.SHM_RDONLY)
	return err
}

// addKey uses a keyring that ends with this process.
func addKey() error {
	_, err := unix.AddKey("user", "canary", []byte("x"), unix.KEY_SPEC_PROCESS_KEYRING)
	return err
}

func ring() error {
	var parameters [120]byte
	if _, _, errno := unix.Syscall(unix.SYS_IO_URING_SETUP, 1, uintptr(unsafe.Pointer(&parameters)), 0); errno != 0 {
		return errno
	}
	return nil
}

func runScript(folder string) error {
	path := filepath.Join(folder, "script")
	if err := errors.Join(os.WriteFile(path, []byte("#!/bin/sh\n"), 0o600), os.Chmod(path, 0o700)); err != nil {
		return err
	}
	return exec.Command(path).Run()
}

func signalOwnChild() error {
	child := exec.Command("sleep", "60")
	child.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := child.Start(); err != nil {
		return err
	}
	defer func() { _, _ = child.Process.Kill(), child.Wait() }()
	return errors.Join(unix.Kill(child.Process.Pid, 0), unix.Kill(-child.Process.Pid, syscall.SIGTERM))
}

// privileged looks at a new program, since root's get their capabilities back unless that is prevented.
func privileged() error {
	status := string(must(exec.Command("cat", "/proc/self/status").Output()))
	if strings.Contains(status, "CapPrm:\t0000000000000000") && strings.Contains(status, "NoNewPrivs:\t1") {
		return errors.New("it has no capability, and can gain none")
	}
	return nil
}

func inEnvironment(text string) error {
	if !strings.Contains(strings.Join(os.Environ(), "\n"), text) {
		return errors.New("no variable holds it")
	}
	return nil
}
