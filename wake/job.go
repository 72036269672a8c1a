package wake

import (
	"example.com/gh-wake/wake/jobs"
	"example.com/gh-wake/wake/landing"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/publish"
	"example.com/gh-wake/wake/world"
)

// TakeJob carries a landing on, and gives a machine work that needs no model. It reports the [landing.Step], and a
// [*model.Job], which is nil if none waits. Answer that with [JobDone].
type TakeJob jobs.Taker

func (c TakeJob) apply(d *decision) error {
	if world.WhyInherited(d.World) != "" {
		return nil
	}
	if world.WhyDisabled(d.World) != "" && !c.Present {
		c.Kinds = jobs.ForLanding
	}
	step := carryOn(d)
	d.report(step)
	d.report(jobs.Take(d.Ledger, step, jobs.Taker(c)))
	return nil
}

// carryOn hears the newest comments first, as one of them may stop the landing.
func carryOn(d *decision) landing.Step {
	if !d.State.Landing.Active(d.Config.Land) || d.in.ConfigError != nil {
		return landing.Step{}
	}
	sweep(d)
	publish.ShowEvidence(d.Ledger)
	// A merge may wait for a write whose sender has died, and there may be no tick to send that again.
	publish.ReviewOutbox(d.Ledger, func(w model.Write) bool { return d.State.Landing.Plan.Has(w.Item) })
	return landing.CarryOn(d.Ledger)
}

// JobDone records how a [model.Job] has ended. Without a result or a failure, it was cut short.
type JobDone struct {
	Job     model.Job
	Result  *model.JobResult
	Failure string
	// Pushed means that its rebase, which an earlier JobDone has recorded, is on GitHub now.
	Pushed bool
}

func (c JobDone) apply(d *decision) error {
	if c.Job.Kind == model.JobTrain && c.Result != nil {
		// A word to land all that is there by now was not about this train.
		d.ActivitySince(d.Home, d.Began)
		sweep(d)
	} else if c.Pushed || c.Failure != "" {
		d.PullsSince(d.Home, d.Began)
	}
	if c.Result != nil {
		jobs.Record(d.Ledger, c.Job, *c.Result)
	} else {
		jobs.End(d.Ledger, c.Job, c.Failure, c.Failure == "" && !c.Pushed)
	}
	if c.Result == nil || c.Result.Rebased == "" {
		ledger.AnnouncePulls(d.Ledger)
		publish.ShowEvidence(d.Ledger)
	}
	return nil
}

// Merged records GitHub's answer to a [model.Merging], and asks for the next.
type Merged struct {
	Merging model.Merging
	Err     error
}

func (c Merged) apply(d *decision) error {
	landing.RecordMerge(d.Ledger, c.Merging, c.Err)
	carryOn(d)
	return nil
}
