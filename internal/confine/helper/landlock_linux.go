package helper

import (
	"errors"
	"fmt"
	"net/netip"
	"os"
	"slices"
	"strings"

	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

// Inspect finds out what the kernel, and any container around this process, allow.
func Inspect() (k Kernel) {
	k.ABI, _ = ll.LandlockGetABIVersion() // an error leaves no version
	k.ABI = max(k.ABI, 0)
	// From Yama's second level on, a process may not look into its own children.
	scope, _ := os.ReadFile("/proc/sys/kernel/yama/ptrace_scope") // there may be no Yama
	if strings.ContainsAny(string(scope), "23") {
		return k
	}
	onSpareThread(func() {
		if unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != nil {
			return
		}
		calls, err := loadFilter(nil, true)
		if k.Calls = err == nil; !k.Calls {
			return
		}
		defer closeFD(calls)
		if borrowed, err := borrow(os.Getpid(), calls); err == nil {
			closeFD(borrowed)
			_, err = Listeners()
			k.Sockets = err == nil
		}
	})
	return k
}

func closeFD(fd int) { _ = unix.Close(fd) }

const (
	readAccess = ll.AccessFSExecute | ll.AccessFSReadFile | ll.AccessFSReadDir
	// This is every right but that of making a device.
	writeAccess  = (ll.AccessFSResolveUnix<<1 - 1) &^ (ll.AccessFSMakeChar | ll.AccessFSMakeBlock)
	deviceAccess = ll.AccessFSReadFile | ll.AccessFSWriteFile | ll.AccessFSTruncate
	// The machine has one /dev/shm. With no list of it, a command finds only the names that it knows.
	sharedMemoryAccess = ll.AccessFSReadFile | ll.AccessFSWriteFile | ll.AccessFSTruncate |
		ll.AccessFSMakeReg | ll.AccessFSRemoveFile
	// The kernel takes only these for what is not a folder.
	fileAccess = deviceAccess | ll.AccessFSExecute | ll.AccessFSResolveUnix
)

var devices = []string{
	"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty", "/dev/ptmx", "/dev/pts",
}

// governed is all that this version of Landlock can refuse and that the keeper wants refused.
func (k Kernel) governed() ll.RulesetAttr {
	attr := ll.RulesetAttr{HandledAccessFS: ll.AccessFSMakeSym<<1 - 1}
	for access, since := range map[uint64]int{
		ll.AccessFSRefer: ABIMove, ll.AccessFSTruncate: ABITruncate, ll.AccessFSResolveUnix: ABIUnix,
	} {
		if k.ABI >= since {
			attr.HandledAccessFS |= access
		}
	}
	if k.ABI >= ABITCP {
		attr.HandledAccessNet = ll.AccessNetConnectTCP // the keeper makes every connection, or else see allowPorts
	}
	if k.ABI >= ABISignals {
		attr.Scoped = ll.ScopeAbstractUnixSocket | ll.ScopeSignal
	}
	return attr
}

// enforce puts the calling thread under the rules on files. The library's own call would restrict every thread.
func (l Landlock) enforce(granted []netip.AddrPort) error {
	governed := l.governed()
	ruleset, err := ll.LandlockCreateRuleset(&governed, 0)
	if err != nil {
		return err
	}
	defer closeFD(ruleset)
	for access, paths := range map[uint64][]string{
		readAccess: l.Read, writeAccess: l.Write, ll.AccessFSReadDir: l.List,
		deviceAccess: devices, sharedMemoryAccess: {"/dev/shm"},
	} {
		for _, path := range paths {
			if err := allow(ruleset, path, access&governed.HandledAccessFS); err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
		}
	}
	if l.OnlyPorts() {
		if err := allowPorts(ruleset, granted); err != nil {
			return err
		}
	}
	return ll.LandlockRestrictSelf(ruleset, 0)
}

// allowPorts leaves a command the ports on which its own tests could listen. That keeps it from the servers that run on
// the machine, and from all on a low port, as a cloud's metadata is. Landlock takes no range, so each is a rule.
func allowPorts(ruleset int, granted []netip.AddrPort) error {
	var open [1 << 16]bool
	for port := FirstFreePort; port < len(open); port++ {
		open[port] = true
	}
	if !slices.ContainsFunc(granted, func(service netip.AddrPort) bool { return service.Port() == 0 }) {
		listeners, _ := Listeners() // then none is known, which doctor finds
		for _, listener := range listeners {
			open[listener.Address.Port()] = false
		}
	}
	for _, service := range granted {
		open[service.Port()] = true
	}
	rule := ll.NetPortAttr{AllowedAccess: ll.AccessNetConnectTCP}
	for port, allowed := range &open {
		if rule.Port = uint64(port); allowed {
			if err := ll.LandlockAddNetPortRule(ruleset, &rule, 0); err != nil {
				return fmt.Errorf("port %d: %w", port, err)
			}
		}
	}
	return nil
}

// allow adds one rule. A path that is gone, closed to the user or has become a link grants nothing.
func allow(ruleset int, path string, access uint64) error {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if errors.Is(err, unix.ENOENT) || errors.Is(err, unix.EACCES) {
		return nil
	} else if err != nil {
		return err
	}
	defer closeFD(fd)
	var stat unix.Stat_t
	if err := unix.Fstat(fd, &stat); err != nil {
		return err
	}
	if stat.Mode&unix.S_IFMT != unix.S_IFDIR {
		access &= fileAccess
	}
	if access == 0 || stat.Mode&unix.S_IFMT == unix.S_IFLNK {
		return nil
	}
	return ll.LandlockAddPathBeneathRule(ruleset, &ll.PathBeneathAttr{AllowedAccess: access, ParentFd: fd}, 0)
}
