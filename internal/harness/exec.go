package harness

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"

	"example.com/gh-wake/wake"
)

// Only the end of the output is looked at, however long it is.
const tailBytes = 16 << 10

// What a shell exits with when it cannot run or find a command.
const (
	exitNotExecutable = 126
	exitNotFound      = 127
)

// Exec runs any command, with the prompt on its standard input.
type Exec struct {
	Command []string
}

// Deliver implements [Adapter].
func (e Exec) Deliver(ctx context.Context, job Job) Report {
	cmd := exec.Command(e.Command[0], e.Command[1:]...)
	cmd.Dir, cmd.Env = job.Dir, job.Env
	closeFiles, err := connect(cmd, job.Files)
	defer closeFiles()
	if err == nil {
		err = runGroup(ctx, cmd, job)
	}
	report := Aftermath(job.Files, wake.Finished)
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil || report.Outcome == wake.Limited:
	case !exited:
		report = Report{Outcome: wake.TurnFailed, Detail: fmt.Sprintf("its command did not start: %v", err), Setup: true}
	default:
		report.Outcome, report.Detail = wake.TurnFailed, "its command ended with "+exit.String()
		report.Setup = exit.ExitCode() == exitNotExecutable || exit.ExitCode() == exitNotFound
	}
	return report
}

func connect(cmd *exec.Cmd, files Files) (closeAll func(), err error) {
	var opened []*os.File
	open := func(path string, flag int) *os.File {
		file, openErr := os.OpenFile(path, flag, 0o600)
		opened, err = append(opened, file), errors.Join(err, openErr)
		return file
	}
	cmd.Stdin = open(files.Prompt, os.O_RDONLY)
	cmd.Stdout = open(files.Stdout, os.O_WRONLY|os.O_CREATE|os.O_APPEND)
	cmd.Stderr = open(files.Stderr, os.O_WRONLY|os.O_CREATE|os.O_APPEND)
	return func() {
		for _, file := range opened {
			_ = file.Close() // only the command wrote to it
		}
	}, err
}

// Aftermath reports a turn by the envelope that ends its output, if any.
func Aftermath(files Files, otherwise wake.Outcome) Report {
	output := bytes.TrimSpace(Tail(files.Stdout))
	report := Report{Outcome: otherwise, Envelope: wake.ParseEnvelope(string(output[bytes.LastIndexByte(output, '\n')+1:]))}
	if e := report.Envelope; e != nil && !e.Ready && e.UsageLimit {
		report.Outcome, report.Detail = wake.Limited, e.Reason
	}
	return report
}

// Tail returns the end of a turn's file, or nothing if it cannot be read.
func Tail(path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	_, _ = file.Seek(-tailBytes, io.SeekEnd) // fails on a shorter file, which is then read whole
	tail, _ := io.ReadAll(io.LimitReader(file, tailBytes))
	return tail
}
