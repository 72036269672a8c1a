package verify

import (
	"context"
	"fmt"
	"slices"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/workspace/history"
	"example.com/gh-wake/wake/evidence"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/train"
	"example.com/gh-wake/wake/world"
)

// track is the [train.Track] of one job.
type track struct {
	*attempt
	noRuns, lacksRun bool
	touched          map[model.Ref][]string
	coupled          map[[2]string]coupling
}

type coupling struct {
	commit    string
	conflicts []string
}

func (t *track) ownOf(car model.Car) history.Own {
	return history.Own{Head: car.Head, Base: t.result.Base, Foreign: car.Borrowed}
}

func (t *track) Couple(onto string, car model.Car) (commit string, conflicts []string) {
	found := world.Remember(&t.coupled, [2]string{onto, car.Head}, func() (c coupling) {
		message := "Merge " + car.Pull.String()
		if c.commit, c.conflicts = t.Put(onto, t.ownOf(car), message); c.commit == car.Head {
			c.commit = t.Commit(car.Head+"^{tree}", message, onto, car.Head) // so that its first parents are all ours
		}
		return c
	})
	return found.commit, found.conflicts
}

// reuse takes the merges of an earlier train, so that a long one costs only its new pull requests.
func (t *track) reuse(last string) {
	t.coupled, t.trees = map[[2]string]coupling{}, map[string]string{}
	if t.Resolve(last) == "" {
		return
	}
	for _, commit := range t.Commits(git.Since(last, t.result.Base), "--first-parent", "--merges") {
		t.coupled[[2]string(commit.Parents[:2])], t.trees[commit.ID] = coupling{commit: commit.ID}, commit.Tree
	}
}

func (t *track) Touches(car model.Car) []string {
	return world.Remember(&t.touched, car.Pull, func() []string {
		return list.Map(t.Changes(t.Start(t.ownOf(car)), car.Head), func(c git.Change) string { return c.Path })
	})
}

func (t *track) Known(commit string) bool {
	key := t.blank(commit)
	_, failed := t.failed[runKey{key.Tree, key.Commands}]
	_, here := t.Passes.Find(key)
	return !failed && (here || slices.ContainsFunc(t.order.Passes, key.Same))
}

func (t *track) Run(commit string, fresh bool) *model.Failure {
	key := t.blank(commit)
	switch failure, failed := t.failed[runKey{key.Tree, key.Commands}]; {
	case len(t.order.Verify) == 0:
		return nil
	case t.noRuns && !t.Known(commit):
		t.lacksRun = true
		return nil
	case fresh:
		delete(t.failed, runKey{key.Tree, key.Commands})
		return t.tried(commit, 1).Failure
	case failed:
		return failure.Failure
	}
	return t.known(commit, 1).Failure
}

// Build does the job of a train, of a plan or of proving the base, on the newest base.
func (p *Prover) Build(ctx context.Context, job model.Job) (model.JobResult, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	defer p.Runner.Wait()
	base, err := p.Source.NewestBase(ctx)
	if err != nil {
		return model.JobResult{}, err
	}
	t := &track{attempt: p.begin(ctx, job.Order, base), noRuns: job.NoRuns}
	t.reuse(job.Last)
	there := t.Sizes(list.Map(job.Cars, func(car model.Car) string { return car.Head }))
	for _, car := range job.Cars {
		if _, has := there[car.Head]; !has && t.Err() == nil {
			return model.JobResult{}, fmt.Errorf("%s has changed meanwhile", car.Pull)
		}
	}
	built := &model.Built{BaseTree: t.blank(base).Tree}
	if job.Kind == model.JobBase {
		t.judgeBase(built, job.Landed)
	} else {
		t.build(built, job)
	}
	built.NeedsRun, built.Passes = t.lacksRun, t.result.Passes
	return model.JobResult{Base: base, Built: built}, t.Err()
}

func (t *track) build(built *model.Built, job model.Job) {
	found := train.Build(t, t.result.Base, job.Cars, job.Mending)
	built.Head, built.Collisions = found.Commits[len(found.Commits)-1], found.Collisions
	for i, car := range found.Cars {
		stop := model.Stop{Pull: car.Pull, Change: car.Change, Tree: t.blank(found.Commits[i+1]).Tree}
		stop.Whole = len(t.order.Verify) == 0 && t.blank(car.Head).Tree == stop.Tree
		built.Stops = append(built.Stops, stop)
	}
	if found.Unblamed != nil {
		built.Unsure = "the pull requests fail together, and fresh runs show none of them to be the cause: " +
			found.Unblamed.String()
		t.judgeBase(built, nil)
	}
}

// judgeBase runs the base alone. If that fails, it looks for the cause among some merges.
func (t *track) judgeBase(built *model.Built, landed []model.Landed) {
	base := t.result.Base
	if t.Run(base, false) == nil {
		return
	}
	var commits []string
	for _, merge := range landed {
		if t.Contains(base, merge.Commit) {
			commits = append(commits, t.Resolve(merge.Commit+"^"), merge.Commit)
			if t.Contains(merge.Commit, merge.Before) {
				commits[len(commits)-2] = merge.Before // a rebase has put several commits there
			}
		}
	}
	commits = slices.Compact(append(commits, base))
	at, failure := train.Blame(t, commits)
	run := t.blank(base)
	switch run.Failure = failure; {
	case failure == nil:
	case at == 0 && !t.passesEarlier():
		built.Unsure = evidence.WhySetup(model.Proof{Run: run})
	default:
		if built.BaseRun = &run; built.Unsure != "" {
			built.Unsure = "the base fails by itself: " + failure.String()
		}
		culprit, found := list.Find(landed, func(l model.Landed) bool { return l.Commit == commits[at] })
		if found && at > 0 {
			built.Culprit = &culprit
		}
	}
}
