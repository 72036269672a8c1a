package confine

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/gh-wake/internal/confine/helper"
	"example.com/gh-wake/internal/proc"
)

func TestTheExitStatusComesThrough(t *testing.T) {
	onEach(t, mainSystems, func(t *testing.T, r *rig) {
		box := r.open()
		for _, c := range []struct {
			argv   []string
			status int
			output string
		}{
			{[]string{"sh", "-c", "echo \"$0\"; exit 42", "a $b 'c'\n--d"}, 42, "a $b 'c'\n--d\n"},
			{[]string{"sh", "-c", "kill -9 $$"}, 137, ""},
			{[]string{"no-such-program"}, 127, "gh-wake: no-such-program: command not found inside the confinement\n"},
			{[]string{"./none"}, 127, "gh-wake: ./none: command not found inside the confinement\n"},
			{[]string{write(r.work+"/text", "x")}, 126, "gh-wake: " + r.work + "/text: permission denied\n"},
		} {
			if output, status := r.run(box, c.argv...); status != c.status || output != c.output {
				t.Errorf("%q: got %d and %q", c.argv, status, output)
			}
		}
	})
}

// strayScript runs a script beside a process that leaves its session, clears its variables and ignores SIGTERM.
func strayScript(then string) []string {
	return []string{"sh", "-c", `mkfifo up; (setsid env -i sh -c 'trap "" TERM HUP; : >up; exec sleep 60' &); : <up; ` + then}
}

// watch gives a command a pipe for its output. The first function waits for a line, the second for the pipe's end.
func watch(t *testing.T, cmd *exec.Cmd) (started, allEnded func()) {
	ours, theirs, err := os.Pipe()
	do(err)
	t.Cleanup(func() { _, _ = ours.Close(), theirs.Close() })
	cmd.Stdout, cmd.Stderr = theirs, theirs
	do(ours.SetDeadline(time.Now().Add(40 * time.Second)))
	lines := bufio.NewReader(ours)
	started = func() {
		if line, err := lines.ReadString('\n'); line != "ready\n" {
			t.Errorf("got %q, %v", line, err)
		}
	}
	return started, func() {
		_ = theirs.Close()
		if rest, err := io.ReadAll(lines); err != nil {
			t.Errorf("a process is left: %v, %q", err, rest)
		}
	}
}

// caller is what a process needs to open a rig's box by itself.
type caller struct {
	Env    []string
	Kernel helper.Kernel
	Policy Policy
}

func init() {
	roles["caller"] = func(args []string) {
		var c caller
		do(json.Unmarshal([]byte(args[0]), &c))
		m := must(thisMachine())
		m.env, m.kernel = c.Env, c.Kernel
		cmd := must(must(open(context.Background(), m, c.Policy)).Command(c.Policy.Write[0], args[1:]))
		cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
		do(proc.Run(context.Background(), cmd, c.Policy.Home+".lock", nil))
		syscall.Exit(0)
	}
}

func TestNothingOutlives(t *testing.T) {
	const waits = "echo ready; sleep 60"
	for name, end := range map[string]func(*Box, *exec.Cmd){
		"a killed front": func(_ *Box, cmd *exec.Cmd) { do(cmd.Process.Kill()) },
		"a closed box":   func(box *Box, _ *exec.Cmd) { do(box.Close()) },
		"a SIGTERM":      func(_ *Box, cmd *exec.Cmd) { do(cmd.Process.Signal(syscall.SIGTERM)) },
		"its command":    nil,
	} {
		t.Run(name, func(t *testing.T) {
			onEach(t, mainSystems, func(t *testing.T, r *rig) {
				box, script := r.open(), waits
				if end == nil {
					script = "echo ready"
				}
				cmd := must(box.Command(r.work, strayScript(script)))
				started, allEnded := watch(t, cmd)
				do(cmd.Start())
				if started(); end != nil {
					end(box, cmd)
				}
				if err := cmd.Wait(); (err == nil) != (end == nil) {
					t.Errorf("it ended with %v", err)
				}
				allEnded()
			})
		})
	}
	t.Run("a killed caller", func(t *testing.T) {
		onEach(t, mainSystems, func(t *testing.T, r *rig) {
			spec := string(must(json.Marshal(caller{r.env, r.kernel, r.policy})))
			cmd := exec.Command(r.self, append([]string{"caller", spec}, strayScript(waits)...)...)
			cmd.Env = []string{"TMPDIR=" + r.root}
			started, allEnded := watch(t, cmd)
			do(cmd.Start())
			started()
			do(cmd.Process.Kill())
			_ = cmd.Wait()
			allEnded()
		})
	})
}

func TestRunGivesACommandItsGraceAndNoLock(t *testing.T) {
	onEach(t, mainSystems, func(t *testing.T, r *rig) {
		script := `ls -l /proc/$$/fd/ /proc/$PPID/fd/ >files 2>&1; trap 'sleep 0.1; echo "$ADDED" >saved; exit 7' TERM
			echo ready; for _ in $(seq 1200); do sleep 0.05; done`
		cmd := must(r.open().Command(r.work, []string{"sh", "-c", script}))
		cmd.Env = append(cmd.Env, "ADDED=later")
		started, allEnded := watch(t, cmd)
		ctx, stop := context.WithCancel(t.Context())
		err := proc.Run(ctx, cmd, r.in("turn.lock"), func(group proc.Group) {
			if started(); !group.Survives(r.in("turn.lock")) {
				t.Error("the lock does not show that it runs")
			}
			stop()
		})
		allEnded()
		if exit, is := errors.AsType[*exec.ExitError](err); !is || exit.ExitCode() != 7 {
			t.Errorf("it ended with %v", err)
		}
		if saved, _ := os.ReadFile(r.work + "/saved"); string(saved) != "later\n" {
			t.Errorf("it saved %q", saved)
		}
		if files := string(must(os.ReadFile(r.work + "/files"))); strings.Contains(files, "turn.lock") ||
			strings.Contains(files, "socket:") || !strings.Contains(files, "pipe:") {
			t.Errorf("its open files:\n%s", files)
		}
	})
}

func TestCloseRemovesTheTempFolder(t *testing.T) {
	onEach(t, mainSystems, func(t *testing.T, r *rig) {
		box := r.open()
		kept := write(r.in("kept/file"), "x")
		r.sh(box, `cd "$TMPDIR"; mkdir -p a/b; ln -s "$1" a/b/link; chmod 0 a/b a .`, r.in("kept"))
		do(box.Close())
		if _, err := os.Lstat(box.Temp()); err == nil || read(kept) != nil {
			t.Errorf("the temp folder is left, or a link was followed")
		}
		if cmd, err := box.Command(r.work, []string{"true"}); err == nil && cmd.Run() == nil {
			t.Error("a closed box ran a command")
		}
	})
}
