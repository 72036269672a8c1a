package confine

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"example.com/gh-wake/internal/confine/helper"
	"example.com/gh-wake/internal/hostile"
	"example.com/gh-wake/internal/testenv"
)

// A system is a mechanism, with the kernel held down to what some users have.
type system struct {
	name      string
	mechanism Mechanism
	most      helper.Kernel
}

var systems = []system{
	{"bubblewrap", Bubblewrap, helper.Kernel{}},
	{"landlock", Landlock, helper.Kernel{ABI: 99, Calls: true, Sockets: true}},
	{"ubuntu-24.04", Landlock, helper.Kernel{ABI: 4, Calls: true, Sockets: true}},
	{"container", Landlock, helper.Kernel{ABI: 6, Calls: true}},
	{"debian-12", Landlock, helper.Kernel{ABI: 2, Calls: true, Sockets: true}},
	{"linux-5.15", Landlock, helper.Kernel{ABI: 1}},
}

// mainSystems is for tests that take long, or to which the kernel's age makes no difference.
var mainSystems = []system{systems[0], systems[2]}

func (s system) rig(t testing.TB) *rig {
	r := newRig(t)
	r.kernel = helper.Kernel{
		ABI: min(r.kernel.ABI, s.most.ABI), Calls: r.kernel.Calls && s.most.Calls, Sockets: r.kernel.Sockets && s.most.Sockets,
	}
	r.set(Variable + "=" + string(s.mechanism))
	if program, err := exec.LookPath("bwrap"); err == nil && s.mechanism == Bubblewrap {
		r.onPath(filepath.Dir(link(r.in("tools/bwrap"), program)))
	}
	if _, err := choose(context.Background(), r.machine); err != nil {
		testenv.Lacking(t, err)
	}
	return r
}

func (r *rig) namespaces() bool { return r.variable(Variable) == string(Bubblewrap) }

func onEach(t *testing.T, systems []system, test func(t *testing.T, r *rig)) {
	for _, s := range systems {
		t.Run(s.name, func(t *testing.T) { test(t, s.rig(t)) })
	}
}

// need puts an outside program on the rig's PATH.
func (r *rig) need(name string) {
	program, err := exec.LookPath(name)
	if err != nil {
		testenv.Lacking(r, err)
	}
	r.onPath(filepath.Dir(program))
}

// Root differs from other users in what it owns and must give up, so root runs these as both.
func TestAsAnotherUser(t *testing.T) {
	if os.Getuid() != 0 {
		t.Skip("the other tests run as a user who is not root already")
	}
	const nobody = 65534
	folder := must(makeTemp())
	t.Cleanup(func() { do(hostile.RemoveAll(folder)) })
	do(os.Chmod(folder, 0o755))
	programs := map[string]string{"test": must(os.Executable())}
	if program, err := exec.LookPath("bwrap"); err == nil {
		programs["bwrap"] = program
	}
	for name, program := range programs {
		do(os.WriteFile(filepath.Join(folder, name), must(os.ReadFile(program)), 0o755))
	}
	cmd := exec.Command(filepath.Join(folder, "test"), "-test.v", "-test.run",
		"^Test(TheTable|Check|NothingOutlives|StandardStreams|Interactive|LoopbackHosts|AHostileHome|LinksThatACommand)")
	cmd.Dir, cmd.Env = folder, []string{"PATH=" + folder + ":/usr/bin:/bin", "CI=" + os.Getenv("CI"), "GORACE=atexit_sleep_ms=0"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		testenv.Lacking(t, err)
	} else if err != nil || !slices.ContainsFunc(strings.Split(string(output), "\n"), func(line string) bool {
		return strings.HasPrefix(line, "--- PASS: TestTheTable")
	}) {
		t.Fatalf("%v:\n%s", err, output)
	}
}
