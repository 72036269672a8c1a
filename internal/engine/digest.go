package engine

import (
	"context"
	"slices"
	"time"

	"example.com/gh-wake/handoff"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/deal"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/model"
)

const (
	// A person's command waits no longer than this for the digest's reads.
	digestPatience = 10 * time.Second
	// An agent that is about to start waits only for facts that are missing, or older by this much than usual.
	takingFactAge = 5 * time.Minute
)

// Page returns a writer of Markdown for this repository's readers.
func (e *Engine) Page() handoff.Page {
	return handoff.Page{Server: e.Site.Server, Home: e.snapshot.Home}
}

// digest shows the state that a plan is about to store. Only a tick, or a commit that frees an item, may read
// more for it. Any other shows what it happens to know.
func (e *Engine) digest(ctx context.Context, in wake.Input, result Result, previous string) string {
	reads := wake.ReportOf[*deal.TickReport](result.Plan) != nil
	if !reads && in.ConfigError == nil && freesAnItem(in.State, result.Plan) {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, digestPatience)
		defer cancel()
		reads = true
	}
	in.State, in.Now, in.ConfigError = result.State, e.Now(), nil
	if len(result.Turns) > 0 {
		in.Began = in.Began.Add(-takingFactAge)
	}
	var plan wake.Plan
	if reads {
		plan, _ = e.decide(ctx, in, []wake.Command{wake.Overview{Stored: true}}) // a failure leaves no overview
	}
	shown := wake.ReportOf[*explain.OverviewReport](plan)
	if shown == nil {
		shown = wake.ReportOf[*explain.OverviewReport](wake.Decide(in, wake.CachedOverview{}))
	}
	return e.Page().Digest(handoff.Digest{
		Status: shown.Status, Verdicts: shown.Verdicts, Queue: shown.Queue, Events: result.Recent, Previous: previous,
	})
}

// advisesInVain reports whether a digest advises a landing that nothing could make now. A person's objection changes
// no state, and so would not rewrite it. This goes by what the tick has read, and reads nothing more.
func advisesInVain(in wake.Input, digest string) bool {
	if !handoff.AdvisesLanding(digest) {
		return false
	}
	plan := wake.Decide(in, wake.Train{})
	train := wake.ReportOf[*explain.TrainReport](plan)
	return plan.Needs.Empty() && plan.Refusal == nil && train != nil && train.Command() == ""
}

// freesAnItem reports whether a plan puts an item back into the queue, or records that GitHub shows it so. An older
// queue would then name another item as the next.
func freesAnItem(before model.State, plan wake.Plan) bool {
	for lock, work := range before.Work {
		after, tracked := plan.State.Work[lock]
		undoing := work.Mirror != nil && work.Mirror.Undo && after.Mirror == nil
		held := work.Claim != nil || work.Parked != nil || undoing
		if tracked && held && lock.Duty == model.DutyWork && after.Claim == nil && after.Parked == nil &&
			after.Pull.IsZero() && !slices.ContainsFunc(plan.Events, model.Event.Delivered) {
			return true
		}
	}
	return false
}
