package harness

import (
	"cmp"
	"context"
	"errors"
	"os"

	"example.com/gh-wake/wake/model"
)

// Run delivers a job, and holds the harness to the job's limits. A session that
// cannot be resumed leads to one fresh start.
func Run(ctx context.Context, adapter Adapter, job Job) Report {
	defer job.Files.trim()
	ctx, stop := job.startWatchdog(ctx)
	defer stop(nil)
	watch, started := job.watch, job.Started
	job.Command = job.Subscription.Command
	job.Started = func(id SessionID) {
		if !watch.running.Swap(true) {
			started(id)
		}
	}

	report := deliver(ctx, adapter, job)
	if job.Resume.ID != "" && !job.OnlyResume && !watch.running.Load() && report.Outcome != model.Limited &&
		!report.Outage && ctx.Err() == nil {
		job.Resume = Session{}
		watch.heard(false) // the end that the first run reported is not this one's
		report = deliver(ctx, adapter, job)
	}
	if fault, ok := errors.AsType[brokenLimit](context.Cause(ctx)); ok && report.Outcome != model.Limited {
		report.Outage, report.Stopped = false, false
		report.BlameMachine(string(fault))
	}
	if watch.passed != "" && report.Outcome == model.TurnFailed { // that line may have been the turn's end
		report.Detail = "a line of its output had more than " + watch.passed +
			" and was skipped (see gh wake log --drafts); " + report.Detail
	}
	if report.NoLogin && job.Confined() {
		MarkLoggedOut(job.Getenv(FolderVariable))
	}
	return report
}

func deliver(ctx context.Context, adapter Adapter, job Job) Report {
	if job.prompt = job.Brief.Text(job.Resume.ID != ""); job.prompt == "" {
		return MachineFault("it has no brief, and no bare prompt is ever sent")
	}
	if err := os.WriteFile(job.Files.Prompt, []byte(job.prompt), 0o600); err != nil {
		return MachineFault("its prompt cannot be written: %v", err)
	}
	return adapter(ctx, job).Plausible()
}

// Replay reports a turn whose bridge crashed, from its files alone.
func (d Descriptor) Replay(job Job) Report {
	defer job.Files.trim()
	if d.Transcript == nil {
		report := job.Files.Answer()
		if report.Outcome == model.Finished {
			report.Outcome = model.Lost
		}
		report.GoesOn = job.Subscription.Adapter.Remote()
		return report
	}
	events := d.Transcript()
	if output, err := os.Open(job.Files.Stdout); err == nil {
		defer func() { _ = output.Close() }()
		for line := range objects(output, &watchdog{}) {
			events.Read(line)
		}
	}
	report := events.Report(job)
	report.Outcome = cmp.Or(report.Outcome, model.Lost)
	return report.Plausible()
}
