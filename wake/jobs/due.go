// Package jobs deals the work that needs a machine and no model: proofs, rebases, the train, and the proof of what
// is to land. Each job is safe to do twice, so its lease only saves time. Begin with [Take].
package jobs

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"example.com/gh-wake/wake/evidence"
	"example.com/gh-wake/wake/landing"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/stack"
	"example.com/gh-wake/wake/train"
	"example.com/gh-wake/wake/work"
	"example.com/gh-wake/wake/world"
)

const (
	// A job that keeps coming to nothing is tried so often, and then so seldom.
	maxTries = 3
	triesGap = time.Hour
	// Taking a job and sending its receipt may take this long, besides the commands.
	margin = 5 * time.Minute
	// While a landing moves, the train would only be out of date again, and the base is not where it will stay.
	landingPause = 10 * time.Minute
)

// due lists the jobs that wait, the most urgent first.
func due(w *world.World, step landing.Step, machine string) (jobs []model.Job) {
	add := func(job model.Job) {
		job.Base, job.Last = cmp.Or(job.Base, evidence.BaseOf(w)), w.State.Train.Head
		job.Order = evidence.OrderFor(w.Config, w.State, cmp.Or(job.Pull, model.Ref{Repo: w.Home}))
		if !job.Pull.IsZero() {
			job.Order.Footing = stack.StandingOf(w, job.Pull).Footing
		}
		jobs = append(jobs, job)
	}
	if step.Plan != nil {
		add(model.Job{Kind: model.JobPlan, Of: sumOf(w, step.Plan, step.Base), Cars: step.Plan})
	} else if step.Prepare != nil {
		job := forPull(w, *step.Prepare, model.JobPrepare, step.Base)
		job.Linear = step.Rules.Method == model.ByRebase
		add(job)
		jobs[0].Order.Footing.Fresh = step.Fresh
	}
	state := w.State.Landing
	moves := state.Plan != nil && w.Age(state.Plan.MovedAt) < landingPause
	if state.Unproven && !moves && len(w.Config.Verify) > 0 {
		add(model.Job{Kind: model.JobBase, Of: lastLanded(w), Landed: landing.Recent(w)})
	}
	if !evidence.StoppedAt(w.State).IsZero() || len(w.Config.Verify) == 0 && !stack.Any(w) {
		return jobs
	}
	settled := evidence.Settled(w)
	for _, pull := range train.InOrder(w) {
		if slices.ContainsFunc(settled, func(p model.Pull) bool { return p.Ref == pull.Ref }) &&
			needsProof(w, pull, machine) {
			add(forPull(w, pull, model.JobProof, ""))
		}
	}
	if job, wanted := forTrain(w); wanted && !moves {
		add(job)
	}
	return jobs
}

// lastLanded stands for what a proof of the base is to cover.
func lastLanded(w *world.World) string {
	last := list.Tail(w.State.Landing.Landed, 1)
	return model.ShortHash(list.Map(last, func(l model.Landed) string { return l.Commit }))
}

func forPull(w *world.World, pull model.Pull, kind model.JobKind, base string) model.Job {
	place := stack.StandingOf(w, pull.Ref)
	return model.Job{
		Kind: kind, Of: model.ShortHash(pull.Commit, place.Heads(), base), Base: pull.Base,
		Pull: pull.Ref, Agent: world.Owner(w, pull), Branch: pull.Head, Head: pull.Commit, Restore: place.Restore,
	}
}

// needsProof reports whether nobody has proven a pull request where it stands, or its proof has lost its meaning.
func needsProof(w *world.World, pull model.Pull, machine string) bool {
	issue, _ := world.IssueWork(w, pull)
	record, a := w.Record(pull.Ref), evidence.Of(w, pull)
	unready := func(tip model.Tip) bool {
		below, _ := w.OpenPull(tip.Pull)
		return stack.Moved(w, below) || w.Record(tip.Pull).Closing || w.Record(tip.Pull).Claim != nil ||
			work.FailedProof(w, below) != nil
	}
	switch proof := a.Evidence.Proof; {
	case pull.Draft && !issue.Drafted, record.Parked != nil && record.Parked.Awaits == model.WaitTakenOver,
		w.State.Landing.Plan.Has(pull.Ref), slices.ContainsFunc(stack.StandingOf(w, pull.Ref).On, unready):
		return false
	case a.Moved && a.State == model.PullProven: // it is a draft until it is rebased
		return true
	case a.Pending || proof == nil:
		return a.Pending
	case proof.Outcome == model.ProofRedBase || proof.Outcome == model.ProofBlocked:
		repair := evidence.OrderFor(w.Config, w.State, pull.Ref).Repair
		return baseHasMoved(w, pull, *proof) || !repair.Pull.IsZero() && repair != proof.Repair
	case proof.Outcome == model.ProofSetup:
		last := record.Lease
		again := last.Machine != machine && last.Tries > 0 || w.Age(a.Evidence.At) > triesGap
		return baseHasMoved(w, pull, *proof) || last.Tries < maxTries && again
	}
	return false
}

func baseHasMoved(w *world.World, pull model.Pull, proof model.Proof) bool {
	base, known := evidence.Health(w, pull.Ref.Repo, pull.Base)
	return known && base.Commit != proof.Base
}

// forTrain returns the job of building the train, and whether the last build had anything else to go by.
func forTrain(w *world.World) (model.Job, bool) {
	if len(w.Config.Verify) == 0 {
		return model.Job{}, false
	}
	last, red := w.State.Train, w.State.Proofs.Red
	cars, mending := train.Cars(w)
	// The feed is read anyway, so an idle train costs no request.
	push, _ := world.LastPush(w, w.Home, evidence.BaseOf(w), cmp.Or(last.At, w.Now))
	job := model.Job{Kind: model.JobTrain, Cars: cars, Mending: mending, SawBase: cmp.Or(push.Commit, last.SawBase)}
	moved := job.SawBase != last.SawBase && job.SawBase != last.Base
	if job.Of = sumOf(w, cars, waitedFor(mending)); !w.AllRead(w.Home) || len(cars) == 0 {
		return job, false
	}
	stillRed := red != nil && red.Run != nil && !cars[0].Repair && !moved
	return job, !stillRed && (job.Of != last.Tried || moved || last.Unsure != "" && w.Age(last.At) > triesGap)
}

// waitedFor lists the collisions behind which another may have to wait.
func waitedFor(collisions []model.Collision) []model.Ref {
	ahead := list.Only(collisions, model.Collision.HoldsUp)
	return slices.SortedFunc(slices.Values(list.Map(ahead, func(c model.Collision) model.Ref { return c.Pull })),
		model.CompareRefs)
}

func sumOf(w *world.World, cars []model.Car, further any) string {
	commands, _ := w.Config.Commands(w.Home, w.Home)
	return model.ShortHash(commands.Sum(), list.Map(cars, func(car model.Car) string {
		return fmt.Sprint(car.Pull.Number, car.Head)
	}), further)
}
