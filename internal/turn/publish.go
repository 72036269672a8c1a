package turn

import (
	"context"
	"errors"
	"fmt"
	"time"

	"example.com/gh-wake/internal/journal"
	"example.com/gh-wake/internal/workspace"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
)

// Publishing may take this long, also at shutdown. A minute later the others would count the turn as lost.
const publishTimeout = model.StartDeadline - time.Minute

func (t *turn) makesCommits() bool { return t.changes != nil && t.record.Branch != "" }

// submits reports whether the work is to be published. If not, it is only saved.
func (t *turn) submits(ctx context.Context, outcome model.Outcome, envelope *model.Envelope) (bool, error) {
	// An agent that says it cannot go on has not finished, unless it has also run gh wake submit.
	paused := t.record.Work.Paused || envelope != nil && !envelope.Ready
	if outcome != model.Finished || paused && !t.record.Work.Words.Declared {
		return false, nil
	}
	state, err := t.reader.State(ctx)
	return state.MayPublish(t.record.Agent, t.record.Pulse), err
}

// onlyNeedsPushing reports whether the work was finished earlier, and waited for a writer or for GitHub.
func (t *turn) onlyNeedsPushing(ctx context.Context) bool {
	words := t.taken.Resubmit
	if last := t.Journal.LastWorkOn(t.taken); words == nil && last != nil && last.Unpushed {
		words = &last.Words
	}
	if words == nil || !t.makesCommits() || t.prepared.Conflicts {
		return false
	}
	work, err := t.changes.collect(ctx)
	if err != nil || !work.Ahead || work.refused() {
		return false // the agent has to look at it
	}
	t.updateRecord(func(r *journal.Record) { r.Work.Words = *words })
	return true
}

// handedIn returns the work that would be published if the turn ended now.
func (a *agent) handedIn(ctx context.Context) (work guarded, handsIn bool) {
	if !a.makesCommits() || ctx.Err() != nil || a.report.Outcome != model.Finished {
		return work, false
	}
	work, _ = a.changes.collect(ctx) // publishing meets the same error, and reports it
	if _, proves := a.commands(); !work.refused() && (!proves || !a.isNews(work)) {
		return work, false
	}
	submits, _ := a.submits(ctx, a.report.Outcome, a.report.Envelope)
	return work, submits
}

// isNews reports whether clean work asks for a push or a pull request.
func (t *turn) isNews(work guarded) bool {
	return work.unpushed() || work.Ahead && (t.record.Work.Words.Declared || t.record.Entry.Kind != model.KindFix)
}

// finish publishes or saves the work, and stores the receipt. It is safe to repeat after a crash.
func (t *turn) finish(ctx context.Context, receipt wake.Finish) (journal.Record, error) {
	if t.makesCommits() {
		t.updateRecord(func(r *journal.Record) { r.Work.Ending = new(receipt) })
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), publishTimeout)
		defer cancel()
		if err := t.publish(ctx, &receipt); err != nil {
			t.blamePublishing(&receipt, err)
		}
		t.record.Work.Ending = nil
	}
	t.record.Receipt = &receipt
	// The turn ends after its push. Round drops the monotonic reading, which stands still while the machine sleeps.
	if receipt.EndedAt.IsZero() {
		t.record.Ended, receipt.EndedAt = time.Now().Round(0), t.engine.Now()
	}
	return t.record, t.Journal.Save(t.record)
}

// publish pushes work that is finished and clean to its branch. Any other is saved under refs/wake.
func (t *turn) publish(ctx context.Context, receipt *wake.Finish) error {
	work, err := t.changes.collect(ctx)
	if err != nil {
		return fmt.Errorf("its work could not be taken out of its workspace, where it stays: %w", err)
	}
	words, isFix := t.record.Work.Words, t.record.Entry.Kind == model.KindFix
	receipt.Committed, receipt.Branch = work.Committed, work.OwnBranch
	submits, err := t.submits(ctx, receipt.Outcome, receipt.Envelope)
	switch {
	case err != nil:
		t.record.Work.Unpushed = words.Declared
		err = fmt.Errorf("its work was not published, as its claim could not be checked: %w", err)
	case !submits || !work.Verdict.Clean(): // it is saved below
	case !work.Ahead && words.Declared && words.Body != "" && !isFix:
		receipt.Submission = &words // an answer without commits
	case t.isNews(work):
		if receipt.Submission, err = t.changes.push(ctx, work, words); err == nil {
			receipt.Leftovers = &model.Leftovers{Branch: receipt.Submission.Branch}
			t.changes.bind(ctx, receipt.Proof, receipt.Submission.Head)
			blameProof(receipt, t.repo().Is(t.link.Reader.Home.Repo))
			return nil
		}
		if refused, again := errors.AsType[*workspace.GuardError](err); again {
			work.Verdict, err = refused.Verdict, nil // the guard ran again, on top of what a person has pushed
		}
	}
	var saveErr error
	if receipt.Leftovers, saveErr = t.changes.save(ctx, work); saveErr != nil {
		// An earlier save may hold some or all of it, and a push that timed out may have arrived.
		format := "the work of %s on %s stays in its workspace, as this turn could not save it on GitHub: %v"
		if receipt.Leftovers.IsSaved() {
			format = "the work of %s on %s is saved on GitHub, but its workspace could not note that: %v"
		}
		t.link.Warn(fmt.Sprintf(format, t.record.Agent, t.record.Entry.Item, saveErr))
	}
	if submits && work.refused() {
		receipt.Detail = "the guard refused its work: " + work.refusals()[0]
	} else if submits && len(work.Verdict.Protected) > 0 {
		receipt.Protected = t.changes.protected(ctx, work, words, receipt.Leftovers.Saved)
	}
	return err
}

// blamePublishing says in a receipt whose fault it is that work did not reach GitHub.
func (t *turn) blamePublishing(receipt *wake.Finish, err error) {
	refusal, byGitHub := errors.AsType[*workspace.PushError](err)
	_, conflict := errors.AsType[*workspace.ConflictError](err)
	switch {
	case receipt.Outcome != model.Finished:
		t.link.Warn(err.Error()) // the receipt keeps the reason for which the turn ended
	case conflict:
		receipt.Detail = err.Error()
	case byGitHub && refusal.Fault == workspace.FaultAgent:
		receipt.Detail, receipt.Leftovers.Refused = err.Error(), append(receipt.Leftovers.Refused, err.Error())
	default:
		// The work is done, so the next turn on it only pushes again.
		t.record.Work.Unpushed = t.record.Work.Unpushed || byGitHub
		receipt.Outcome, receipt.Detail = model.TurnFailed, err.Error()
		receipt.Outage = byGitHub && refusal.Fault == workspace.FaultNone || isOutage(err)
		receipt.Setup = byGitHub && !receipt.Outage
	}
}
