package main

import (
	"bytes"
	"io"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"
)

// terminal is a program that a person has open.
type terminal struct {
	file *os.File

	mu     sync.Mutex
	screen bytes.Buffer
}

func (r rig) openTerminal(program string, arguments ...string) *terminal {
	cmd := exec.Command(program, arguments...)
	cmd.Dir, cmd.Env = r.dir, r.env
	file, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 40, Cols: 160})
	if err != nil {
		r.t.Fatal(err)
	}
	term := &terminal{file: file}
	go func() { _, _ = io.Copy(term, file) }()
	r.t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		if shown := term.text(); r.t.Failed() {
			r.t.Logf("the screen: %q", shown[max(0, len(shown)-3000):])
		}
	})
	return term
}

// Write also answers the question for the cursor's place, as a terminal does.
func (t *terminal) Write(output []byte) (int, error) {
	if bytes.Contains(output, []byte("\x1b[6n")) {
		_, _ = t.file.WriteString("\x1b[1;1R")
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.screen.Write(output)
}

func (t *terminal) text() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return ansi.Strip(t.screen.String())
}

func (r rig) await(what string, holds func() bool) {
	r.t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.t.Fatalf("waited in vain for %s", what)
		}
	}
}

func openSession(r rig) {
	r.run("gh-wake", "hooks", "install", r.adapter)
	r.join("--session")
	if said := r.run("gh-wake", "bridge", "--once"); !strings.Contains(said, "it has no open session") {
		r.t.Fatalf("with no session open, the bridge said: %s", said)
	}

	// A person's prompt checks in, and earns the full grace.
	term := r.openTerminal(r.program, map[string][]string{"claude": {"--permission-mode", "acceptEdits", "hello"}, "codex": {"--dangerously-bypass-hook-trust", "hello"}}[r.adapter]...)
	checkins := func() []string { return r.lines(`.[] | select(.event == "agent.checkin") | .outcome`, "log") }
	r.await("the check-ins", func() bool { return slices.Contains(checkins(), "end") })
	expect(r.t, "check-ins", checkins(), "start", "end")
	expect(r.t, "turns within the grace", r.lines(".turns[].outcome", "bridge", "--once"))
	if _, err := request(r.getenv, "owner", http.MethodPost, "/_sandbox/advance", `{"by":"16m"}`); err != nil {
		r.t.Fatal(err)
	}

	// The wake reaches that very session with its brief, and is no person's prompt.
	r.model.next(0)
	r.turn(".outcome", "finished")
	r.wantHeard("hello", "gh-wake pulse", theBrief)
	r.await("the wake on the screen", func() bool { return strings.Contains(term.text(), "acme/app#2") })
	expect(r.t, "check-ins", checkins(), "start", "end")
	expect(r.t, "starts", r.lines(`.[] | select(.event == "pulse.started") | .item`, "log"), "acme/app#2")

	r.model.next(http.StatusTooManyRequests)
	r.turn(".outcome", "limited")
	r.wantHold("usage-limit", r.model.reset)

	// A session is never woken by its own sunset.
	r.run("gh-wake", "resume", "ada")
	r.run("gh-wake", "sunset", "--as", "ada", "--summary", "Over to you")
	if said := r.run("gh-wake", "bridge", "--once"); !strings.Contains(said, "has had its sunset") || strings.Contains(said, "starts") {
		r.t.Errorf("after a sunset, the bridge said: %s", said)
	}
}
