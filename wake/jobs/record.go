package jobs

import (
	"cmp"
	"slices"
	"time"

	"example.com/gh-wake/wake/landing"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/stack"
	"example.com/gh-wake/wake/world"
)

// End frees a job's lease. A failure counts towards its tries; a job that was only cut short does not.
func End(l *ledger.Ledger, job model.Job, failure string, cutShort bool) {
	if last := leaseOn(l.World, job); last.Of == job.Of {
		last.Until, last.Failure, last.At = time.Time{}, prose.Scrub(failure), l.Now
		if cutShort || failure == "" && job.Pull.IsZero() {
			last = model.Lease{}
		}
		putLease(l, job, last)
	}
}

// Record takes in what a job has found.
func Record(l *ledger.Ledger, job model.Job, result model.JobResult) {
	built := cmp.Or(result.Built, &model.Built{})
	for i := range built.Collisions {
		built.Collisions[i].Failure = built.Collisions[i].Failure.Public()
	}
	if built.Culprit != nil {
		run := *built.BaseRun
		run.Failure = run.Failure.Public()
		ledger.NoteRedBase(l, built.Culprit.Pull, model.RedBase{Commit: result.Base, Run: &run, Culprit: built.Culprit})
	}
	learned := model.ProofResult{Proof: model.Proof{Base: result.Base}, Passes: built.Passes, BaseRun: built.BaseRun}
	ledger.LearnFrom(l, subjectOf(job), job.Base, *cmp.Or(result.Proof, &learned))
	switch {
	case built.NeedsRun:
		End(l, job, needsRun, false)
		return
	case job.Kind == model.JobTrain:
		recordTrain(l, job, result.Base, *built)
	case job.Kind == model.JobPlan:
		landing.RecordPlan(l, job, result.Base, *built)
	case job.Kind == model.JobBase && built.Unsure != "":
		End(l, job, built.Unsure, false)
		return
	case job.Kind == model.JobBase:
		l.State.Landing.Unproven = l.State.Landing.Unproven && job.Of != lastLanded(l.World)
	default:
		recordPull(l, job, result)
	}
	if result.Rebased == "" { // or else the lease lasts until that is pushed
		End(l, job, "", false)
	}
}

// recordPull leaves the evidence on a newer head alone. If that is unknown, the head is proven again from its passes.
func recordPull(l *ledger.Ledger, job model.Job, result model.JobResult) {
	pull, open := l.OpenPull(job.Pull)
	if !open || pull.Commit != job.Head {
		return
	}
	record := l.Record(job.Pull)
	issue, _ := world.IssueWork(l.World, pull)
	record.Owner, record.Issue = cmp.Or(record.Owner, job.Agent), cmp.Or(record.Issue, issue.Item)
	e := world.EvidenceOn(l.World, pull)
	e.Placed, e.On, e.ReadyFor, e.Into = true, job.Order.Footing.On, "", job.Base
	switch next := cmp.Or(result.Rebased, job.Head); {
	case result.Rebased != "" && stack.StandingOf(l.World, job.Pull).Lost():
		e.Head, e.Former = next, nil // it has lost a part, so it is another change
	case next != e.Head:
		e.PushedAt = world.PushedAt(l.World, pull)
		e.Head, e.Former = next, list.With(e.Former, e.Head)
	}
	if result.Rebased != "" {
		e.From = result.From
		l.Log(model.Event{Type: model.EventRebased, Agent: record.Owner, Item: job.Pull, Detail: result.Rebased})
	}
	if result.Proof != nil {
		proof := result.Proof.Proof
		proof.Head, e.Proof = e.Head, &proof
		l.PutWork(record)
		ledger.PutEvidence(l, job.Pull, e)
		return
	}
	if job.Kind == model.JobPrepare {
		e.ReadyFor = result.Base
	}
	if len(job.Order.Verify) == 0 {
		e.Proof = nil // a conflict that is gone
	} else if e.Proof != nil {
		proof := *e.Proof
		proof.Repair, e.Proof = model.Repair{}, &proof // that has landed before it
	}
	e.At, record.Evidence = l.Now, &e
	l.PutWork(record)
}

func recordTrain(l *ledger.Ledger, job model.Job, base string, built model.Built) {
	last := l.State.Train
	next := last
	next.At, next.SawBase, next.Unsure = l.Now, job.SawBase, prose.Scrub(built.Unsure)
	next.Order = list.Only(last.Order, func(ref model.Ref) bool { _, open := l.OpenPull(ref); return open })
	for _, car := range job.Cars {
		if !slices.Contains(next.Order, car.Pull) {
			next.Order = append(next.Order, car.Pull)
		}
	}
	if built.Unsure == "" {
		fillSeats(l, &next, job, base, built)
	} else if last.Unsure == "" && built.BaseRun == nil {
		ledger.Announce(l, model.Notice{Kind: model.WaitTrain, Item: subjectOf(job), Why: next.Unsure})
	}
	// What this build has left out is no reason for another.
	stillThere := list.Without(job.Cars, func(car model.Car) bool {
		aboard := slices.ContainsFunc(built.Stops, func(s model.Stop) bool { return s.Pull == car.Pull })
		waits := slices.ContainsFunc(built.Collisions, func(c model.Collision) bool {
			return c.Pull == car.Pull && !c.Behind.IsZero()
		})
		return built.Unsure == "" && !aboard && !waits
	})
	next.Tried = sumOf(l.World, stillThere, waitedFor(next.Collisions))
	l.State.Train, l.Changed = next, true
	l.Forget()
}

// fillSeats fills the train with what has passed together.
func fillSeats(l *ledger.Ledger, next *model.Train, job model.Job, base string, built model.Built) {
	last := *next
	next.Base, next.Head, next.Seats = base, built.Head, nil
	next.Collisions = slices.Concat(job.Mending, built.Collisions)
	for _, stop := range built.Stops {
		seat, kept := list.Find(last.Seats, func(s model.Seat) bool {
			return s.Pull == stop.Pull && s.Change == stop.Change
		})
		if !kept {
			seat = model.Seat{Pull: stop.Pull, Change: stop.Change, Since: last.Number + 1, At: l.Now}
		}
		next.Seats = append(next.Seats, seat)
	}
	if !slices.Equal(next.Seats, last.Seats) {
		next.Number++
		l.Log(model.Event{
			Type: model.EventTrain, Outcome: next.ID(),
			Detail: prose.Plural(len(next.Seats), "pull request") + " aboard",
		})
	}
	for _, collision := range built.Collisions {
		if collision.Behind.IsZero() {
			l.Log(model.Event{
				Type: model.EventCollided, Agent: l.Record(collision.Pull).Owner, Item: collision.Pull,
				Detail: prose.Scrub(collision.String()),
			})
		}
	}
}
