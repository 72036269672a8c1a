package turn

import (
	"context"
	"fmt"
	"os"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/harness/catalog"
	"example.com/gh-wake/internal/harness/home"
	"example.com/gh-wake/internal/journal"
	"example.com/gh-wake/internal/proc"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
)

// Recover publishes or saves the work of an earlier bridge's turn, and writes the receipt that it never got.
func (r *Runner) Recover(
	ctx context.Context, record journal.Record, sub config.Subscription, link Link,
) (journal.Record, error) {
	t := &turn{Runner: r, sub: sub, link: link, reader: link.Reader, record: record}
	t.taken.Private = link.Reader.Home.Private
	defer t.close()
	if record.Work != nil && record.Branch != "" {
		if err := t.open(ctx, *record.Work); err != nil {
			t.changes = nil
			link.Warn(fmt.Sprintf("the work of %s on %s stays in its workspace until its next turn: %v",
				record.Agent, record.Entry.Item, err))
		}
	}
	var receipt wake.Finish
	if record.Work != nil && record.Work.Ending != nil {
		receipt = *record.Work.Ending
	} else {
		receipt = t.replay()
	}
	if limit := record.TakenAt.Add(record.TimeLimit); r.engine.Now().After(limit) {
		receipt.EndedAt = limit // so that nothing that was posted later counts as part of the turn
	}
	return t.finish(ctx, receipt)
}

// replay makes the receipt from the harness's output alone.
func (t *turn) replay() wake.Finish {
	job := harness.Job{Files: t.Journal.Files(t.record.Pulse), Env: os.Environ(), Resume: t.record.Session}
	if t.record.Work != nil && t.record.Work.Workspace.Confined {
		job.Env = home.Of(t.engine.Dirs, t.sub).Env()
	}
	job.Subscription = t.sub
	job.Subscription.Adapter = t.record.Adapter // the agent may have joined anew since
	report := catalog.Of(job.Subscription).Replay(job)
	t.record.Started = t.record.Started || report.Session.ID != ""
	// A harness that is ended may report that as a failure of its own.
	if why := t.Journal.WhyEnded(t.record.Pulse); why != "" && report.Outcome == model.TurnFailed {
		report = harness.Report{Outcome: model.Lost, Session: report.Session, Spend: report.Spend}
	}
	if report.Outcome == model.Lost {
		report.Detail = proc.BridgeEnded
		if report.Session.ID == "" {
			report.Session = t.record.Session
		}
	}
	return t.receipt(report)
}
