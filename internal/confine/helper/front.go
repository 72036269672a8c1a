//go:build linux || darwin

package helper

import (
	"io"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"example.com/gh-wake/internal/proc"
	"github.com/creack/pty"
	"golang.org/x/term"
)

// A process that escaped the keeper must not hold up the end by keeping the output open.
const lastOutput = 2 * time.Second

// front starts the keeper, passes signals on to it and returns its status.
func front(spec Spec, argv []string) (int, error) {
	signals := make(chan os.Signal, len(endings))
	signal.Notify(signals, endings...)
	keeper, err := keeperCommand(spec, argv)
	if err != nil {
		return 0, err
	}
	theirs, ours, err := os.Pipe()
	if err != nil {
		return 0, err
	}
	keeper.ExtraFiles = []*os.File{os.NewFile(callerFD, "caller"), theirs}
	go func() {
		for received := range signals {
			_, _ = ours.Write([]byte{byte(received.(syscall.Signal))}) // the keeper may be gone
		}
	}()
	runWith := runWithPipes
	if spec.Terminal {
		runWith = runWithTerminal
	}
	if err := runWith(keeper); keeper.ProcessState == nil {
		return 0, err
	}
	return exitStatus(keeper.ProcessState.Sys().(syscall.WaitStatus)), nil
}

func keeperCommand(spec Spec, argv []string) (*exec.Cmd, error) {
	self, err := proc.Self()
	if err != nil {
		return nil, err
	}
	// What the caller added to the front's variables is meant for the command.
	// The keeper must not bear them, or a sweep by variable would end it before it has tidied up.
	spec.Env = append(spec.Env, slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, specVariable+"=")
	})...)
	cmd := &exec.Cmd{Path: self, Args: []string{os.Args[0]}, SysProcAttr: &syscall.SysProcAttr{Setsid: true}}
	if len(spec.Bubblewrap) > 0 {
		cmd.Path, cmd.Args = spec.Bubblewrap[0], spec.Bubblewrap
	}
	cmd.Args, cmd.WaitDelay = slices.Concat(cmd.Args, []string{keeperArgument}, argv), lastOutput
	cmd.Env, err = spec.variables()
	return cmd, err
}

// runWithPipes puts a pipe in place of each file or terminal. Through /dev/stdout
// the command could otherwise open that anew, to read it or to empty it.
func runWithPipes(keeper *exec.Cmd) error {
	keeper.Stdin, keeper.Stdout, keeper.Stderr = os.Stdin, os.Stdout, os.Stderr
	if !isStream(os.Stdout) {
		keeper.Stdout = struct{ io.Writer }{os.Stdout}
	}
	if sameFile(os.Stdout, os.Stderr) {
		keeper.Stderr = keeper.Stdout // one pipe keeps the order
	} else if !isStream(os.Stderr) {
		keeper.Stderr = struct{ io.Writer }{os.Stderr}
	}
	if !isStream(os.Stdin) {
		theirs, ours, err := os.Pipe()
		if err != nil {
			return err
		}
		keeper.Stdin = theirs
		go func() {
			_, _ = io.Copy(ours, os.Stdin) // the command need not read it all
			_ = ours.Close()
		}()
	}
	return keeper.Run()
}

func isStream(file *os.File) bool {
	info, err := file.Stat()
	null, _ := os.Stat(os.DevNull) // without it, nothing is the same file
	return err == nil && (info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) != 0 || os.SameFile(info, null))
}

func sameFile(a, b *os.File) bool {
	first, firstErr := a.Stat()
	second, secondErr := b.Stat()
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// runWithTerminal gives the command a new terminal, so that it cannot type into the user's.
func runWithTerminal(keeper *exec.Cmd) error {
	ours, theirs, err := pty.Open()
	if err != nil {
		return err
	}
	resized := make(chan os.Signal, 1)
	signal.Notify(resized, syscall.SIGWINCH)
	_ = pty.InheritSize(os.Stdin, ours) // the input may be no terminal
	go func() {
		for range resized {
			_ = pty.InheritSize(os.Stdin, ours)
		}
	}()
	if before, err := term.MakeRaw(syscall.Stdin); err == nil {
		defer func() { _ = term.Restore(syscall.Stdin, before) }()
	}
	go func() {
		const endOfInput = "\x04\x04" // the first may only end a line
		_, _ = io.Copy(ours, io.MultiReader(os.Stdin, strings.NewReader(endOfInput)))
	}()
	shown := make(chan struct{})
	go func() {
		defer close(shown)
		_, _ = io.Copy(os.Stdout, ours) // a closed terminal reads as an error
	}()
	keeper.Stdin, keeper.Stdout, keeper.Stderr = theirs, theirs, theirs
	err = keeper.Run()
	_ = theirs.Close()
	select {
	case <-shown:
	case <-time.After(lastOutput):
	}
	return err
}
