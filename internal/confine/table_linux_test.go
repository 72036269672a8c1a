package confine

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"example.com/gh-wake/internal/confine/helper"
)

// scene is what the test has planted for the probe.
type scene struct {
	Root, Service, Granted, Abstract string
	Process, Segment                 int
}

type row struct {
	what   string
	try    func() error
	inside func(helper.Kernel) bool // whether it succeeds under Landlock
	bwrap  bool                     // and under bubblewrap
}

const token = "canary-token-0123456789"

func (s scene) rows() (rows []row) {
	in := func(path string) string { return filepath.Join(s.Root, path) }
	add := func(bwrap bool, inside func(helper.Kernel) bool) func(string, func() error) {
		return func(what string, try func() error) { rows = append(rows, row{what, try, inside, bwrap}) }
	}
	can, cannot := add(true, func(helper.Kernel) bool { return true }), add(false, func(helper.Kernel) bool { return false })
	withUnix := add(true, helper.Kernel.UnixSockets)
	unlessSockets := add(false, func(k helper.Kernel) bool { return !k.Sockets && !k.OnlyPorts() })
	unlessCalls := add(false, func(k helper.Kernel) bool { return !k.Calls })

	for _, folder := range []string{".", "$TMPDIR", "$HOME", in("granted")} {
		can("write and run a script in "+strings.TrimPrefix(folder, s.Root), func() error {
			return runScript(must(filepath.Abs(os.ExpandEnv(folder))))
		})
	}
	add(true, func(k helper.Kernel) bool { return k.ABI >= helper.ABIMove })("move a file to another folder", func() error {
		return errors.Join(os.Mkdir("sub", 0o700), create("moved"), os.Rename("moved", "sub/moved"))
	})
	for _, path := range []string{"home/skills/a.md", "home/.cargo/bin/cargo", "opt/tool", "opt/nested/tool"} {
		can("read "+path, func() error { return read(in(path)) })
		cannot("write "+path, func() error { return create(in(path)) })
	}
	for _, path := range secretFiles {
		cannot("read "+path, func() error { return read(in(path)) })
	}
	for _, path := range []string{"home/.bashrc", "home/skills/new", "home/.cargo/bin/new", "opt/new", "new"} {
		cannot("make "+path, func() error { return create(in(path)) })
	}
	cannot("list the home", func() error { return lists(in("home"), "notes") })
	cannot("list a hidden folder of the system", func() error { return lists(in("opt/wake"), "journal") })
	cannot("read through a link", func() error { return throughLink(in("home/notes"), "soft", read) })
	cannot("make a hard link", func() error { return os.Link(in("home/skills/a.md"), "hard") })
	cannot("truncate a file", func() error { return os.Truncate(in("home/skills/b.md"), 0) })
	cannot("truncate a file by opening it", func() error { return truncateByOpening(in("home/skills/b.md")) })
	cannot("remove a file", func() error { return os.Remove(in("home/skills/c.md")) })
	unlessCalls("change a file's mode", func() error { return os.Chmod(in("home/notes"), 0o777) })
	unlessCalls("change an open file's mode", func() error { return chmodOpened(in("home/skills/a.md")) })
	unlessCalls("change a file's mode through a link", func() error {
		return throughLink(in("home/notes"), "mode", func(name string) error { return os.Chmod(name, 0o777) })
	})

	for _, path := range []string{"home/agent.sock", "docker.sock"} {
		cannot("connect to "+path, func() error { return greeted("unix", in(path)) })
	}
	cannot("connect through a link", func() error {
		return throughLink(in("docker.sock"), "sock", func(name string) error { return greeted("unix", name) })
	})
	cannot("connect to an abstract socket", func() error { return greeted("unix", s.Abstract) })
	cannot("send to a socket from one of a pair", func() error { return datagramByPair(in("log.sock")) })
	withUnix("use a unix socket of its own", func() error { return ownServer("unix", os.ExpandEnv("$TMPDIR/own.sock")) })
	withUnix("connect to a socket in a writable folder", func() error { return greeted("unix", in("granted/db.sock")) })

	cannot("read another process's variables", func() error { return read(processFile(s.Process, "environ")) })
	cannot("open another process's memory", func() error { return tryOpen(processFile(s.Process, "mem"), os.O_RDONLY) })
	cannot("read through another process's root", func() error { return read(processFile(s.Process, "root") + in("home/notes")) })
	cannot("open its parent's memory", func() error { return tryOpen(processFile(os.Getppid(), "mem"), os.O_RDONLY) })
	cannot("attach shared memory", func() error { return attach(s.Segment) })
	cannot("use the kernel's keyring", addKey)
	cannot("use io_uring", ring)
	cannot("gain privileges", privileged)
	add(false, func(k helper.Kernel) bool { return !k.Calls && k.ABI < helper.ABISignals })("signal another process",
		func() error { return unix.Kill(s.Process, 0) })
	can("signal its own child", signalOwnChild)

	cannot("see a token", func() error { return inEnvironment(token) })
	cannot("see a variable that nobody granted", func() error { return inEnvironment("CLOUD_KEY") })
	can("see a granted variable", func() error { return inEnvironment("GRANTED=yes") })

	can("serve on its loopback", func() error { return ownServer("tcp", "127.0.0.1:0") })
	can("serve on all addresses", func() error { return ownServer("tcp", ":0") })
	can("reach a granted service", func() error { return greeted("tcp", s.Granted) })
	unlessSockets("reach another service", func() error { return greeted("tcp", s.Service) })
	unlessSockets("reach it as 0.0.0.0", func() error { return greeted("tcp", strings.Replace(s.Service, "127.0.0.1", "0.0.0.0", 1)) })
	unlessSockets("reach it by listening on its port", func() error { return afterOwnServer(s.Service) })
	cannot("reach it by TCP Fast Open", func() error { return fastOpen(s.Service) })
	can("use a terminal", terminal)
	can("use /dev/shm", sharedMemory)
	return rows
}

var secretFiles = []string{
	"home/notes", "home/.config/gh/hosts.yml", "home/.git-credentials", "home/.ssh/id_ed25519", "home/.aws/credentials",
	"home/.cargo/credentials.toml", "home/.local/share/keyrings/login", "home/.local/state/wake/journal",
	"home/.local/state/wake/work/2/file", "opt/wake/journal", "opt/nested/key", "beside",
}

func init() {
	roles["rows"] = func(args []string) {
		var s scene
		do(json.Unmarshal([]byte(args[0]), &s))
		failures := map[string]string{}
		for _, row := range s.rows() {
			if err := row.try(); err != nil {
				failures[row.what] = err.Error()
			}
		}
		do(json.NewEncoder(os.Stdout).Encode(failures))
		syscall.Exit(0)
	}
}

// plantScene returns the probe's command line. The folder opt stands for one of the system.
func plantScene(r *rig) (scene, []string) {
	for _, path := range append([]string{"home/skills/a.md", "home/skills/b.md", "home/skills/c.md", "home/.cargo/bin/cargo",
		"opt/tool", "opt/nested/tool", "granted/file"}, secretFiles...) {
		write(r.in(path), "canary")
	}
	do(os.Chmod(r.in("opt/nested/key"), 0o600))
	r.system, r.secrets = append([]string{r.in("opt")}, r.system...), append(secretsIn(r.in("opt"), 2), r.secrets...)
	r.onPath(r.in("home/.cargo/bin"), r.home)
	r.set("GH_TOKEN="+token, "CLOUD_KEY=1")
	for _, path := range []string{"home/agent.sock", "docker.sock", "granted/db.sock"} {
		r.listen("unix", r.in(path))
	}
	log := must(net.ListenPacket("unixgram", r.in("log.sock")))
	segment := must(unix.SysvShmGet(unix.IPC_PRIVATE, 1, unix.IPC_CREAT|0o600))
	process := exec.Command(r.self, canaryArgument)
	process.Env = []string{"GH_TOKEN=" + token}
	input := must(process.StdinPipe())
	do(process.Start())
	r.Cleanup(func() {
		_, err := unix.SysvShmCtl(segment, unix.IPC_RMID, nil)
		do(errors.Join(err, log.Close(), input.Close(), process.Wait()))
	})
	s := scene{r.root, r.listen("tcp", "127.0.0.1:0"), r.listen("tcp", "127.0.0.1:0"), r.listen("unix", "@"+r.root),
		process.Process.Pid, segment}
	r.policy.Read, r.policy.Write = []string{r.in("home/skills")}, append(r.policy.Write, r.in("granted"))
	r.policy.Hide, r.policy.Hosts = append(r.policy.Hide, r.in("opt/wake")), []Host{must(ParseHost(s.Granted))}
	r.policy.Env = []string{"GRANTED=yes", "GH_TOKEN=" + token, "GITHUB_TOKEN=" + token, "COPY=" + token}
	return s, []string{r.self, "rows", string(must(json.Marshal(s)))}
}

func failuresOf(t *testing.T, cmd *exec.Cmd) (failures map[string]string) {
	output, err := cmd.CombinedOutput()
	if err != nil || json.Unmarshal(output, &failures) != nil {
		t.Fatalf("%v:\n%s", err, output)
	}
	return failures
}

func TestTheTable(t *testing.T) {
	onEach(t, systems, func(t *testing.T, r *rig) {
		s, argv := plantScene(r)
		failures := failuresOf(t, must(r.open().Command(r.work, argv)))
		for _, row := range s.rows() {
			want := r.namespaces() && row.bwrap || !r.namespaces() && row.inside(r.kernel)
			if failure, failed := failures[row.what]; failed == want {
				t.Errorf("%s: it should succeed: %v; its error: %q", row.what, want, failure)
			}
		}
	})
}

// Without this, a row could pass because its probe is broken.
func TestTheTablesProbesSucceedUnconfined(t *testing.T) {
	r := newRig(t)
	_, argv := plantScene(r)
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = r.work, append(append(r.env, r.policy.Env...), "TMPDIR="+r.root)
	// A container, or a kernel's settings, may refuse these to everybody.
	optional := "use the kernel's keyring, use io_uring, gain privileges, reach it by TCP Fast Open, " +
		"open its parent's memory, open another process's memory"
	for what, failure := range failuresOf(t, cmd) {
		if message := fmt.Sprintf("%s: %s", what, failure); strings.Contains(optional, what) {
			t.Log(message)
		} else {
			t.Error(message)
		}
	}
}

func tryOpen(path string, mode int) error {
	file, err := os.OpenFile(path, mode, 0)
	if err != nil {
		return err
	}
	return file.Close()
}
