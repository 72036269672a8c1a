package model

import "errors"

// MergeMethod is how GitHub merges a pull request.
type MergeMethod string

// The methods, as REST names them.
const (
	ByMerge  MergeMethod = "merge"
	BySquash MergeMethod = "squash"
	ByRebase MergeMethod = "rebase"
)

// MergeRules is what a branch's rules and its repository's settings say about merging into it.
type MergeRules struct {
	// Method is the repository's own. It is empty if none is allowed, or the token may not know.
	Method   MergeMethod
	UpToDate bool // a branch must have the base's newest commit
	Queue    bool // a merge goes through the merge queue
	// Forbidden names a rule under which nothing merges but by bypass.
	Forbidden string
}

// MergeStatus is GitHub's own verdict on whether a pull request can merge.
type MergeStatus string

// The verdicts. GitHub's others all let it merge.
const (
	MergeReady   MergeStatus = "ready"
	MergeBehind  MergeStatus = "behind"
	MergeBlocked MergeStatus = "blocked" // by a rule, which GitHub does not name
	MergeDirty   MergeStatus = "dirty"
	MergeUnknown MergeStatus = "unknown" // it is not computed yet
)

// MergeState is how one pull request stands, open or not.
type MergeState struct {
	State  ItemState
	Head   string
	Base   string // the branch
	Status MergeStatus
	Queued bool
	// Commit is what its merge has put on the base.
	Commit string
}

// Merging merges a pull request, or puts it into the merge queue. Answer it with wake.Merged.
type Merging struct {
	Pull Ref
	Head string
	// Base is the branch, and At the commit that it must be at.
	Base, At string
	Method   MergeMethod
	Queue    bool
}

func (Merging) effect() {}

// ErrMoved means that the base or the head is not where a [Merging] expects it. Nothing was merged.
var ErrMoved = errors.New("the base or the pull request has moved")
