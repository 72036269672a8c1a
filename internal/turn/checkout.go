package turn

import (
	"cmp"
	"context"
	"errors"

	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/workspace"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

// Checkout is the work in the current folder, which is a person's own clone. An
// open session hands its commits in from there, and they take the same path as a workspace's.
type Checkout struct {
	Engine *engine.Engine
	Agent  model.Name
	Item   model.Ref // zero where a person only wants the verdict
	Find   func(context.Context, model.Repo) (dir string, err error)
}

// Verify guards the checkout's commits.
func (c Checkout) Verify(ctx context.Context) (check Check, err error) {
	err = c.with(ctx, false, func(_ *changes, work guarded) error {
		check = work.check()
		return nil
	})
	return check, err
}

// Submit pushes what the guard passes, and returns the command that asks for its pull request.
func (c Checkout) Submit(ctx context.Context, words model.Submission) (check Check, publish wake.Publish, err error) {
	publish = wake.Publish{Agent: c.Agent, Item: c.Item}
	err = c.with(ctx, true, func(changes *changes, work guarded) (err error) {
		switch check = work.check(); {
		case !check.OK:
		case !work.Ahead && work.LeavesOutEdits():
			return fault.Misused.Errorf(
				"the checkout has edits but no new commit; commit them, or stash them to submit only an answer",
			)
		case !work.Ahead && words.Body == "":
			return errNothingToSubmit
		case !work.Ahead:
			publish.Submission = &words
		case work.Verdict.Clean():
			publish.Submission, err = changes.push(ctx, work, words)
		default:
			saved, err := changes.save(ctx, work)
			publish.Protected = changes.protected(ctx, work, words, saved.Saved)
			return err
		}
		return err
	})
	return check, publish, err
}

func (c Checkout) with(ctx context.Context, mustHold bool, step func(*changes, guarded) error) error {
	result, err := c.Engine.Preview(ctx, wake.Destination{Agent: c.Agent, Item: c.Item})
	if err = errors.Join(append(result.Problems, err)...); err != nil {
		return err
	}
	target := result.Turns[0]
	if mustHold && target.Branch == "" {
		return fault.Misused.Errorf(
			"%s holds no claim under which commits for %s could be pushed; run: gh wake claim %[2]s --as %[1]s",
			c.Agent, c.Item,
		)
	}
	repo := cmp.Or(c.Item.Repo, c.Engine.Site.Repo)
	dir, err := c.Find(ctx, repo)
	if err != nil {
		return err
	}
	spec := workspace.Spec{Branch: cmp.Or(target.Branch, "wake/verify"), Base: target.Base, Checkout: dir}
	space, work, err := New(c.Engine).store(repo, c.Engine.Reader(result)).FromCheckout(ctx, dir, spec)
	if err != nil {
		return err
	}
	defer func() { _ = space.Close() }() // the process's end frees it too
	changes := newChanges(space, c.Engine, result.Config, target.Allowed, nil)
	found, err := changes.guard(ctx, work)
	if err != nil {
		return err
	}
	return step(changes, found)
}
