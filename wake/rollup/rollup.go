// Package rollup sums up a commit's checks. GitHub's own rollup will not do: it keeps a failed run beside its
// re-run, counts a skipped job and gh-wake's own as a success, and lacks what has not started.
package rollup

import (
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// Report is a check run, a commit status, or a workflow's run that has no job to speak for it.
type Report struct {
	model.Check
	State model.Checks
	// A status has none of the rest. Workflow and Event are empty outside Actions, or if the token cannot see them.
	ID, Suite       int64 // they grow with time
	Workflow, Event string
	Started, Ended  time.Time
}

// Sum is what a commit's checks come to.
type Sum struct {
	Checks  model.Checks
	Failing []model.Check
	Missing []string // the required checks that have not reported
}

// gh-wake's own workflow and its relay say nothing about a change. Either may have been renamed.
const (
	ownWorkflow = model.TickWorkflow
	relayJob    = "Ask for a tick"
)

func isOwn(name string) bool { return name == relayJob || strings.EqualFold(name, model.ProofContext) }

// worstFirst are the states of which one check is enough to make it that of all.
var worstFirst = []model.Checks{
	model.ChecksFailed, model.ChecksPending, model.ChecksHeld, model.ChecksCancelled, model.ChecksUnreadable,
}

// Of sums up reports, given the names of the checks that the base requires.
func Of(reports []Report, required []string) (sum Sum) {
	reports = list.Without(reports, func(r Report) bool {
		return isOwn(r.Name) || r.Workflow == ownWorkflow || slices.ContainsFunc(reports, r.replacedBy)
	})
	required = list.Without(required, isOwn)
	has := func(state model.Checks) bool {
		return slices.ContainsFunc(reports, func(r Report) bool { return r.State == state })
	}
	for _, r := range reports {
		if r.State == model.ChecksFailed {
			sum.Failing = append(sum.Failing, r.Check)
		}
	}
	if sum.Checks, _ = list.Find(worstFirst, has); sum.Checks != model.ChecksNone {
		return sum
	}
	sum.Missing = list.Without(required, func(name string) bool {
		return slices.ContainsFunc(reports, func(r Report) bool { return r.is(name) })
	})
	// Where checks are required, an optional one that passed does not make up for their being skipped.
	proves := func(r Report) bool {
		return r.State == model.ChecksPassed && (len(required) == 0 || slices.ContainsFunc(required, r.is))
	}
	switch {
	case len(sum.Missing) > 0:
		sum.Checks = model.ChecksMissing
	case slices.ContainsFunc(reports, proves):
		sum.Checks = model.ChecksPassed
	case len(reports) > 0:
		sum.Checks = model.ChecksSkipped
	}
	return sum
}

func (r Report) is(name string) bool { return strings.EqualFold(r.Name, name) }

// replacedBy reports whether another report is of a later try at the same check.
func (r Report) replacedBy(later Report) bool {
	if later.State == model.ChecksSkipped {
		return false
	}
	if later.Suite != r.Suite {
		return later.Suite > r.Suite && r.Workflow != "" && later.Workflow == r.Workflow && later.Event == r.Event &&
			(later.Name == r.Name || r.ID == 0)
	}
	// The jobs of a matrix may share a name, but they run side by side.
	return later.ID > r.ID && later.Name == r.Name && !r.Ended.IsZero() &&
		(later.Started.IsZero() || !later.Started.Before(r.Ended))
}
