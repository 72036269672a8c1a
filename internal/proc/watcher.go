package proc

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

// A watcher is this program, started again beside a command. It ends the command once the process that
// runs it has died or stands still, since that one can then no longer hold it to any limit.

const (
	watcherArgument = "__watch"
	// A watcher counts missed beats and not time, so a sleep of the whole machine is only one of them.
	missedBeats = 60
)

// Tests shorten this.
var beat = time.Second

// Why a watcher ends a command.
const (
	BridgeEnded = "its bridge ended before it did"
	bridgeFroze = "its bridge stood still for a minute"
)

// A watcher never gets as far as main, so every program that can call [Run] can also be one.
func init() {
	if len(os.Args) == 2 && os.Args[1] == watcherArgument {
		watch(bufio.NewReader(os.Stdin))
		syscall.Exit(0) // in a build with the race detector, os.Exit would wait a second
	}
}

// watch reads the lock's path, then the group, and then a byte for each beat.
func watch(lifeline *bufio.Reader) {
	var lockPath string
	var group Group
	if _, err := fmt.Fscanf(lifeline, "%q %d\n", &lockPath, &beat); err != nil {
		return
	}
	_, _ = fmt.Fscanln(lifeline, &group) // without it, the command is found by its variable
	beats := make(chan bool)
	go func() {
		for _, err := lifeline.ReadByte(); err == nil; _, err = lifeline.ReadByte() {
			beats <- true
		}
		close(beats)
	}()
	for missed := 0; missed < missedBeats; {
		select {
		case alive := <-beats:
			if missed = 0; !alive {
				group.endWatched(lockPath, BridgeEnded)
				return
			}
		case <-time.After(beat):
			missed++
		}
	}
	group.endWatched(lockPath, bridgeFroze)
}

// watcher is a watcher, as the process that started it sees it.
type watcher struct {
	*exec.Cmd
	lifeline io.Writer
}

func startWatcher(lockPath string) (w watcher, err error) {
	self, err := Self()
	if err != nil {
		return w, err
	}
	// It has another name, so that whoever kills every gh-wake by name does not kill it too.
	w.Cmd = &exec.Cmd{
		Path: self, Args: []string{"turn-watcher", watcherArgument}, Env: []string{}, SysProcAttr: detached(),
	}
	if w.lifeline, err = w.StdinPipe(); err == nil {
		err = w.Start()
	}
	if err != nil {
		return w, fmt.Errorf("start the process that ends it with its bridge: %w", err)
	}
	_, _ = fmt.Fprintf(w.lifeline, "%q %d\n", lockPath, beat) // this fails only if somebody has killed it
	return w, nil
}

// follow names the command, and shows from then on that this process runs.
func (w watcher) follow(group Group) {
	_, err := fmt.Fprintln(w.lifeline, group)
	go func(beat time.Duration) {
		for ; err == nil; time.Sleep(beat) {
			_, err = w.lifeline.Write([]byte{0})
		}
	}(beat)
}

func (w watcher) dismiss() { _, _ = w.Process.Kill(), w.Wait() }

// WhyEnded returns the reason for which another process has ended a command that had this lock, if one has.
func WhyEnded(lockPath string) string {
	why, _ := os.ReadFile(lockPath) // without the file, no command has run
	return string(why)
}

// noteEnd keeps the first reason.
func noteEnd(lockPath, why string) {
	if WhyEnded(lockPath) == "" {
		_ = os.WriteFile(lockPath, []byte(why), 0o600) // the command must end all the same
	}
}

// Self is a path that starts this program. On Linux it stays right when the file is replaced.
func Self() (string, error) {
	if runtime.GOOS == "linux" {
		return "/proc/self/exe", nil
	}
	return os.Executable()
}
