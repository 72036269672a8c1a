package turn

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/workspace"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/evidence"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

// Checkout is the work in the current folder, which is a person's own clone. An
// open session hands its commits in from there, and they take the same path as a workspace's.
type Checkout struct {
	Engine *engine.Engine
	Agent  model.Name
	Item   model.Ref // zero where a person only wants the verdict
	Find   func(context.Context, ...model.Repo) (dir string, err error)
}

// Verify guards and proves the checkout's commits.
func (c Checkout) Verify(ctx context.Context) (check Check, err error) {
	err = c.with(ctx, false, func(work checkedOut) (err error) {
		check, _, err = work.prove(ctx)
		return err
	})
	return check, err
}

// Submit pushes what the guard passes, unless it fails its proof, and returns the command that asks for its pull
// request.
func (c Checkout) Submit(ctx context.Context, words model.Submission) (check Check, publish wake.Publish, err error) {
	publish = wake.Publish{Agent: c.Agent, Item: c.Item}
	err = c.with(ctx, true, func(work checkedOut) (err error) {
		switch check = work.check(); {
		case !check.OK:
			return nil
		case !work.Ahead && work.LeavesOutEdits():
			return fault.Misused.Errorf(
				"the checkout has edits but no new commit; commit them, or stash them to submit only an answer",
			)
		case !work.Ahead && words.Body == "":
			return errNothingToSubmit
		case !work.Ahead:
			publish.Submission = &words
			return nil
		}
		check, publish.Proof, err = work.prove(ctx)
		if err != nil || publish.Proof != nil && publish.Proof.Outcome.AgentCanMend() {
			return err
		}
		check.OK = true // what is not its fault is handed in, as unproven
		if !work.Verdict.Clean() {
			saved, err := work.changes.save(ctx, work.guarded)
			publish.Protected = work.changes.protected(ctx, work.guarded, words, saved.Saved)
			return err
		}
		if publish.Submission, err = work.changes.push(ctx, work.guarded, words); err == nil {
			work.changes.bind(ctx, publish.Proof, publish.Submission.Head)
		}
		return err
	})
	if errors.Is(err, errPlans) {
		publish.Submission = &words
		return Check{OK: true}, publish, nil
	}
	return check, publish, err
}

var errPlans = errors.New("a plan is handed in without a checkout")

// checkedOut is the guarded work of a checkout.
type checkedOut struct {
	guarded
	changes *changes
	prover  prover
	order   model.ProofOrder // it has no commands where nothing proves the repository
}

func (w checkedOut) prove(ctx context.Context) (Check, *model.ProofResult, error) {
	if len(w.order.Verify) == 0 || w.refused() {
		return w.check(), nil, nil
	}
	result, err := w.prover.Prove(ctx, w.order, w.Head)
	return w.check().with(&result, w.order.Commands, w.changes.rules.Allowed), &result, err
}

// with runs a step on the guarded work. To be submitted, that needs a claim.
func (c Checkout) with(ctx context.Context, submitting bool, step func(checkedOut) error) error {
	result, err := c.Engine.Preview(ctx, wake.Destination{Agent: c.Agent, Item: c.Item})
	if err = errors.Join(append(result.Problems, err)...); err != nil {
		return err
	}
	target := result.Turns[0]
	if submitting && target.Entry.Kind == model.KindPlan {
		return errPlans
	} else if submitting && target.Branch == "" {
		return fault.Misused.Errorf(
			"%s holds no claim under which commits for %s could be pushed; run: gh wake claim %[2]s --as %[1]s",
			c.Agent, c.Item,
		)
	}
	repo := cmp.Or(c.Item.Repo, c.Engine.Site.Repo)
	names := c.Engine.Names()
	if !slices.ContainsFunc(names, repo.Is) {
		names = []model.Repo{repo}
	}
	dir, err := c.Find(ctx, names...)
	if err != nil {
		return err
	}
	runner := New(c.Engine)
	spec := workspace.Spec{
		Branch: cmp.Or(target.Branch, "wake/verify"), Base: target.Base, Footing: target.Footing, Checkout: dir,
	}
	space, work, err := runner.Store(repo, c.Engine.Reader(result)).FromCheckout(ctx, dir, spec)
	if err != nil {
		return err
	}
	defer func() { _ = space.Close() }() // the process's end frees it too
	sub := runner.grantsFor(c.Agent)
	changes := runner.newChanges(space, sub, result.Config, target.Allowed)
	found, err := changes.guard(ctx, work)
	if err != nil {
		return err
	}
	return step(checkedOut{
		guarded: found, changes: changes,
		prover: runner.newProver(space, repo, proofFor{sub: sub, own: true, redact: changes.redact}),
		order:  evidence.OrderOf(result.Config, result.State, target, c.Item, result.Home.Repo),
	})
}
