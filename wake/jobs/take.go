package jobs

import (
	"slices"
	"time"

	"example.com/gh-wake/wake/landing"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/world"
)

const (
	// A hosted worker gets this long to come for the jobs that wait, and is called so often for one.
	workerWait  = 20 * time.Minute
	workerCalls = 2

	needsRun = "it must be run by a bridge or a hosted worker, or by gh wake land"
)

// ForLanding are the jobs without which a landing cannot go on, or has not ended.
var ForLanding = []model.JobKind{model.JobPlan, model.JobPrepare, model.JobBase}

// Taker is a machine that asks for a job.
type Taker struct {
	Machine string
	// Only lists the agents whose work a machine that cannot confine may run. Nil is everybody's.
	Only []model.Name
	// Kinds are the jobs that it wants. Nil is all.
	Kinds []model.JobKind
	// NoRuns means that it runs no command of the repository, as in the Action's tick.
	NoRuns bool
	// Present means that a person waits for it, and not for another machine that may have died.
	Present bool
}

// Take leases the first job that a machine can do.
func Take(l *ledger.Ledger, step landing.Step, by Taker) *model.Job {
	for _, job := range due(l.World, step, by.Machine) {
		if !by.may(l.World, job) {
			continue
		}
		span := margin
		if job.NoRuns = by.NoRuns || by.isForeign(l.World, job); job.Kind != model.JobPrepare && !job.NoRuns {
			span += 3 * l.Config.Limits.Verify
		}
		if lease(l, job, by.Machine, span); !job.Pull.IsZero() {
			ledger.Borrow(l, job.Pull)
		}
		return &job
	}
	return nil
}

// isForeign reports whether a job would run work that the machine may not.
func (by Taker) isForeign(w *world.World, job model.Job) bool {
	pulls := list.With(list.Map(job.Cars, func(car model.Car) model.Ref { return car.Pull }), job.Pull)
	return by.Only != nil && job.Kind != model.JobPrepare && len(job.Order.Verify) > 0 &&
		slices.ContainsFunc(pulls, func(ref model.Ref) bool {
			pull, open := w.OpenPull(ref)
			return open && !slices.Contains(by.Only, world.Owner(w, pull))
		})
}

func (by Taker) may(w *world.World, job model.Job) bool {
	last, foreign := leaseOn(w, job), by.isForeign(w, job)
	switch {
	// A plan needs no run if its tree has passed before.
	case foreign && job.Kind != model.JobPlan, by.Kinds != nil && !slices.Contains(by.Kinds, job.Kind):
		return false
	case w.Now.Before(last.Until) && last.Machine != "" && last.Machine != by.Machine && !by.Present:
		return false
	case last.Of == job.Of && last.Failure == needsRun:
		return !by.NoRuns && !foreign
	case last.Of == job.Of && last.Tries >= maxTries && last.Machine != "" && w.Age(last.At) < triesGap:
		return false
	case job.Kind != model.JobProof || by.Present:
		return true
	}
	// The machine of its own agent has the grants that its tests may need, and so comes first.
	pull, _ := w.OpenPull(job.Pull)
	routes := w.State.Agents[job.Agent].Routes
	return len(routes) == 0 || w.Age(world.PushedAt(w, pull)) >= w.Config.Windows.Idle ||
		slices.ContainsFunc(routes, func(r model.Route) bool { return r.Machine == by.Machine })
}

// leaseOn returns the last lease on a job's subject. That of the train also keeps a second build from starting.
func leaseOn(w *world.World, job model.Job) model.Lease {
	switch {
	case job.Kind == model.JobTrain:
		return w.State.Train.Lease
	case job.Pull.IsZero():
		return w.State.Landing.Lease
	}
	if last := w.Record(job.Pull).Lease; last.Of == job.Of {
		return last
	}
	return model.Lease{}
}

func putLease(l *ledger.Ledger, job model.Job, next model.Lease) {
	switch l.Changed = true; {
	case job.Kind == model.JobTrain:
		l.State.Train.Lease = next
	case job.Pull.IsZero():
		l.State.Landing.Lease = next
	default:
		record := l.Record(job.Pull)
		record.Lease = next
		l.PutWork(record)
	}
}

func lease(l *ledger.Ledger, job model.Job, machine string, span time.Duration) {
	next := model.Lease{Of: job.Of, Machine: machine, Until: l.Now.Add(span), Tries: 1, At: l.Now}
	if last := leaseOn(l.World, job); last.Of == job.Of {
		// Calling the worker was this same try, and a process that was killed has shown nothing.
		if next.Tries += last.Tries; machine != "" && (last.Machine == "" || l.Now.Before(last.Until)) {
			next.Tries--
		}
	}
	putLease(l, job, next)
}

// CallWorker starts a hosted agent's workflow for the jobs that wait, where no machine has joined that would do them.
func CallWorker(l *ledger.Ledger, step landing.Step) {
	agent, hosted := signals.Worker(l.World)
	if !hosted {
		return
	}
	for _, state := range l.State.Agents {
		if len(state.Routes) > 0 || state.Pulse != nil && state.Pulse.Dispatch != nil {
			return // a bridge or a run will come anyway
		}
	}
	waiting := list.Without(due(l.World, step, ""), func(job model.Job) bool {
		last := leaseOn(l.World, job)
		ticksOwn := job.Kind == model.JobPrepare || job.Kind == model.JobPlan && last.Failure != needsRun
		calledEnough := last.Tries > workerCalls || last.Tries == workerCalls && last.Machine == ""
		return ticksOwn || l.Now.Before(last.Until) || last.Of == job.Of && calledEnough
	})
	for _, job := range waiting {
		lease(l, job, "", workerWait)
	}
	if len(waiting) > 0 {
		l.Effects = append(l.Effects, model.Summons{
			Item: subjectOf(waiting[0]), Agent: agent.Name, Pulse: model.PulseID("p" + model.ShortHash(l.Nonce, "job")),
			Workflow: agent.Route.Workflow, Branch: l.Snapshot.Home.DefaultBranch,
		})
	}
}

// subjectOf returns a pull request that a job is about.
func subjectOf(job model.Job) model.Ref {
	switch {
	case len(job.Cars) > 0:
		return job.Cars[len(job.Cars)-1].Pull
	case len(job.Landed) > 0:
		return job.Landed[len(job.Landed)-1].Pull
	}
	return job.Pull
}
