package world

import (
	"slices"
	"time"

	"example.com/gh-wake/wake/model"
)

// pullIndex finds a repository's open pull requests without a search, which
// would be repeated for every item and agent.
type pullIndex struct {
	pulls   []model.Pull
	byRef   map[model.Ref]int
	byHead  map[string][]int
	byIssue map[model.Ref][]int
	pushes  map[branchTip]time.Time
}

type branchTip struct{ branch, commit string }

func indexPulls(w *World, repo model.Repo) *pullIndex {
	pulls, _ := w.Pulls(repo) // each time, so that a failed read is reported to whoever asks
	if index, ok := w.indexes[repo]; ok {
		return index
	}
	index := &pullIndex{
		pulls: pulls, byRef: map[model.Ref]int{}, byHead: map[string][]int{}, byIssue: map[model.Ref][]int{},
	}
	for i, pull := range pulls {
		index.byRef[pull.Ref], index.byHead[pull.Head] = i, append(index.byHead[pull.Head], i)
		for _, issue := range pull.Closes {
			index.byIssue[issue] = append(index.byIssue[issue], i)
		}
	}
	w.indexes[repo] = index
	return index
}

// OpenPull finds a pull request among the open ones.
func (w *World) OpenPull(ref model.Ref) (model.Pull, bool) {
	if ref.IsZero() {
		return model.Pull{}, false // reading no repository would count as a failed read
	}
	index := indexPulls(w, ref.Repo)
	if i, ok := index.byRef[ref]; ok {
		return index.pulls[i], true
	}
	return model.Pull{}, false
}

// PullsNear returns the open pull requests that close an item or may be linked to its record.
func PullsNear(w *World, work model.Work) (pulls []model.Pull) {
	if work.Item.IsZero() {
		return nil
	}
	index := indexPulls(w, work.Item.Repo)
	near := slices.Concat(index.byIssue[work.Item], index.byHead[work.Branch])
	if i, ok := index.byRef[work.Pull]; ok {
		near = append(near, i)
	}
	slices.Sort(near)
	for _, i := range slices.Compact(near) {
		pulls = append(pulls, index.pulls[i])
	}
	return pulls
}

// headPush returns when a pull request's head was pushed, if the feed shows it.
func headPush(w *World, pull model.Pull) (time.Time, bool) {
	activity, _ := w.Activity(pull.Ref.Repo)
	index := indexPulls(w, pull.Ref.Repo)
	if index.pushes == nil {
		index.pushes = map[branchTip]time.Time{}
		for _, push := range activity.Pushes {
			index.pushes[branchTip{push.Branch, push.Commit}] = push.At
		}
	}
	at, seen := index.pushes[branchTip{pull.Head, ChangeOf(w, pull)}]
	return at, seen && !pull.FromFork
}
