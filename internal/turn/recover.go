package turn

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/harness/catalog"
	"example.com/gh-wake/internal/journal"
	"example.com/gh-wake/internal/proc"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
)

// Recover publishes or saves the work of an earlier bridge's turn, and writes the receipt that it never got.
func (r *Runner) Recover(
	ctx context.Context, record journal.Record, sub config.Subscription, link Link,
) (journal.Record, error) {
	t := r.newTurn(model.Turn{Private: link.Reader.Home.Private}, sub, link)
	t.record = record
	defer t.close()
	work := cmp.Or(record.Work, &journal.Work{})
	if record.Work != nil && record.Branch != "" {
		if err := t.open(ctx, *work); err != nil {
			t.changes = nil
			link.Warn(fmt.Sprintf("the work of %s on %s stays in its workspace until its next turn: %v",
				record.Agent, record.Entry.Item, err))
		}
	}
	var receipt wake.Finish
	if work.Ending != nil {
		receipt = *work.Ending
	} else {
		receipt = t.replay(work.Workspace.Confined)
	}
	if limit := record.TakenAt.Add(record.TimeLimit); r.engine.Now().After(limit) {
		receipt.EndedAt = limit // so that nothing that was posted later counts as part of the turn
	}
	return t.finish(ctx, receipt)
}

// replay makes the receipt from the harness's output alone.
func (t *turn) replay(confined bool) wake.Finish {
	job := harness.Job{
		Subscription: t.sub, Files: t.Journal.Files(t.record.Pulse), Env: os.Environ(), Resume: t.record.Session,
	}
	if confined {
		job.Env = t.homeOf(t.sub).Env()
	}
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
