package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"example.com/gh-wake/internal/proc"
)

// A harness whose input was closed gets this long to save its session and exit.
const exitGrace = 3 * time.Second

// Execute runs a job's command as a process group that ends with it. Its input may be nil.
func Execute(ctx context.Context, job Job, stdin io.Reader) error {
	if why := proc.WhyEnded(job.Files.Lock); why != "" {
		return errors.New(why) // a turn that was ended from outside starts nothing more
	}
	cmd, err := job.newCmd()
	if err != nil {
		return err
	}
	cmd.Stdin = stdin
	for stream, path := range map[*io.Writer]string{&cmd.Stdout: job.Files.Stdout, &cmd.Stderr: job.Files.Stderr} {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }() // only the command wrote to it
		*stream = file
	}
	return proc.Run(ctx, cmd, job.Files.Lock, job.Spawned)
}

// ExecuteWithin is [Execute] for a command that is no harness, and ends it at the job's limit on output.
func ExecuteWithin(ctx context.Context, job Job) error {
	defer job.Files.trim()
	ctx, stop := job.startWatchdog(ctx)
	defer stop(nil)
	err := Execute(ctx, job, nil)
	if _, flooded := errors.AsType[brokenLimit](context.Cause(ctx)); flooded {
		return fmt.Errorf("it printed more than %d MiB", job.Limits.Output>>20)
	}
	return err
}

// converse runs a job's command while talk writes its input and reads its output. The
// command ends soon after talk does, and the error is its exit's.
func converse(ctx context.Context, job Job, talk func(input io.WriteCloser, output io.Reader)) error {
	output, err := os.OpenFile(job.Files.Stdout, os.O_RDONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer func() { _ = output.Close() }()
	_, seekErr := output.Seek(0, io.SeekEnd) // an earlier command may have written there
	stdin, input, err := os.Pipe()
	if err = errors.Join(err, seekErr); err != nil {
		return err
	}
	running, stop := context.WithCancel(ctx)
	defer stop()
	writing, exited := context.WithCancel(context.Background())
	go func() {
		defer exited()
		err = Execute(running, job, stdin)
		_ = stdin.Close() // this frees a write that nobody reads
	}()
	talk(input, follower{output, writing, ctx})
	_ = input.Close() // talk may have closed it
	defer time.AfterFunc(exitGrace, stop).Stop()
	<-writing.Done()
	return err
}

// Filter gives a command a text and returns the end of its answer. It uses an
// empty folder, and leaves no process behind.
func Filter(ctx context.Context, argv, env []string, dir, text string) (string, error) {
	in := func(name string) string { return filepath.Join(dir, "."+name) }
	job := Job{
		Command: argv, Dir: dir, Env: env, Files: Files{Stdout: in("out"), Stderr: in("err"), Lock: in("lock")},
		Limits: Limits{Output: KeptBytes},
	}
	ctx, stop := job.startWatchdog(ctx)
	defer stop(nil)
	err := converse(ctx, job, func(input io.WriteCloser, output io.Reader) {
		send(input, text)
		_, _ = io.Copy(io.Discard, output) // until it has ended
	})
	if err != nil {
		return "", errors.New(
			strings.TrimSuffix(cmp.Or(context.Cause(ctx), err).Error()+": "+lastLine(Tail(job.Files.Stderr)), ": "))
	}
	return string(Tail(job.Files.Stdout)), nil
}

// send does not wait, as a command may never read its input.
func send(input io.WriteCloser, text string) {
	go func() {
		_, _ = io.WriteString(input, text)
		_ = input.Close()
	}()
}
