package helper

import (
	"os"
	"slices"
	"strconv"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"example.com/gh-wake/internal/proc"
)

func becomeKeeper() error { return nil }

// mark shows a process to descend from this keeper, as macOS gives orphans to nobody but launchd.
func mark() string { return "WAKE_KEEPER=" + strconv.Itoa(os.Getpid()) }

func start(spec Spec, argv []string) (int, error) {
	path, err := lookPath(spec, argv[0])
	if err != nil {
		return 0, err
	}
	terminal := os.DevNull
	if spec.Terminal {
		if terminal, err = pathOf(0); err != nil {
			return 0, err
		}
	}
	spec.Env = append(spec.Env, mark())
	line := slices.Concat(spec.SandboxExec, []string{"-DTERMINAL=" + terminal, "--", path}, argv[1:])
	return spawn(spec, line[0], line)
}

// pathBuffer is not on a stack, which could move while the kernel has its address.
var pathBuffer [unix.PathMax]byte

func pathOf(fd uintptr) (string, error) {
	_, err := unix.FcntlInt(fd, unix.F_GETPATH, int(uintptr(unsafe.Pointer(&pathBuffer))))
	return unix.ByteSliceToString(pathBuffer[:]), err
}

func endAll(command int) {
	_ = syscall.Kill(-command, syscall.SIGKILL) // it may be gone already
	proc.KillMarked(mark())
}
