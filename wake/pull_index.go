package wake

import (
	"slices"
	"time"
)

// pullIndex finds a repository's open pull requests without a search, which
// would be repeated for every item and agent.
type pullIndex struct {
	pulls   []Pull
	byRef   map[Ref]int
	byHead  map[string][]int
	byIssue map[Ref][]int
	pushes  map[branchTip]time.Time
}

type branchTip struct{ branch, commit string }

func (d *decision) pullIndex(repo Repo) *pullIndex {
	pulls, _ := d.pulls(repo) // each time, so that a failed read is reported to whoever asks
	if index, ok := d.indexes[repo]; ok {
		return index
	}
	index := &pullIndex{pulls: pulls, byRef: map[Ref]int{}, byHead: map[string][]int{}, byIssue: map[Ref][]int{}}
	for i, pull := range pulls {
		index.byRef[pull.Ref], index.byHead[pull.Head] = i, append(index.byHead[pull.Head], i)
		for _, issue := range pull.Closes {
			index.byIssue[issue] = append(index.byIssue[issue], i)
		}
	}
	d.indexes[repo] = index
	return index
}

// openPull finds a pull request among the open ones.
func (d *decision) openPull(ref Ref) (Pull, bool) {
	index := d.pullIndex(ref.Repo)
	if i, ok := index.byRef[ref]; ok {
		return index.pulls[i], true
	}
	return Pull{}, false
}

// pullsNear returns the open pull requests that close an item or may be linked to its record.
func (d *decision) pullsNear(work Work) (pulls []Pull) {
	if work.Item.IsZero() {
		return nil
	}
	index := d.pullIndex(work.Item.Repo)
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
func (d *decision) headPush(pull Pull) (time.Time, bool) {
	activity, _ := d.activity(pull.Ref.Repo)
	index := d.pullIndex(pull.Ref.Repo)
	if index.pushes == nil {
		index.pushes = map[branchTip]time.Time{}
		for _, push := range activity.Pushes {
			index.pushes[branchTip{push.Branch, push.Commit}] = push.At
		}
	}
	at, seen := index.pushes[branchTip{pull.Head, pull.Commit}]
	return at, seen && !pull.FromFork
}
