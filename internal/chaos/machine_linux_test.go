package chaos

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// The product asks gh for its token, and asks again after a 401.
const tokenSource = "#!/bin/sh\ncat \"$HOME/token\"\n"

const (
	respawnPause = 200 * time.Millisecond
	maxRespawns  = 200
)

// machine is a home folder with a way to GitHub, and perhaps a bridge.
type machine struct {
	*run
	name, login, home string
	env, agents       []string
	token             atomic.Pointer[string] // the one that GitHub accepts
	pushes            atomic.Int64           // that have landed on the state branch
	answered          atomic.Int64           // those of them whose answer was not lost
	triedAt           atomic.Int64           // when it began a push, unless that has landed

	mu     sync.Mutex
	output tail
	bridge *os.Process
	copy   io.Writer // of the output
	down   bool      // it is not to be restarted
	ends   int       // how often the bridge has ended by itself since the last boot
	// When each agent's turn was announced, by GitHub's clock, until its process shows.
	starting map[string]time.Time
}

func (r *run) newMachine(name, login, path string) *machine {
	m := &machine{run: r, name: name, login: login, home: filepath.Join(r.dir, name), down: true, copy: io.Discard, starting: map[string]time.Time{}}
	if *keep != "" {
		check(r.t, os.MkdirAll(*keep, 0o755))
		file, err := os.Create(filepath.Join(*keep, r.t.Name()+"-"+name+".log"))
		check(r.t, err)
		r.t.Cleanup(func() { _ = file.Close() })
		m.copy = file
	}
	env, err := r.github.Env(m.home)
	check(r.t, err, os.WriteFile(filepath.Join(m.home, "gh-token"), []byte(tokenSource), 0o700))
	m.expireToken()()
	gate := httptest.NewServer(r.network.handlerFor(m))
	r.t.Cleanup(gate.Close)
	for _, entry := range env {
		m.env = append(m.env, strings.ReplaceAll(entry, r.github.URL(), gate.URL))
	}
	m.env = append(m.env, "GH_TOKEN=", "GH_PATH="+filepath.Join(m.home, "gh-token"), "HOME="+m.home, "PATH="+path, "GORACE=atexit_sleep_ms=0", "GOGC=400")
	return m
}

// expireToken makes GitHub refuse the machine's token. After logIn, gh has the new one.
func (m *machine) expireToken() (logIn func()) {
	token := rand.Text()
	m.token.Store(&token)
	return func() { check(m.t, os.WriteFile(filepath.Join(m.home, "token"), []byte(token), 0o600)) }
}

func (m *machine) command(args ...string) *exec.Cmd {
	cmd := exec.Command(m.binary, args...)
	cmd.Dir, cmd.Env = m.home, m.env
	return cmd
}

// wake runs a command, and returns its standard output and whether it succeeded.
func (m *machine) wake(args ...string) (string, bool) {
	cmd := m.command(args...)
	cmd.Stderr = m
	output, err := cmd.Output()
	_, _ = fmt.Fprintf(m, "%s %q: %v\n", time.Now().Format("15:04:05.000"), args, err)
	return string(output), err == nil
}

var turnEdge = regexp.MustCompile(`(agent-\S+) (starts|ends) `)

func (m *machine) Write(text []byte) (int, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, edge := range turnEdge.FindAllStringSubmatch(string(text), -1) {
		if delete(m.starting, edge[1]); edge[2] == "starts" {
			m.starting[edge[1]] = m.now()
		}
	}
	return io.MultiWriter(&m.output, m.copy).Write(text)
}

func (m *machine) started(agent string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.starting, agent)
}

// needsTime reports whether skipping time would age the facts of a bridge that is
// racing for the branch, or make a turn miss its deadline.
func (m *machine) needsTime() bool {
	if time.Since(time.Unix(0, m.triedAt.Load())) < 3*time.Second {
		return true
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, since := range m.starting {
		if age := m.now().Sub(since); age > time.Minute && age < 5*time.Minute {
			return true
		}
	}
	return false
}

// heard returns how much the machine has said.
func (m *machine) heard() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.output.size()
}

func (m *machine) said(since int, pattern string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return regexp.MustCompile(pattern).Match(m.output.since(since))
}

// boot runs the bridge as a service would: again, if it ends by itself.
func (m *machine) boot() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.down, m.ends = false, 0
	m.spawn()
}

func (m *machine) spawn() {
	cmd := m.command("bridge", "--poll", m.size.poll.String())
	if m == m.machines[0] { // it also deals to the others' agents, whose pulses then wait to be taken
		cmd.Args = append(cmd.Args, "--target", strings.Join(append(m.allAgents(), roamer), ","))
	}
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay, cmd.SysProcAttr = m, m, time.Second, &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	if err := cmd.Start(); err != nil {
		m.t.Error(err)
		return
	}
	m.bridge = cmd.Process
	go func() {
		err := cmd.Wait()
		if exit, ok := errors.AsType[*exec.ExitError](err); ok && !slices.Contains([]int{-1, 1, 4}, exit.ExitCode()) {
			m.t.Errorf("the bridge of %s crashed: %v", m.name, err)
		}
		_, _ = fmt.Fprintf(m, "%s the bridge has ended: %v\n", time.Now().Format("15:04:05.000"), err)
		m.mu.Lock()
		defer m.mu.Unlock()
		clear(m.starting)
		if m.bridge = nil; !m.down {
			time.AfterFunc(respawnPause, m.respawn)
		}
	}()
}

func (m *machine) respawn() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.down || m.bridge != nil { // it was halted or booted during the pause
		return
	}
	if m.ends++; m.ends > maxRespawns {
		m.t.Errorf("the bridge of %s keeps ending, and stays down", m.name)
		return
	}
	m.spawn()
}

func (m *machine) pid() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.bridge == nil {
		return 0
	}
	return m.bridge.Pid
}

// signal reaches the bridge and, with group, the git that it runs. Its turns have groups of their own.
func (m *machine) signal(signal syscall.Signal, group bool) {
	pid := m.pid()
	if group {
		pid = -pid
	}
	if pid != 0 {
		_ = syscall.Kill(pid, signal) // it may just have ended
	}
}

// halt ends the bridge, and waits for that.
func (m *machine) halt(signal syscall.Signal, group bool) {
	m.mu.Lock()
	m.down = true
	m.mu.Unlock()
	m.signal(signal, group)
	for m.pid() != 0 {
		time.Sleep(5 * time.Millisecond)
	}
}
