package turn

import (
	"context"
	"errors"

	"example.com/gh-wake/internal/brief"
	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/journal"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
)

const keptMessage = 16 << 10

// receipt turns a harness's report into a receipt. What must stay on this machine goes into the record.
func (t *turn) receipt(report harness.Report) wake.Finish {
	record := &t.record
	record.Session, record.Message = report.Session, report.Message[max(0, len(report.Message)-keptMessage):]
	receipt := wake.Finish{
		Agent: record.Agent, Pulse: record.Pulse, Ran: record.Started, Outcome: report.Outcome,
		Detail: t.redact(report.Detail), Envelope: report.Envelope, Denied: report.Denied, Spend: report.Spend,
		Report: t.redact(brief.ReportIn(report.Message, t.Journal.Prompt(record.Pulse))),
		Setup:  report.Setup, Stopped: report.Stopped, Outage: report.Outage, Interrupted: report.Interrupted,
		GoesOn: report.GoesOn && !report.Setup, LoggedOut: report.NoLogin,
	}
	if envelope := receipt.Envelope; envelope != nil {
		envelope.Reason = t.redact(envelope.Reason)
	}
	switch {
	case receipt.Report != "" && t.config.PostsReports(t.taken.Private):
		record.ReportFate = journal.Delivered
	case receipt.Report != "":
		record.ReportFate = journal.Suppressed
	case brief.HasUnclosedReport(report.Message):
		record.ReportFate = journal.Unclosed
	}
	return receipt
}

// redact takes the secrets out of an agent's text, before it leaves the machine.
func (t *turn) redact(text string) string {
	if t.changes != nil {
		return t.changes.redact(text)
	}
	return Scanner(t.engine).Redact(text)
}

// unsent is the receipt of a turn that had nothing to say to its agent.
func (t *turn) unsent(composed Composed) wake.Finish {
	outcome := model.NoSend
	if composed.tooLate {
		outcome = model.Lost
	}
	t.changes = nil // the workspace is as it was
	receipt := t.receipt(harness.Report{Outcome: outcome, Detail: composed.NoSend, Stopped: !composed.Declined})
	receipt.Declined, receipt.Mute = composed.Declined, composed.mute
	return receipt
}

// withCause gives a receipt the cause for which its turn could not run, or was ended.
func (t *turn) withCause(ctx context.Context, receipt wake.Finish, err error) wake.Finish {
	if err != nil {
		receipt = t.receipt(harness.Report{
			Outcome: model.TurnFailed, Detail: err.Error(), Setup: !isOutage(err), Outage: isOutage(err),
		})
	}
	cause := context.Cause(ctx)
	if why := t.Journal.WhyEnded(t.record.Pulse); why != "" {
		cause = Stopped(why)
	}
	if cause != nil && receipt.Outcome != model.Limited && receipt.Sunset == nil {
		receipt.Outcome, receipt.Detail = model.TurnFailed, cause.Error()
		_, overdue := errors.AsType[Overdue](cause)
		receipt.Outage, receipt.Stopped, receipt.Setup = false, !overdue, overdue && !t.record.Started
	}
	return receipt
}

// isOutage reports whether an error may pass by itself. The agent then waits a while, and not for a person.
func isOutage(err error) bool {
	failure, byGit := errors.AsType[*git.Error](err)
	return byGit && failure.Unreachable() && !failure.Denied() || errors.Is(err, context.DeadlineExceeded)
}
