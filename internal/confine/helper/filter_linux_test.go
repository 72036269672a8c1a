package helper

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/elastic/go-seccomp-bpf/arch"
	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// verdict runs the filter on a call, without making that.
func verdict(t *testing.T, rules []rule, built, calling *arch.Info, number int, arguments ...uint64) uint32 {
	raw, err := assemble(rules, built)
	if err != nil {
		t.Fatal(err)
	}
	program, _ := bpf.Disassemble(raw)
	machine, err := bpf.NewVM(program)
	if err != nil {
		t.Fatal(err)
	}
	// This machine reads each word with its highest byte first.
	words := []uint32{uint32(number), uint32(calling.ID), 0, 0}
	for _, argument := range append(arguments, make([]uint64, 6)...) {
		words = append(words, uint32(argument), uint32(argument>>32))
	}
	data, _ := binary.Append(nil, binary.BigEndian, words)
	result, err := machine.Run(data)
	if err != nil {
		t.Fatal(err)
	}
	return uint32(result)
}

func TestTheFilter(t *testing.T) {
	const upper = 1 << 32
	rules := append(alwaysRefused(), Landlock{Kernel: Kernel{ABI: 4, Calls: true}}.callRules()...)
	for _, processor := range []*arch.Info{arch.X86_64, arch.AARCH64} {
		for _, c := range []struct {
			call      string
			arguments []uint64
			want      uint32
		}{
			{"read", nil, allowed},
			{"socket", []uint64{unix.AF_INET, unix.SOCK_STREAM | unix.SOCK_CLOEXEC}, allowed},
			{"socket", []uint64{unix.AF_INET, unix.SOCK_STREAM, unix.IPPROTO_MPTCP}, refused(unix.EPROTONOSUPPORT)},
			{"socket", []uint64{unix.AF_UNIX, unix.SOCK_STREAM}, refused(unix.EACCES)},
			{"socket", []uint64{unix.AF_UNIX | upper, unix.SOCK_STREAM}, refused(unix.EACCES)},
			{"socket", []uint64{unix.AF_VSOCK | upper, unix.SOCK_STREAM}, refused(unix.EAFNOSUPPORT)},
			{"socketpair", []uint64{unix.AF_UNIX, unix.SOCK_STREAM | unix.SOCK_NONBLOCK}, allowed},
			{"socketpair", []uint64{unix.AF_UNIX, unix.SOCK_RAW}, refused(unix.EACCES)}, // another name for datagrams
			{"ioctl", []uint64{0, unix.TIOCSTI | upper}, refused(unix.EPERM)},
			{"ioctl", []uint64{0, unix.TIOCGWINSZ}, allowed},
			{"fsetxattr", nil, refused(unix.EOPNOTSUPP)},
			{"prlimit64", []uint64{0}, allowed},
			{"prlimit64", []uint64{7}, judged},
			{"kill", []uint64{7, 9}, judged},
		} {
			if got := verdict(t, rules, processor, processor, processor.SyscallNames[c.call], c.arguments...); got != c.want {
				t.Errorf("%s on %s with %x: got %#x", c.call, processor.Name, c.arguments, got)
			}
		}
	}
	if verdict(t, rules, arch.X86_64, arch.I386, 0) != unix.SECCOMP_RET_KILL_PROCESS ||
		verdict(t, rules, arch.X86_64, arch.X86_64, arch.X32.SeccompMask) != refused(unix.ENOSYS) {
		t.Error("the calls of another processor pass")
	}
}

// A rule for a call that the processor lacks is left out, and so would one with a misspelt name be.
func TestEveryRuleNamesACall(t *testing.T) {
	onlyOnIntel := []string{"chmod", "open"}
	for _, r := range append(alwaysRefused(), Landlock{Kernel: Kernel{ABI: 1, Calls: true, Sockets: true}}.callRules()...) {
		_, intel := arch.X86_64.SyscallNames[r.call]
		if _, arm := arch.AARCH64.SyscallNames[r.call]; !intel || !arm && !slices.Contains(onlyOnIntel, r.call) {
			t.Errorf("%s is unknown", r.call)
		}
	}
}
