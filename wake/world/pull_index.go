package world

import (
	"slices"

	"example.com/gh-wake/wake/model"
)

// pullIndex finds a repository's open pull requests without a search, which
// would be repeated for every item and agent.
type pullIndex struct {
	pulls   []model.Pull
	byRef   map[model.Ref]int
	byHead  map[string][]int
	byIssue map[model.Ref][]int
	pushes  map[string][]model.Push // by branch
}

func indexPulls(w *World, repo model.Repo) *pullIndex {
	pulls, _ := w.Pulls(repo) // each time, so that a failed read is reported to whoever asks
	return Remember(&w.indexes, repo, func() *pullIndex { return newPullIndex(pulls) })
}

func newPullIndex(pulls []model.Pull) *pullIndex {
	index := &pullIndex{
		pulls: pulls, byRef: map[model.Ref]int{}, byHead: map[string][]int{}, byIssue: map[model.Ref][]int{},
	}
	for i, pull := range pulls {
		index.byRef[pull.Ref], index.byHead[pull.Head] = i, append(index.byHead[pull.Head], i)
		for _, issue := range pull.Closes {
			index.byIssue[issue] = append(index.byIssue[issue], i)
		}
	}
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
