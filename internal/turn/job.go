package turn

import (
	"cmp"
	"context"
	"errors"
	"time"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/pause"
	"example.com/gh-wake/internal/workspace"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/jobs"
	"example.com/gh-wake/wake/landing"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// GitHub may take a moment to show a push, or to say whether a pull request can merge.
const (
	lagPause  = 500 * time.Millisecond
	lagPauses = 5
)

// Work does a job that needs no model, and returns its receipt. The subscription's grants are those of the commands.
func (r *Runner) Work(ctx context.Context, job model.Job, sub config.Subscription, link Link) wake.JobDone {
	done, err := r.work(ctx, job, sub, link)
	switch {
	case err == nil:
		done.Job = job
		return done
	case ctx.Err() != nil: // it was stopped, which is no failure
		return wake.JobDone{Job: job}
	}
	return wake.JobDone{Job: job, Failure: err.Error()}
}

func (r *Runner) work(ctx context.Context, job model.Job, sub config.Subscription, link Link) (wake.JobDone, error) {
	site := link.Reader.Home
	space, err := r.Store(site.Repo, link.Reader).Open(ctx, workspace.Spec{
		Name: "job-" + string(job.Kind), Base: job.Base, Footing: job.Order.Footing, Checkout: sub.Checkout,
		Confined: true,
		Identity: workspace.Identity{Name: string(site.Viewer), Email: site.ViewerEmail(r.engine.Site.Host)},
	})
	if err != nil {
		return wake.JobDone{}, err
	}
	defer func() { _ = space.Close() }() // the process's end frees it too
	changes := r.newChanges(space, sub, link.Reader.Config, nil)
	// Where nothing can be confined, the job was only taken if all of it is by this machine's unconfined agents.
	prover := r.newProver(space, site.Repo, proofFor{sub: sub, own: !r.CanConfine(ctx), redact: changes.redact})
	if job.Pull.IsZero() {
		result, err := prover.Build(ctx, job)
		if err == nil && job.Kind == model.JobTrain && len(result.Built.Stops) > 0 {
			err = space.PushTrain(ctx, result.Built.Head)
		}
		return wake.JobDone{Result: &result}, err
	}
	if space.HeadOf(ctx, job.Branch) != job.Head {
		return wake.JobDone{}, errors.Join(errors.New("its branch is not where GitHub shows it"),
			pause.For(ctx, lagPause))
	}
	result, err := placePull(ctx, space, prover, job)
	if err != nil || result.Rebased == "" {
		return wake.JobDone{Result: &result}, err
	}
	// The state learns of the new head first, or a crash would make it look like somebody else's change.
	recorded, err := link.Engine.Do(ctx, wake.JobDone{Job: job, Result: &result})
	e := recorded.State.Work[model.Lock{Item: job.Pull}].Evidence
	if err != nil || e == nil || e.Head != result.Rebased {
		return wake.JobDone{}, cmp.Or(err, errors.New("it has changed meanwhile"))
	}
	return wake.JobDone{Pushed: true}, space.PushRebased(ctx, job.Branch, job.Head, result.Rebased)
}

// placePull rebases a pull request if it needs that, and proves it unless it is about to land. A rebase that fails is
// not pushed, as that would only cost a run of CI.
func placePull(
	ctx context.Context, space *workspace.Workspace, prover prover, job model.Job,
) (result model.JobResult, _ error) {
	head := job.Head
	if job.Restore != "" && space.Has(ctx, job.Restore) {
		head = job.Restore
	}
	rebased, err := space.Rebase(ctx, head, job.Linear)
	if head = cmp.Or(rebased.Head, head); err != nil {
		return result, err
	}
	result.Base, result.From = rebased.Base, rebased.From
	switch {
	case len(rebased.Conflicts) > 0:
		proof := model.Proof{Outcome: model.ProofConflict, Base: rebased.Base, Run: model.Run{
			Commands: job.Order.Sum(), Failure: job.Order.Footing.Conflict(rebased.Conflicts),
		}}
		if rebased.Below {
			proof.Outcome, proof.Run.Failure.How = model.ProofBlocked,
				"that conflicts in "+model.DescribePaths(rebased.Conflicts)
		}
		result.Proof = &model.ProofResult{Proof: proof}
		return result, nil
	case job.Kind == model.JobProof && len(job.Order.Verify) > 0:
		proof, err := prover.Prove(ctx, job.Order, head)
		if result.Proof = &proof; err != nil || proof.Outcome.AgentCanMend() || proof.Outcome == model.ProofBlocked {
			return result, err
		}
	}
	if head != job.Head {
		result.Rebased = head
	}
	return result, nil
}

// Drain does the jobs of some kinds in this process, and carries a landing on, until only GitHub or a person could move
// that further. It returns the last step.
func Drain(ctx context.Context, e *engine.Engine, by jobs.Taker, say func(string)) (landing.Step, error) {
	r := New(e)
	sub := r.grantsFor("")
	machine, err := e.Dirs.MachineID()
	if err != nil {
		return landing.Step{}, err
	}
	by.Machine = machine
	if !by.NoRuns && !r.CanConfine(ctx) {
		joined, _ := e.Dirs.Machine() // without it, no agent is this machine's
		by.NoRuns, by.Only = !by.Present, UnconfinedOf(joined.For(e.Site.Host, e.Site.Repo))
	}
	var receipts []wake.Command
	for pauses, merges := 0, 0; ; {
		result, err := e.Do(ctx, append(receipts, wake.TakeJob(by))...)
		step, job := wake.ReportOf[landing.Step](result.Plan), wake.ReportOf[*model.Job](result.Plan)
		if landed := len(result.State.Landing.Landed); landed != merges {
			pauses, merges = 0, landed // a bridge may be carrying the landing on too
		}
		receipts = nil
		switch {
		case err != nil:
			return step, err
		case job != nil:
			say("Working on " + job.String())
			link := Link{Reader: e.Reader(result), Engine: e.Fork()}
			receipts, pauses = []wake.Command{r.Work(ctx, *job, sub, link)}, 0
		case step.Merge != nil || len(result.Events) > 0:
			pauses = 0
		case step.Soon && pauses < lagPauses:
			if pauses++; pause.For(ctx, time.Duration(pauses-1)*lagPause) != nil {
				return step, ctx.Err()
			}
		default:
			return step, result.Failure(e.Flush(ctx))
		}
	}
}

// CarryOn is what a tick does for a landing besides merging. It does nothing while none is under way.
func CarryOn(ctx context.Context, e *engine.Engine, ticked engine.Result, mayRun bool) error {
	if state := ticked.State.Landing; !state.Active(ticked.Config.Land) && !state.Unproven {
		return nil
	}
	by := jobs.Taker{Kinds: jobs.ForLanding, NoRuns: !mayRun}
	if !mayRun {
		by.Kinds = []model.JobKind{model.JobPlan, model.JobPrepare}
	}
	_, err := Drain(ctx, e, by, func(string) {})
	return err
}

// UnconfinedOf names the agents whose work a machine that cannot confine may run. It is never nil, which would be all.
func UnconfinedOf(agents []config.Subscription) []model.Name {
	own := list.Without(agents, config.Subscription.Confined)
	return append([]model.Name{}, list.Map(own, func(s config.Subscription) model.Name { return s.Agent })...)
}
