//go:build linux || darwin

package confine

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"example.com/gh-wake/internal/hostile"
)

// A rig is a user with a scratch home, and the policy of one turn.
type rig struct {
	testing.TB
	machine
	root, home, work string
	policy           Policy
}

func newRig(t testing.TB) *rig {
	root := must(makeTemp()) // short enough for sockets
	t.Cleanup(func() { do(hostile.RemoveAll(root)) })
	r := &rig{TB: t, machine: must(thisMachine()), root: root, home: filepath.Join(root, "home")}
	r.work = r.in("home/.local/state/wake/work/1")
	do(os.MkdirAll(r.work, 0o700))
	r.env = []string{"HOME=" + r.home, "PATH=/usr/local/bin:/usr/bin:/bin", "LANG=C"}
	r.policy = Policy{
		Home: r.in("home/.local/state/wake/home"), Write: []string{r.work}, Hide: []string{r.in("home/.local/state/wake")},
	}
	return r
}

func (r *rig) in(path string) string { return filepath.Join(r.root, path) }

func (r *rig) set(variables ...string) { r.env = append(slices.Clip(r.env), variables...) }

func (r *rig) onPath(folders ...string) {
	for _, folder := range slices.Backward(folders) {
		r.set("PATH=" + folder + ":" + r.variable("PATH"))
	}
}

func (r *rig) open() *Box {
	r.Helper()
	box, err := open(context.Background(), r.machine, r.policy)
	if err != nil {
		r.Fatal(err)
	}
	r.Cleanup(func() { do(box.Close()) })
	return box
}

// run returns a command's output and exit status.
func (r *rig) run(box *Box, argv ...string) (string, int) {
	r.Helper()
	cmd := must(box.Command(r.work, argv))
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		r.Fatal(err)
	}
	return string(output), cmd.ProcessState.ExitCode()
}

// sh returns the output of a script that must succeed.
func (r *rig) sh(box *Box, script string, args ...string) string {
	r.Helper()
	output, status := r.run(box, append([]string{"sh", "-ec", script, "sh"}, args...)...)
	if status != 0 {
		r.Fatalf("%s\nended with %d:\n%s", script, status, output)
	}
	return output
}

// listen starts a server that greets and hangs up, and returns its address.
func (r *rig) listen(network, address string) string {
	listener := must(net.Listen(network, address))
	r.Cleanup(func() { _ = listener.Close() })
	go greet(listener)
	return listener.Addr().String()
}

const greeting = "hello"

func greet(listener net.Listener) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		_, _ = conn.Write([]byte(greeting))
		_ = conn.Close()
	}
}
