package helper

import (
	"errors"
	"net/netip"
	"slices"
	"sync"
	"unsafe"

	"github.com/elastic/go-seccomp-bpf/arch"
	"golang.org/x/sys/unix"
)

// judge answers the system calls that Landlock cannot decide. A command can change
// its memory and descriptors while a call waits. So where those matter, the judge
// takes a copy, decides on the copy and makes the call itself.
type judge struct {
	Landlock
	calls     int
	loopback  []netip.AddrPort
	listening sync.Map // the inodes of the sockets that listen inside
}

// call is the kernel's seccomp_notif.
type call struct {
	id        uint64
	thread    uint32
	_         uint32
	number    int32
	_         uint32
	_         uint64
	arguments [6]uint64
}

// answer is the kernel's seccomp_notif_resp.
type answer struct {
	id    uint64
	_     int64
	errno int32
	flags uint32
}

// errGoOn lets the kernel make the call as it was asked.
var errGoOn = errors.New("go on")

// Each call in progress may take a thread of the keeper.
const callsAtOnce = 256

func (j *judge) serve() {
	processor, _ := arch.GetInfo("") // the filter was made from it
	busy := make(chan struct{}, callsAtOnce)
	for {
		c := new(call)
		switch err := j.ioctl(unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(c)); {
		case errors.Is(err, unix.EINTR) || errors.Is(err, unix.ENOENT) && !j.deserted():
			continue
		case err != nil:
			closeFD(j.calls) // every judged call fails from now on
			return
		}
		busy <- struct{}{}
		go func() {
			j.reply(c, j.decide(processor.SyscallNumbers[int(c.number)], c))
			<-busy
		}()
	}
}

// deserted reports whether no process is left under the filter.
func (j *judge) deserted() bool {
	state := []unix.PollFd{{Fd: int32(j.calls)}}
	_, _ = unix.Poll(state, 0) // after an error the state is empty
	return state[0].Revents&unix.POLLHUP != 0
}

func (j *judge) ioctl(request uintptr, argument unsafe.Pointer) error {
	if _, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(j.calls), request, uintptr(argument)); errno != 0 {
		return errno
	}
	return nil
}

// stillWaits shows that the thread whose memory or files were read is the one that called.
func (j *judge) stillWaits(c *call) error {
	return j.ioctl(unix.SECCOMP_IOCTL_NOTIF_ID_VALID, unsafe.Pointer(&c.id))
}

func (j *judge) reply(c *call, err error) {
	a, errno := answer{id: c.id}, unix.EACCES
	if errors.Is(err, errGoOn) {
		a.flags = unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE
	} else if err != nil {
		errors.As(err, &errno)
		a.errno = -int32(errno)
	}
	for errors.Is(j.ioctl(unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&a)), unix.EINTR) {
		continue // any other error means that the caller is gone
	}
}

func (j *judge) decide(name string, c *call) error {
	switch name {
	case "connect":
		return j.connect(c)
	case "listen":
		return j.listen(c)
	case "chmod":
		return j.chmod(c, unix.AT_FDCWD, c.arguments[0], c.arguments[1])
	case "fchmodat":
		return j.chmod(c, c.int(0), c.arguments[1], c.arguments[2])
	case "fchmod":
		return j.changeMode(c, c.descriptor(c.int(0)), c.arguments[1])
	case "fcntl":
		return reachProcess(c.int(2))
	default:
		return reachProcess(c.int(0))
	}
}

func (c *call) int(argument int) int { return int(int32(c.arguments[argument])) }

// reachProcess lets a call name a process, or with a minus a group, only if that is inside.
func reachProcess(id int) error {
	var named []process
	switch {
	case id == 0: // the caller's own
		return errGoOn
	case id == -1: // everybody's
		return unix.EPERM
	case id < 0:
		named = slices.DeleteFunc(processes(), func(p process) bool { return p.group != -id })
	default:
		if p, found := findProcess(id); found {
			named = append(named, p)
		}
	}
	if len(named) == 0 {
		return unix.ESRCH
	} else if !slices.ContainsFunc(named, process.inside) {
		return unix.EPERM
	}
	return errGoOn
}
