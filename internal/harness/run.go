package harness

import (
	"context"
	"errors"
	"os"

	"example.com/gh-wake/wake/model"
)

// Run delivers a job, and holds the harness to the job's limits. A session that
// cannot be resumed leads to one fresh start.
func Run(ctx context.Context, adapter Adapter, job Job) Report {
	defer job.Files.trim()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	watch, started := newWatchdog(job.Limits, job.Files), job.Started
	job.watch, job.Started = watch, func(id SessionID) {
		if watch.start() {
			started(id)
		}
	}
	go watch.run(ctx, stop)

	report := deliver(ctx, adapter, job)
	if job.Resume.ID != "" && !job.OnlyResume && !watch.started() && report.Outcome != model.Limited &&
		!report.Outage && ctx.Err() == nil {
		job.Resume = Session{}
		watch.heard(false) // the end that the first run reported is not this one's
		report = deliver(ctx, adapter, job)
	}
	if fault, ok := errors.AsType[misconduct](context.Cause(ctx)); ok && report.Outcome != model.Limited {
		report.Outage, report.Stopped = false, false
		report.BlameMachine(string(fault))
	}
	watch.explain(&report)
	if report.loggedOut && job.Confined() {
		MarkLoggedOut(job.Getenv(FolderVariable))
	}
	return report
}

func deliver(ctx context.Context, adapter Adapter, job Job) Report {
	if job.prompt = job.Brief.Text(job.Resume.ID != ""); job.prompt == "" {
		return Fault("it has no brief, and no bare prompt is ever sent")
	}
	if err := os.WriteFile(job.Files.Prompt, []byte(job.prompt), 0o600); err != nil {
		return Fault("its prompt cannot be written: %v", err)
	}
	return adapter.Deliver(ctx, job).Plausible()
}

// Replay reports a turn whose bridge crashed, from its files alone. The adapter may be nil.
func Replay(adapter Adapter, job Job) Report {
	defer job.Files.trim()
	if stream, ok := adapter.(Stream); ok {
		return stream.replay(job).Plausible()
	}
	return Aftermath(job.Files, model.Lost)
}
