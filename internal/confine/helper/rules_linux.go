package helper

import (
	"slices"

	"golang.org/x/sys/unix"
)

// alwaysRefused is what neither namespaces nor Landlock keep out.
func alwaysRefused() []rule {
	return append(
		// The kernel's keyring holds credentials, and io_uring makes calls that no filter sees.
		onEach(refused(unix.ENOSYS), "keyctl", "add_key", "request_key", "io_uring_setup", "syslog"),
		// A virtual machine reaches its host by vsock. That is how WSL starts Windows programs.
		on("socket", refused(unix.EAFNOSUPPORT), is(0, unix.AF_VSOCK)),
		// These type into a terminal.
		on("ioctl", refused(unix.EPERM), is(1, unix.TIOCSTI)),
		on("ioctl", refused(unix.EPERM), is(1, unix.TIOCLINUX)),
	)
}

// callRules closes what this version of Landlock leaves open.
func (l Landlock) callRules() []rule {
	return slices.Concat(l.unixRules(), l.networkRules(), l.fileRules(), l.processRules())
}

func ofType(kind uint32) test {
	const withoutFlags = 0xf
	return test{argument: 1, mask: withoutFlags, value: kind}
}

func (l Landlock) unixRules() (rules []rule) {
	local := is(0, unix.AF_UNIX)
	if l.ABI >= ABIUnix {
		return []rule{on("socket", allowed, local)}
	}
	// A datagram socket, even one of a pair, can send to any path without connecting.
	for _, kind := range []uint32{unix.SOCK_STREAM, unix.SOCK_SEQPACKET} {
		rules = append(rules, on("socketpair", allowed, local, ofType(kind)))
		if l.Sockets {
			rules = append(rules, on("socket", allowed, local, ofType(kind)))
		}
	}
	return append(rules, on("socketpair", refused(unix.EACCES)), on("socket", refused(unix.EACCES), local))
}

func (l Landlock) networkRules() []rule {
	rules := []rule{on("socket", allowed, is(0, unix.AF_NETLINK), is(2, unix.NETLINK_ROUTE))}
	for _, family := range []test{is(0, unix.AF_INET), is(0, unix.AF_INET6)} {
		allowKind := func(kind, protocol uint32) {
			rules = append(rules, on("socket", allowed, family, ofType(kind), is(2, 0)),
				on("socket", allowed, family, ofType(kind), is(2, protocol)))
		}
		allowKind(unix.SOCK_STREAM, unix.IPPROTO_TCP)
		if !l.NoUDP {
			allowKind(unix.SOCK_DGRAM, unix.IPPROTO_UDP)
		}
	}
	rules = append(rules, on("socket", refused(unix.EPROTONOSUPPORT)))
	if l.Sockets {
		rules = append(rules, on("connect", judged), on("listen", judged))
	}
	return append(rules,
		// TCP Fast Open connects by sending.
		on("sendto", refused(unix.EOPNOTSUPP), has(3, unix.MSG_FASTOPEN)),
		on("sendmsg", refused(unix.EOPNOTSUPP), has(2, unix.MSG_FASTOPEN)),
		on("sendmmsg", refused(unix.EOPNOTSUPP), has(3, unix.MSG_FASTOPEN)))
}

func (l Landlock) fileRules() []rule {
	// Landlock does not govern a file's mode, nor its attributes, which can set the mode too.
	rules := onEach(refused(unix.EOPNOTSUPP), "setxattr", "lsetxattr", "fsetxattr", "setxattrat",
		"removexattr", "lremovexattr", "fremovexattr", "removexattrat")
	if l.Calls {
		rules = append(rules, onEach(judged, "chmod", "fchmod", "fchmodat")...)
		rules = append(rules, on("fchmodat2", refused(unix.ENOSYS))) // callers then use the older ones
	}
	if l.ABI < ABITruncate {
		rules = append(rules, on("truncate", refused(unix.EACCES)), on("openat2", refused(unix.ENOSYS)))
		for _, notWriting := range []uint32{unix.O_RDONLY, unix.O_ACCMODE} {
			const mask = unix.O_ACCMODE | unix.O_TRUNC
			rules = append(rules,
				on("open", refused(unix.EACCES), test{argument: 1, mask: mask, value: notWriting | unix.O_TRUNC}),
				on("openat", refused(unix.EACCES), test{argument: 2, mask: mask, value: notWriting | unix.O_TRUNC}))
		}
	}
	return rules
}

// The requests of ioctl that name a process for a file to signal.
const (
	setFileOwner   = 0x8901
	setSocketGroup = 0x8902
)

func (l Landlock) processRules() []rule {
	// System V's shared memory and queues have no path that a rule could name.
	rules := onEach(refused(unix.ENOSYS), "shmget", "shmat", "shmctl", "msgget", "msgsnd", "msgrcv", "msgctl",
		"semget", "semop", "semtimedop", "semctl", "mq_open", "mq_unlink")
	if !l.Calls {
		return rules
	}
	rules = append(rules,
		// The keeper could not read the calls of a process that closed its memory, so that only seems to succeed.
		on("prctl", refused(0), is(0, unix.PR_SET_DUMPABLE), is(1, 0)),
		on("prlimit64", judged, isNot(0, 0)))
	if l.ABI >= ABISignals {
		return rules
	}
	return slices.Concat(rules,
		// Go's runtime sends this one all the time, and a process that does not expect it ignores it.
		[]rule{on("tgkill", allowed, is(2, uint32(unix.SIGURG)))},
		onEach(judged, "kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo"),
		[]rule{
			on("fcntl", judged, is(1, unix.F_SETOWN)),
			on("fcntl", refused(unix.EINVAL), is(1, unix.F_SETOWN_EX)),
			on("ioctl", refused(unix.EPERM), is(1, setFileOwner)),
			on("ioctl", refused(unix.EPERM), is(1, setSocketGroup)),
			on("pidfd_send_signal", refused(unix.ENOSYS)),
		})
}
