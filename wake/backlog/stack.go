package backlog

import (
	"slices"

	"example.com/gh-wake/wake/evidence"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/stack"
	"example.com/gh-wake/wake/world"
)

// Supports returns the pull requests on which work on an issue would stand: those of its open blockers, and of what
// its chain has before it. If it cannot start yet, the obstacle says why.
func Supports(w *world.World, item model.Item) (supports []model.Support, _ world.Obstacle) {
	blockers := item.Blockers
	if !item.BlockedParent.IsZero() {
		parent, ok := w.Item(item.BlockedParent)
		if !ok || parent.State == model.Missing || parent.HiddenBlockers ||
			slices.ContainsFunc(parent.Blockers, func(b model.Ref) bool { return !Carries(w, b, item.Ref.Repo) }) {
			return nil, world.Because(world.ExcludedBlocked, "waits for a blocker of its parent %s",
				world.NameKin(w, item, item.BlockedParent))
		}
		blockers = slices.Concat(blockers, parent.Blockers)
	}
	var pulls []model.Ref
	for _, blocker := range slices.Concat(blockers, tasksBefore(w, item.Ref)) {
		if !Carries(w, blocker, item.Ref.Repo) {
			return nil, world.Because(world.ExcludedBlocked, "is blocked by %s", world.NameKin(w, item, blocker))
		} else if pull := w.Record(blocker).Pull; !slices.Contains(pulls, pull) {
			pulls = append(pulls, pull)
		}
	}
	if len(pulls) == 0 {
		return nil, world.Obstacle{}
	} else if stack.Height(w, pulls...) >= w.Config.Limits.Stack {
		return nil, world.Because(world.ExcludedBlocked, "waits for a landing of %s, as no more than %d pull requests "+
			"may stand on one another (limits.stack)", model.NameAll(pulls), w.Config.Limits.Stack)
	}
	tops := stack.Tops(w, pulls)
	for _, ref := range tops {
		pull, _ := w.OpenPull(ref)
		// Only the train shows that several of them go together.
		if _, seated := evidence.Seated(w, pull); !seated && len(tops) > 1 && len(w.Config.Verify) > 0 {
			return nil, world.Because(world.ExcludedBlocked, "waits for %s to board the train", ref)
		}
	}
	for _, ref := range pulls {
		supports = append(supports, model.Support{Pull: ref, Issue: w.Record(ref).Issue})
	}
	return supports, world.Obstacle{}
}

// Carries reports whether an open issue has a pull request on which work in a repository can stand.
func Carries(w *world.World, issue model.Ref, repo model.Repo) bool {
	record := w.Record(issue)
	if record.Pull.IsZero() || record.Pull.Repo != w.Home || repo != w.Home || w.Config.Limits.Stack < 2 {
		return false
	}
	item, _ := w.Item(issue)
	return Labelled(w, item).Kind == "" && !slices.ContainsFunc(stack.Below(w, record.Pull), func(ref model.Ref) bool {
		pull, open := w.OpenPull(ref)
		own := w.Record(ref)
		return !open || pull.Draft || pull.FromFork || pull.Base != evidence.BaseOf(w) || own.Claim != nil ||
			own.Parked != nil || w.Record(own.Issue).Parked != nil || evidence.Of(w, pull).State != model.PullProven ||
			stack.Moved(w, pull)
	})
}

// tasksBefore returns the issues that a chain's task comes after, and that are not done.
func tasksBefore(w *world.World, issue model.Ref) (before []model.Ref) {
	p, is := world.TaskOf(w, issue)
	if !is {
		return nil
	}
	places := p.Chain.ByKey()
	for _, gate := range []model.Gate{p.Wave.Gate, p.Task.Gate} {
		for _, key := range gate.After {
			for _, task := range TasksAt(places[key]) {
				if !task.Stage.Done() && (!gate.AllowPartial || Carries(w, task.Item, issue.Repo)) {
					before = append(before, task.Item)
				}
			}
		}
	}
	return before
}

// TasksAt returns a chain's task, or all those of a wave.
func TasksAt(p model.Place) []model.Task {
	switch {
	case p.Task != nil:
		return []model.Task{*p.Task}
	case p.Wave != nil:
		return p.Wave.Tasks
	}
	return nil
}
