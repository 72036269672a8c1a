package dispatch

import (
	"context"
	"os"

	"example.com/gh-wake/internal/brief"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/harness/catalog"
	"example.com/gh-wake/internal/proc"
	"example.com/gh-wake/wake"
)

// receipt also notes in the record what only this machine may know.
func (d *Dispatcher) receipt(record *Record, report harness.Report) wake.Finish {
	record.Session, record.Message = report.Session, report.Message[max(0, len(report.Message)-keptMessage):]
	return wake.Finish{
		Agent: record.Agent, Pulse: record.Pulse, EndedAt: d.engine.Now(), Ran: record.Ran(),
		Outcome: report.Outcome, Detail: report.Detail, Envelope: report.Envelope, Denied: report.Denied, Spend: report.Spend,
		Report: brief.ReportIn(report.Message, d.Journal.Prompt(record.Pulse)),
		Setup:  report.Setup, Stopped: report.Stopped, Outage: report.Outage, Interrupted: report.Interrupted, GoesOn: report.GoesOn && !report.Setup,
	}
}

func (d *Dispatcher) conclude(ctx context.Context, record Record, receipt wake.Finish) (Record, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), inspectTimeout)
	defer cancel()
	if tree := record.Worktree; tree != nil {
		clone := d.clone(tree.Repo)
		if receipt.Committed = clone.inspect(ctx, tree); receipt.Committed {
			receipt.Branch = clone.workBranch(ctx, *tree)
		}
		if record.Branch != "" {
			receipt.Leftovers = LeftoversIn(ctx, tree.Dir)
		}
	}
	record.Receipt = &receipt
	return record, d.Journal.Save(record)
}

// Survives reports whether the turn of an earlier bridge is still running.
func (d *Dispatcher) Survives(record Record) bool {
	return record.Process.Survives(d.Journal.Files(record.Pulse).Lock)
}

// Abandon ends the processes of a turn of which nothing else is known.
func (d *Dispatcher) Abandon(pulse wake.PulseID) { proc.Group(0).Kill(d.Journal.Files(pulse).Lock) }

// Recover ends the turn of an earlier bridge, and writes the receipt that it never got.
func (d *Dispatcher) Recover(ctx context.Context, record Record) (Record, error) {
	files := d.Journal.Files(record.Pulse)
	record.Process.Kill(files.Lock)
	report := catalog.Replay(config.Subscription{Agent: record.Agent, Adapter: record.Adapter}, harness.Job{Files: files, Env: os.Environ(), Resume: record.Session})
	record.Started = record.Started || report.Session.ID != ""
	if report.Session.ID == "" && report.Outcome == wake.Lost {
		report.Session = record.Session
	}
	receipt := d.receipt(&record, report)
	if receipt.Outcome == wake.Lost {
		receipt.Detail = "its bridge ended before it did"
	}
	if limit := record.TakenAt.Add(record.TimeLimit); receipt.EndedAt.After(limit) {
		receipt.EndedAt = limit // what was said later was said by a person
	}
	return d.conclude(ctx, record, receipt)
}
