package harness

import (
	"context"
	"io"
	"os"
	"slices"

	"example.com/gh-wake/wake/model"
)

// Dialect is a harness that takes one prompt and prints its events as JSON lines.
type Dialect interface {
	// Command returns the command line, and the variables that it needs besides the job's.
	Command(ctx context.Context, job Job) (argv, env []string)
	Input(prompt string) string
	Transcript() Transcript
}

// Transcript gathers the events of one run.
type Transcript interface {
	// Read takes a line, and reports whether it is a sign of work.
	Read(line []byte) (working bool)
	// Session is empty until the turn has begun.
	Session() SessionID
	Ended() bool
	// Report has no outcome if the harness gave none.
	Report(job Job) Report
}

// Stream is the adapter of a dialect.
type Stream struct{ Dialect }

// Deliver implements [Adapter].
func (s Stream) Deliver(ctx context.Context, job Job) Report {
	ctx, abandon := context.WithCancel(ctx)
	defer abandon()
	forgotten := false
	events := s.Transcript()
	argv, env := s.Command(ctx, job)
	job.Env = slices.Concat(job.Env, env)
	exit := converse(ctx, argv, job, func(input io.WriteCloser, output io.Reader) {
		send(input, s.Input(job.prompt))
		for line := range objects(output, job.watch) {
			if events.Read(line) {
				job.watch.heard(events.Ended())
			}
			id := events.Session()
			// agy takes an unknown session for a wish to start afresh, and that needs the whole brief.
			if forgotten = id != "" && job.Resume.ID != "" && id != job.Resume.ID; forgotten {
				abandon()
				return
			} else if id != "" {
				job.Started(id)
			}
		}
	})
	if forgotten {
		return Fault("its harness no longer has the session")
	}
	report := events.Report(job)
	if report.Outcome == "" {
		report.Crashed(exit, events.Session() != "", job.Files)
	}
	return report
}

func (s Stream) replay(job Job) Report {
	events := s.Transcript()
	if output, err := os.Open(job.Files.Stdout); err == nil {
		defer func() { _ = output.Close() }()
		for line := range objects(output, job.watch) {
			events.Read(line)
		}
	}
	report := events.Report(job)
	if report.Outcome == "" {
		report.Outcome = model.Lost
	}
	return report
}
