package turn

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/internal/brief"
	"example.com/gh-wake/internal/confine"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

const (
	outputLimit    = 512 << 20
	handoffTimeout = 4 * time.Minute
)

// agent is a turn's harness, which may be prompted several times in one session.
type agent struct {
	*turn
	adapter      harness.Adapter
	job          harness.Job
	library      brief.Library
	box          *confine.Box // nil if it is not confined
	closeChannel func()

	report   harness.Report // of its last prompt, with what all of them have spent
	prompted bool
	sentBack string // the commit that was last looked at, and perhaps sent back
}

// startAgent gives the harness its session, its confinement and its channel.
func (t *turn) startAgent(ctx context.Context, composed Composed) (*agent, error) {
	adapter, err := t.machine.adapter(t.sub)
	if err != nil {
		return nil, err
	}
	limits := harness.Limits{
		Start: (startWithin - time.Since(t.began)).Round(time.Second), Stall: t.taken.Stall, Output: outputLimit,
	}
	limits.Start = min(limits.Start, cmp.Or(limits.Stall, limits.Start))
	a := &agent{turn: t, adapter: adapter, library: composed.library, closeChannel: func() {}, job: t.newJob(limits)}
	if t.changes == nil {
		return a, nil
	}
	a.job.Dir, a.job.Resume = t.space.Dir(), t.Journal.SessionFor(t.taken, t.sub.Adapter)
	t.record.Session = a.job.Resume
	return a, a.connect(ctx, composed.Brief)
}

// prompt gives the harness a prompt, and waits for its answer. A later one resumes the same session.
func (a *agent) prompt(ctx context.Context, prompt brief.Brief) {
	before := a.report
	a.report = harness.Run(ctx, a.adapter, a.nextJob(prompt))
	a.report.Spend = added(before.Spend, a.report.Spend)
	// The report of the work is in the first answer, and a mend has little to add.
	if brief.ReportIn(before.Message, "") != "" && brief.ReportIn(a.report.Message, "") == "" {
		a.report.Message = before.Message + "\n\n" + a.report.Message
	}
	if a.changes != nil {
		a.changes.forget()
	}
}

func (a *agent) nextJob(prompt brief.Brief) harness.Job {
	job := a.job
	if a.prompted {
		job.Resume, job.Started = a.report.Session, func(harness.SessionID) {}
		job.Files.Prompt = strings.TrimSuffix(job.Files.Prompt, ".md") + "-later.md"
		if job.Budget > 0 {
			job.Budget = max(job.Budget-a.report.Spend.Cost, 0.01) // zero would be no limit
		}
	}
	job.Brief, a.prompted = prompt, true
	return job
}

// added sums what two prompts have cost. The context is as the later one left it.
func added(before, after model.Spend) model.Spend {
	after.Input, after.Output, after.Cost = before.Input+after.Input, before.Output+after.Output, before.Cost+after.Cost
	return after
}

// end asks for a handoff if the session has used up its context, closes the channel, and returns the receipt.
func (a *agent) end(ctx context.Context) wake.Finish {
	var sunset *model.Notes
	// A person's own session is theirs to end.
	if a.changes != nil && ctx.Err() == nil &&
		(a.report.Full || a.config.Limits.Context.Passed(a.report.Spend)) {
		sunset = new(RedactNotes(a.askForHandoff(ctx), a.changes.redact))
		a.report.Session = harness.Session{} // whatever came of it, the next turn starts afresh
	}
	a.closeChannel()
	if denied := advice(a.sub.Agent, a.taken.Hosted, a.box, a.job.Files.PlainOutput()); denied != "" {
		a.report.Denied = denied
	} else if a.report.Denied != "" {
		a.report.Denied += "; allow that in the harness's own settings, or join with --permissions workspace"
	}
	receipt := a.receipt(a.report)
	receipt.Sunset = sunset
	return receipt
}

func (a *agent) askForHandoff(ctx context.Context) model.Notes {
	if a.report.Session.ID == "" || a.report.Outcome != model.Finished || a.hasDeclaredSunset(ctx) {
		return model.Notes{}
	}
	ctx, cancel := context.WithTimeout(ctx, handoffTimeout)
	defer cancel()
	job := a.nextJob(brief.HandoffRequest(a.library))
	job.OnlyResume = true
	answer := harness.Run(ctx, a.adapter, job)
	a.report.Spend = added(answer.Spend, a.report.Spend)
	a.changes.forget()
	if answer.Outcome == model.Limited {
		a.report.Envelope = answer.Envelope
	}
	if answer.Outcome != model.Finished {
		return model.Notes{}
	}
	return brief.NotesIn(answer.Message, a.Journal.Prompt(a.record.Pulse)+job.Brief.Text(true))
}

func (a *agent) hasDeclaredSunset(ctx context.Context) bool {
	state, _ := a.reader.State(ctx) // if it is unknown, asking does no harm
	return slices.ContainsFunc(state.Handoffs[a.record.Agent], func(h model.Handoff) bool {
		return h.Pulse == a.record.Pulse
	})
}

// RedactNotes takes secrets out of each text of a handoff.
func RedactNotes(notes model.Notes, redact func(string) string) model.Notes {
	return model.Notes{
		Summary: redact(notes.Summary), Decisions: list.Map(notes.Decisions, redact),
		Questions: list.Map(notes.Questions, redact), Avoid: list.Map(notes.Avoid, redact),
	}
}
