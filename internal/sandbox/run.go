package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"example.com/gh-wake/internal/hostile"
)

// Command is a program to run inside a sandbox.
type Command struct {
	Args           []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Run starts a sandbox, runs command in a fresh clone and removes everything
// again. A command that fails is no error: its status is the exit code, 128
// plus the number for a signal.
func Run(ctx context.Context, opts Options, command Command) (exitCode int, err error) {
	if len(command.Args) == 0 {
		return 0, errors.New("no command to run; give one after --, as in: gh wake sandbox -- gh-wake tick")
	}
	// From here on a signal must not end this process before it has cleaned up.
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer signal.Stop(signals)

	server, err := Start(opts)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, server.Close()) }()
	root, err := os.MkdirTemp("", "gh-wake-sandbox-")
	if err != nil {
		return 0, fmt.Errorf("make the sandbox's folder: %w", err)
	}
	defer func() { err = errors.Join(err, hostile.RemoveAll(root)) }()
	cmd, err := server.prepare(root, command)
	if err != nil {
		return 0, err
	}
	if err := cmd.Start(); err != nil {
		return 0, fmt.Errorf("cannot run %q: %w", command.Args[0], err)
	}
	return supervise(ctx, cmd, signals)
}

func (s *Server) prepare(root string, command Command) (*exec.Cmd, error) {
	overrides, err := s.Env(filepath.Join(root, "home"))
	if err != nil {
		return nil, err
	}
	home, err := emptyHome(filepath.Join(root, "user"))
	if err != nil {
		return nil, err
	}
	clone, bin := filepath.Join(root, "work", s.repos[0].name), filepath.Join(root, "bin")
	if err := s.Clone(clone); err != nil {
		return nil, err
	}
	if err := errors.Join(installSelf(bin), hideServiceManager(bin), s.wrapGH(root)); err != nil {
		return nil, fmt.Errorf("prepare the sandbox's PATH: %w", err)
	}
	cmd := exec.Command(locate(command.Args[0], bin), command.Args[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = clone, command.Stdin, command.Stdout, command.Stderr
	cmd.Env = append(filter(os.Environ(), isHarmless), overrides...)
	cmd.Env = append(cmd.Env, home...)
	cmd.Env = append(cmd.Env, "PWD="+clone, "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	cmd.WaitDelay = time.Second // A child left behind may hold the output open.
	return cmd, nil
}

// locate looks for a bare name in bin first. For a path it prefers the caller's
// folder to the clone, since that is what the caller's shell completed.
func locate(program, bin string) string {
	candidate, _ := filepath.Abs(program)
	if filepath.Base(program) == program {
		candidate = filepath.Join(bin, program)
	}
	if found, err := exec.LookPath(candidate); err == nil {
		return found
	}
	return program
}

// isHarmless is false for a variable that could carry a real token, or lead to
// a real repository or to a harness's real hooks.
func isHarmless(entry string) bool {
	entry = strings.ToUpper(entry)
	return hasAnyPrefix(entry, "GIT_EXEC_PATH=", "GIT_TRACE", "GH_DEBUG=", "GH_PAGER=", "GH_FORCE_TTY=") ||
		!hasAnyPrefix(entry, "GH_", "GITHUB_", "WAKE_", "GIT_", "INPUT_", "ACTIONS_", "SSH_ASKPASS=",
			"CLAUDE_CONFIG_DIR=", "CODEX_HOME=")
}

func installSelf(bin string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(bin, 0o700); err != nil {
		return err
	}
	link := filepath.Join(bin, "gh-wake"+executableSuffix)
	if os.Symlink(self, link) == nil {
		return nil
	}
	// Windows reserves symbolic links for privileged users.
	program, err := os.ReadFile(self)
	if err != nil {
		return err
	}
	return os.WriteFile(link, program, 0o700)
}

const (
	signalLag = 100 * time.Millisecond
	stopGrace = 10 * time.Second
)

// supervise passes signals on until cmd ends. A signal often cancels ctx as
// well, and must still reach the command only once.
func supervise(ctx context.Context, cmd *exec.Cmd, signals <-chan os.Signal) (int, error) {
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	cancelled := ctx.Done()
	var stop, kill <-chan time.Time
	for {
		select {
		case err := <-ended:
			if cmd.ProcessState == nil {
				return 0, err
			}
			return exitStatus(cmd.ProcessState), nil
		case received := <-signals:
			cancelled, stop = nil, nil
			forward(cmd.Process, received)
		case <-cancelled:
			cancelled, stop = nil, time.After(signalLag)
		case <-stop:
			forward(cmd.Process, syscall.SIGTERM)
			kill = time.After(stopGrace)
		case <-kill:
			_ = cmd.Process.Kill() // It fails only if the command has just ended.
		}
	}
}

func exitStatus(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}
