package confine

import (
	"bufio"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
)

func TestStandardStreamsMayBeFilesOutside(t *testing.T) {
	onEach(t, mainSystems, func(t *testing.T, r *rig) {
		input, log := write(r.in("input"), "prompt\n"), write(r.in("log"), "earlier\n")
		cmd := must(r.open().Command(r.work, []string{"sh", "-ec",
			`cat /dev/stdin; echo out >/dev/stdout; echo err >/dev/stderr; echo changed >/dev/stdin || :; seq 30000`}))
		stdin, output := must(os.Open(input)), must(os.OpenFile(log, os.O_WRONLY|os.O_APPEND, 0))
		defer func() { _, _ = stdin.Close(), output.Close() }()
		cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, output, output
		err := cmd.Run()
		if text := string(must(os.ReadFile(log))); err != nil || !strings.HasPrefix(text, "earlier\nprompt\nout\nerr\n") ||
			!strings.HasSuffix(text, "\n30000\n") {
			t.Errorf("%v, and the log holds %.200q", err, text)
		}
		if text := string(must(os.ReadFile(input))); text != "prompt\n" {
			t.Errorf("the input became %q", text)
		}
	})
}

func TestInteractiveHasATerminalOfItsOwn(t *testing.T) {
	onEach(t, mainSystems, func(t *testing.T, r *rig) {
		user, users, err := pty.Open()
		do(err)
		defer func() { _ = user.Close() }()
		do(pty.Setsize(user, &pty.Winsize{Rows: 33, Cols: 77}))
		cmd := must(r.open().Interactive(r.work, []string{"sh", "-ec",
			`stty size; read code </dev/tty; trap 'exit 9' INT; echo "got $code"; for _ in $(seq 1200); do sleep 0.05; done`}))
		cmd.Stdin, cmd.Stdout, cmd.Stderr = users, users, users
		cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
		do(cmd.Start())
		do(users.Close())
		defer time.AfterFunc(40*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
		screen := bufio.NewReader(user)
		for _, step := range []struct{ shown, typed string }{{"33 77", "1234\r"}, {"1234", ""}, {"got 1234", "\x03"}} {
			if line, _ := screen.ReadString('\n'); strings.TrimSpace(line) != step.shown {
				t.Errorf("got %q for %q", line, step.shown)
			}
			_, _ = io.WriteString(user, step.typed)
		}
		if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 9 {
			t.Errorf("Ctrl-C ended it with %v", err)
		}
	})
}
