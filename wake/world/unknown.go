package world

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"example.com/gh-wake/wake/model"
)

// AllRead reports whether every read that bears on these repositories has worked so far: their own, home's and the
// board's. Only then may a rule conclude anything from what it did not find. Ask after the lookups, not before.
func (w *World) AllRead(repos ...model.Repo) bool {
	return w.failed[""] == nil && w.failed[w.Home] == nil &&
		!slices.ContainsFunc(repos, func(repo model.Repo) bool { return w.failed[repo] != nil })
}

// FailedReads joins the errors of the reads that have failed so far, one for each repository. It is nil if none has.
func (w *World) FailedReads() error {
	var all []error
	for _, repo := range slices.Sorted(maps.Keys(w.failed)) {
		if err := w.failed[repo]; !slices.ContainsFunc(all, func(e error) bool { return e.Error() == err.Error() }) {
			all = append(all, err)
		}
	}
	return errors.Join(all...)
}

// Unreadable is the refusal of a command that cannot do without a fact.
func (w *World) Unreadable(what string) error {
	return cmp.Or(w.FailedReads(), errors.New(what+" cannot be read"))
}

// CameFromARead reports whether an error holds that of a failed read.
func (w *World) CameFromARead(err error) bool {
	for _, read := range w.failed {
		if errors.Is(err, read) {
			return true
		}
	}
	return false
}

// Problem notes, once, a failure that leaves part of the command undone.
func (w *World) Problem(err error) {
	if w.lenient {
		w.Warn("%v", err)
	} else if !w.reported[err.Error()] {
		w.reported[err.Error()] = true
		*w.problems = append(*w.problems, err)
	}
}

// Leniently runs a step whose failed reads are only warnings. They are as unknown to the rules as any other.
func (w *World) Leniently(step func()) {
	before := w.lenient
	w.lenient = true
	step()
	w.lenient = before
}
