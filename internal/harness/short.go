package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"example.com/gh-wake/wake/list"
)

const shortTimeout = 30 * time.Second

// RunShort runs a command that should end at once, and returns the first line that it prints.
func RunShort(ctx context.Context, argv, env []string) (string, error) {
	return Job{Dir: os.TempDir(), Env: env}.RunShort(ctx, argv)
}

// RunShort is [RunShort] in the job's folder, environment and confinement.
func (j Job) RunShort(ctx context.Context, argv []string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, shortTimeout)
	defer cancel()
	j.Command = argv
	cmd, err := j.newCmd()
	if err != nil {
		return "", err
	}
	var stdout, stderr boundedBuffer
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &stdout, &stderr, time.Second
	if err = cmd.Start(); err == nil {
		defer context.AfterFunc(ctx, func() { _ = cmd.Process.Kill() })() // it may be gone already
		err = cmd.Wait()
	}
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return "", fmt.Errorf("%w: %s", cmp.Or(ctx.Err(), err), cmp.Or(lastLine(stderr.kept), "it said nothing"))
	}
	first, _, _ := strings.Cut(strings.TrimSpace(string(stdout.kept)), "\n")
	return strings.TrimSpace(first), nil
}

// boundedBuffer keeps the start of what it is given.
type boundedBuffer struct{ kept []byte }

func (b *boundedBuffer) Write(p []byte) (int, error) {
	b.kept = append(b.kept, list.Head(p, KeptBytes-len(b.kept))...)
	return len(p), nil
}
