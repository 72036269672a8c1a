//go:build linux || darwin

package proc

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/gh-wake/internal/testenv"
)

// TestMain lets this program play a process that leaves its group, and a bridge.
func TestMain(m *testing.M) {
	if os.Getenv("PROC_TEST_STRAY") != "" {
		_, _ = syscall.Setsid()
		_, _ = io.WriteString(os.Stdout, "ready\n")
		time.Sleep(time.Minute)
		return
	}
	if script := os.Getenv("PROC_TEST_BRIDGE"); script != "" {
		cmd := exec.Command("sh", "-c", script, os.Args[0])
		cmd.Env, cmd.Stdout = []string{"PATH=" + os.Getenv("PATH")}, os.Stdout
		beat = 10 * time.Millisecond
		_ = Run(context.Background(), cmd, os.Args[1], func(Group) {
			_, _ = io.WriteString(os.Stdout, "spawned\n")
			_ = os.Stdout.Close()
		})
		return
	}
	testenv.Suite{M: m}.Run()
}

// A run is a script whose output ends only when all of its processes have.
type run struct {
	*testing.T
	cmd    *exec.Cmd
	lock   string
	output *bufio.Reader
}

func newRun(t *testing.T, script string) run {
	ours, theirs, err := os.Pipe()
	if err = errors.Join(err, ours.SetDeadline(time.Now().Add(40*time.Second))); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = ours.Close() })
	cmd := exec.Command("sh", "-c", script, os.Args[0])
	cmd.Env, cmd.Stdout = []string{"PATH=" + os.Getenv("PATH")}, theirs
	return run{t, cmd, filepath.Join(t.TempDir(), "lock"), bufio.NewReader(ours)}
}

// whenReady runs the script, and calls then once that has written its first line.
func (r run) whenReady(then func(group Group, stop func())) (rest string, err error) {
	ctx, stop := context.WithCancel(r.Context())
	defer stop()
	err = Run(ctx, r.cmd, r.lock, func(group Group) {
		if line, err := r.output.ReadString('\n'); line != "ready\n" {
			r.Errorf("got %q, %v", line, err)
		}
		then(group, stop)
	})
	_ = r.cmd.Stdout.(*os.File).Close()
	text, readErr := io.ReadAll(r.output)
	if readErr != nil {
		r.Errorf("a process is left: %v", readErr)
	}
	return string(text), err
}

func stopIt(_ Group, stop func()) { stop() }

func TestAStoppedCommandMaySaveItsWork(t *testing.T) {
	r := newRun(t, `trap 'sleep 0.1; echo saved; exit 3' TERM; echo ready; for _ in $(seq 1200); do sleep 0.05; done`)
	if rest, _ := r.whenReady(stopIt); rest != "saved\n" || r.cmd.ProcessState.ExitCode() != 3 {
		t.Errorf("got %q and %v", rest, r.cmd.ProcessState)
	}
}

func TestACommandThatWillNotStopIsKilled(t *testing.T) {
	defer func(before time.Duration) { stopGrace = before }(stopGrace)
	stopGrace = time.Millisecond
	_, err := newRun(t, `trap '' TERM; echo ready; sleep 60`).whenReady(stopIt)
	if err == nil || !strings.Contains(err.Error(), "killed") {
		t.Errorf("got %v", err)
	}
}

func TestChildrenEndWithTheCommand(t *testing.T) {
	r := newRun(t, `env -i sleep 60 & PROC_TEST_STRAY=1 "$0" & read line; exit 0`)
	input, _ := r.cmd.StdinPipe()
	if _, err := r.whenReady(func(Group, func()) { _ = input.Close() }); err != nil {
		t.Error(err)
	}
}

func TestExtraFilesAreKeptAndTheLockCannotBeWritten(t *testing.T) {
	r := newRun(t, `echo ready >&3; cat <&4 && echo locked; echo text >&4`)
	r.cmd.ExtraFiles = []*os.File{r.cmd.Stdout.(*os.File)}
	rest, _ := r.whenReady(func(Group, func()) {})
	if text, err := os.ReadFile(r.lock); rest != "locked\n" || err != nil || len(text) > 0 {
		t.Errorf("got %q, and the lock holds %q, %v", rest, text, err)
	}
}

func TestTheLockTellsWhetherACommandSurvives(t *testing.T) {
	defer func(before time.Duration) { lockWait = before }(lockWait)
	lockWait = time.Millisecond
	r := newRun(t, `echo ready; sleep 60`)
	_, err := r.whenReady(func(group Group, _ func()) {
		// Under a lock that nobody holds, the same id is some other process's.
		group.End(r.lock+"-of-another", "no")
		if !group.Survives(r.lock) || !Group(0).Survives(r.lock) || group.Survives(r.lock+"-of-another") {
			t.Error("Survives is wrong while it runs")
		}
		if err := Run(t.Context(), exec.Command("true"), r.lock, nil); err == nil || !strings.Contains(err.Error(), "still holds") {
			t.Errorf("a second run got %v", err)
		}
		group.End(r.lock, "it was asked to")
	})
	if err == nil || WhyEnded(r.lock) != "it was asked to" {
		t.Errorf("it ended with %v, as %q", err, WhyEnded(r.lock))
	}
}

func TestACommandThatCannotStartLeavesNoLock(t *testing.T) {
	lock := filepath.Join(t.TempDir(), "lock")
	err := Run(t.Context(), exec.Command("no-such-program"), lock, func(Group) { t.Error("it started") })
	if !errors.Is(err, exec.ErrNotFound) || Group(0).Survives(lock) {
		t.Errorf("got %v", err)
	}
}

func TestACommandEndsWithoutItsBridge(t *testing.T) {
	for signal, why := range map[syscall.Signal]string{syscall.SIGKILL: BridgeEnded, syscall.SIGSTOP: bridgeFroze} {
		t.Run(why, func(t *testing.T) {
			t.Parallel()
			r := newRun(t, "")
			bridge := exec.Command(os.Args[0], r.lock)
			bridge.Env = append(r.cmd.Env, `PROC_TEST_BRIDGE=trap 'echo saved; exit' TERM; env -i sleep 60 &
				PROC_TEST_STRAY=1 "$0" & wait`)
			bridge.Stdout = r.cmd.Stdout
			if err := errors.Join(bridge.Start(), r.cmd.Stdout.(*os.File).Close()); err != nil {
				t.Fatal(err)
			}
			defer func() { _, _ = bridge.Process.Kill(), bridge.Wait() }()
			for range 2 { // from the bridge and from the stray
				if _, err := r.output.ReadString('\n'); err != nil {
					t.Fatal(err)
				}
			}
			if err := bridge.Process.Signal(signal); err != nil {
				t.Fatal(err)
			}
			if rest, err := io.ReadAll(r.output); string(rest) != "saved\n" || err != nil || WhyEnded(r.lock) != why {
				t.Errorf("got %q, %v, as %q", rest, err, WhyEnded(r.lock))
			}
		})
	}
}

func TestACommandOutlastsManyBeats(t *testing.T) {
	defer func(before time.Duration) { beat = before }(beat)
	beat = 10 * time.Millisecond
	r := newRun(t, `echo ready; sleep 1; echo done`)
	if rest, err := r.whenReady(func(Group, func()) {}); rest != "done\n" || err != nil || WhyEnded(r.lock) != "" {
		t.Errorf("got %q, %v, as %q", rest, err, WhyEnded(r.lock))
	}
}
