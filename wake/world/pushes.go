package world

import (
	"slices"
	"time"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
)

// LastPush returns the newest push to a branch. Where the feed is too crowded to reach back to the time from which
// that matters, it reads the branch's own.
func LastPush(w *World, repo model.Repo, branch string, from time.Time) (model.Push, bool) {
	return findPush(w, repo, branch, from, func(model.Push) bool { return true })
}

// PushOf returns the push that brought a pull request's change. gh-wake's own rebase does not count.
func PushOf(w *World, pull model.Pull) (model.Push, bool) { return pushOf(w, pull, time.Time{}) }

func pushOf(w *World, pull model.Pull, from time.Time) (model.Push, bool) {
	if pull.FromFork {
		return model.Push{}, false
	}
	change := ChangeOf(w, pull)
	return findPush(w, pull.Ref.Repo, pull.Head, from, func(push model.Push) bool { return push.Commit == change })
}

// headPush returns when a pull request's head was pushed. That is worth a request only if somebody may have written
// between the commit and its push.
func headPush(w *World, pull model.Pull) (time.Time, bool) {
	from := w.Now
	if activity, _ := w.Activity(pull.Ref.Repo); !activity.PushesFrom.IsZero() &&
		slices.ContainsFunc(w.Thread(pull.Ref), func(remark model.Remark) bool {
			return remark.Kind != model.Opening && !remark.At.Before(pull.CommittedAt) &&
				!sameChange(w, pull, remark.Commit) && !sameChange(w, pull, remark.Head)
		}) {
		from = pull.CommittedAt
	}
	push, seen := pushOf(w, pull, from)
	return push.At, seen
}

func findPush(
	w *World, repo model.Repo, branch string, from time.Time, wanted func(model.Push) bool,
) (model.Push, bool) {
	activity, _ := w.Activity(repo)
	index := indexPulls(w, repo)
	if index.pushes == nil {
		index.pushes = groupBy(activity.Pushes, func(push model.Push) string { return push.Branch })
	}
	if push, found := list.Newest(index.pushes[branch], wanted); found || !from.Before(activity.PushesFrom) {
		return push, found
	}
	// What was pushed before the feed begins cannot change, so any later read will do.
	earlier, _ := Ask(w, model.PushesTo{Repo: repo, Branch: branch}, times.Earliest(activity.PushesFrom, w.Began))
	return list.Newest(earlier, wanted)
}
