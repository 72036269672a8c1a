package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"example.com/gh-wake/internal/confine"
	"example.com/gh-wake/internal/proc"
	"example.com/gh-wake/internal/workspace"
	"example.com/gh-wake/wake/material"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/suite"
	"example.com/gh-wake/wake/times"
)

// Tools that would otherwise wait for a key, or watch for changes, go by this variable.
const unattended = "CI=true"

// shell runs the lines of one run.
type shell struct {
	place
	box      *confine.Box // nil if the machine cannot confine
	dir      string
	cutShort bool // a limit has ended a command
}

// overLimit is the cause with which a limit ends a run. It continues a sentence that starts with the command.
type overLimit string

func (o overLimit) Error() string { return string(o) }

func (s *shell) launcher() workspace.Launcher {
	if s.box == nil {
		return nil
	}
	return s.box.Command
}

func (s *shell) close() {
	if s.box != nil {
		_ = s.box.Close() // the system clears a temp folder that stays
	}
}

// runAll runs the commands in order, up to the first that fails.
func (s *shell) runAll(parent context.Context, commands model.Commands) (run model.Run, _ error) {
	began := time.Now()
	var watcher sync.WaitGroup
	defer watcher.Wait()
	ctx, stop := context.WithCancelCause(parent)
	defer stop(nil)
	timer := time.AfterFunc(s.limit, func() {
		stop(overLimit("did not end within " + times.Short(s.limit) + " (limits.verify)"))
	})
	defer timer.Stop()
	watcher.Go(func() { watchDisks(ctx, stop, s.dir, os.TempDir()) })

	var tested strings.Builder
	for i, line := range slices.Concat(commands.Setup, commands.Verify) {
		out := &output{stop: stop}
		how, notStarted, err := s.runLine(ctx, line, out)
		if err = cmp.Or(parent.Err(), err); err != nil {
			return run, err
		}
		verifies, text := i >= len(commands.Setup), out.String()
		// Some runners fail when they find no tests. That is no proof either, and nothing that an agent must mend.
		if how != "" && (!verifies || s.cutShort || !suite.OnlyFoundNoTests(text)) {
			run.Failure = s.failure(line, how, text)
			run.Failure.NotStarted = notStarted
			break
		} else if verifies {
			tested.WriteString(text + "\n")
			run.NoTests = run.NoTests || how != ""
		}
	}
	run.Seconds = int(time.Since(began).Round(time.Second) / time.Second)
	run.NoTests = run.Failure == nil && (run.NoTests || suite.FoundNoTests(tested.String()))
	return run, nil
}

// runLine says how a command has failed, if it has.
func (s *shell) runLine(ctx context.Context, line string, out *output) (how string, notStarted bool, err error) {
	argv := []string{"sh", "-ec", line}
	if runtime.GOOS == "windows" {
		argv = []string{"cmd", "/d", "/c", line}
	}
	cmd := exec.Command(argv[0], argv[1:]...)
	if cmd.Dir, cmd.Env = s.dir, append(s.Unconfined, unattended); s.box != nil {
		if cmd, err = s.box.Command(s.dir, argv, unattended); err != nil {
			return "", false, err
		}
	}
	// A daemon that the command has left may keep the output open. It ends with the command.
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = out, out, 200*time.Millisecond
	err = proc.Run(ctx, cmd, s.path("run", "lock"), nil)
	if limit, over := errors.AsType[overLimit](context.Cause(ctx)); over {
		s.cutShort = true
		return string(limit), false, nil
	} else if why := proc.WhyEnded(s.path("run", "lock")); why != "" || cmd.ProcessState == nil {
		return "", false, fmt.Errorf("%s was not run to its end: %s", prose.Clip(line), cmp.Or(why, fmt.Sprint(err)))
	}
	switch status := cmd.ProcessState.ExitCode(); status {
	case 0:
		return "", false, nil
	case 126, 127:
		return fmt.Sprintf("could not start a program (exit status %d)", status), true, nil
	default:
		return "failed with " + cmd.ProcessState.String(), false, nil
	}
}

func (s *shell) failure(line, how, text string) *model.Failure {
	if s.cutShort {
		text = ends(text, cutShortBytes)
	}
	// The checkout is gone when somebody reads this, and a whole path would be masked with its file and line.
	checkout := s.dir + string(os.PathSeparator)
	text = strings.NewReplacer("file://"+checkout, "", checkout, "").Replace(text)
	// A secret may be cut in two by the excerpt, or come together once the colours are gone.
	failure := &model.Failure{Command: line, How: how, Output: s.Redact(material.LogExcerpt(s.Redact(text)))}
	if s.box != nil {
		failure.Cure = s.Cure(s.box, []byte(text))
	}
	return failure
}
