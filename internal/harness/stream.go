package harness

import (
	"context"
	"io"
)

// Transcript gathers the events of one run.
type Transcript interface {
	// Read takes a line, and reports whether it is a sign of work.
	Read(line []byte) (working bool)
	// Progress returns the session, which is empty until the turn has begun.
	Progress() (id SessionID, ended bool)
	// Report has no outcome if the harness gave none.
	Report(job Job) Report
}

// Stream runs a harness that reads one prompt and prints its events as JSON lines.
func Stream(ctx context.Context, job Job, prompt string, events Transcript) Report {
	ctx, abandon := context.WithCancel(ctx)
	defer abandon()
	var id SessionID
	var forgotten, ended bool
	exit := converse(ctx, job, func(input io.WriteCloser, output io.Reader) {
		send(input, prompt)
		for line := range objects(output, job.watch) {
			working := events.Read(line)
			id, ended = events.Progress()
			if working {
				job.watch.heard(ended)
			}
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
		return MachineFault("its harness no longer has the session")
	}
	report := events.Report(job)
	if report.Outcome == "" {
		report.Crashed(exit, id != "", job.Files)
	}
	return report
}
