package helper

import (
	"fmt"
	"math"
	"runtime"
	"unsafe"

	"github.com/elastic/go-seccomp-bpf/arch"
	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// A rule gives the verdict on a system call whose arguments pass its tests. The first that fits decides.
type rule struct {
	call    string
	verdict uint32
	tests   []test
}

// A test looks at the lower half of an argument. The kernel ignores the upper
// half of an int, so a test of all 64 bits could be walked around.
type test struct {
	argument    uint32
	mask, value uint32
	not         bool
}

func is(argument, value uint32) test    { return test{argument, math.MaxUint32, value, false} }
func isNot(argument, value uint32) test { return test{argument, math.MaxUint32, value, true} }
func has(argument, flag uint32) test    { return test{argument, flag, flag, false} }

const (
	allowed = unix.SECCOMP_RET_ALLOW
	judged  = unix.SECCOMP_RET_USER_NOTIF // the keeper answers
)

func refused(errno unix.Errno) uint32 { return unix.SECCOMP_RET_ERRNO | uint32(errno) }

func on(call string, verdict uint32, tests ...test) rule { return rule{call, verdict, tests} }

func onEach(verdict uint32, calls ...string) (rules []rule) {
	for _, call := range calls {
		rules = append(rules, on(call, verdict))
	}
	return rules
}

// Filterable reports whether the rules know this processor's system calls.
// Others reach sockets through calls that hide their arguments.
func Filterable() bool { return runtime.GOARCH == "amd64" || runtime.GOARCH == "arm64" }

// Offsets in the kernel's seccomp_data.
const (
	numberOffset    = 0
	processorOffset = 4
	argumentsOffset = 16
)

// assemble writes the filter. The library's own policies are not used, as they
// let the calls of another processor, such as 32-bit x86, pass unseen.
func assemble(rules []rule, processor *arch.Info) ([]bpf.RawInstruction, error) {
	program := []bpf.Instruction{
		bpf.LoadAbsolute{Off: processorOffset, Size: 4},
		bpf.JumpIf{Cond: bpf.JumpEqual, Val: uint32(processor.ID), SkipTrue: 1},
		bpf.RetConstant{Val: unix.SECCOMP_RET_KILL_PROCESS},
		bpf.LoadAbsolute{Off: numberOffset, Size: 4},
		bpf.JumpIf{Cond: bpf.JumpLessThan, Val: uint32(arch.X32.SeccompMask), SkipTrue: 1},
		bpf.RetConstant{Val: refused(unix.ENOSYS)},
	}
	for _, r := range rules {
		if number, exists := processor.SyscallNames[r.call]; exists {
			program = append(program, r.instructions(uint32(number))...)
		}
	}
	return bpf.Assemble(append(program, bpf.RetConstant{Val: allowed}))
}

func (r rule) instructions(number uint32) []bpf.Instruction {
	const perTest = 3
	rest := uint8(perTest*len(r.tests) + 1)
	program := []bpf.Instruction{
		bpf.LoadAbsolute{Off: numberOffset, Size: 4},
		bpf.JumpIf{Cond: bpf.JumpNotEqual, Val: number, SkipTrue: rest},
	}
	for _, t := range r.tests {
		rest -= perTest
		fails := bpf.JumpIf{Cond: bpf.JumpNotEqual, Val: t.value, SkipTrue: rest}
		if t.not {
			fails.Cond = bpf.JumpEqual
		}
		program = append(program, bpf.LoadAbsolute{Off: argumentsOffset + 8*t.argument, Size: 4},
			bpf.ALUOpConstant{Op: bpf.ALUOpAnd, Val: t.mask}, fails)
	}
	return append(program, bpf.RetConstant{Val: r.verdict})
}

// loadFilter puts the calling thread under rules. With answered, it returns
// the descriptor on which judged calls arrive, and otherwise -1.
func loadFilter(rules []rule, answered bool) (int, error) {
	processor, err := arch.GetInfo("")
	if err != nil {
		return -1, err
	}
	raw, err := assemble(rules, processor)
	if err != nil {
		return -1, err
	}
	var flags uintptr
	if answered {
		// A signal must not restart a call that the keeper has already made.
		flags = unix.SECCOMP_FILTER_FLAG_NEW_LISTENER | unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV
	}
	program := unix.SockFprog{Len: uint16(len(raw)), Filter: (*unix.SockFilter)(unsafe.Pointer(&raw[0]))}
	fd, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags,
		uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		return -1, fmt.Errorf("load the seccomp filter: %w", errno)
	} else if !answered {
		return -1, nil
	}
	return int(fd), nil
}
