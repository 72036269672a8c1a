// Package stack says which pull requests an item's work stands on. Begin with [Place].
package stack

import (
	"cmp"
	"slices"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

// Of returns what is stored about the footing of an issue's or a pull request's work.
func Of(w *world.World, item model.Ref) model.Stack {
	record := w.Record(item)
	if !record.Stack.IsZero() {
		return record.Stack
	} else if !record.Issue.IsZero() || record.Owner != "" {
		return w.Record(record.Issue).Stack
	}
	// Its receipt has not come yet.
	pull, _ := w.OpenPull(item)
	issue, _ := world.IssueWork(w, pull)
	return issue.Stack
}

// Standing is where some work must stand now.
type Standing struct {
	model.Footing
	// Supports are those of the stack that are still open, or waited for.
	Supports []model.Support
	// Waits says why it cannot go on: something that it needs was closed unmerged.
	Waits string
	// Restore is its head before it gave way to what it must now go without. It is empty if going back there would lose
	// something else.
	Restore string
}

// Lost reports whether something which the work had only given way to was closed or ruled out.
func (s Standing) Lost() bool { return len(s.Without) > 0 }

// StandingOf follows what some work stands on to how that is now.
func StandingOf(w *world.World, item model.Ref) Standing {
	return world.Remember(world.MemoOf[map[model.Ref]Standing](w), item, func() Standing { return place(w, item) })
}

func place(w *world.World, item model.Ref) Standing {
	stack := Of(w, item)
	now := Standing{Footing: model.Footing{Borrowed: stack.Borrowed}}
	for _, support := range stack.On {
		if support.Collided && now.Restore != "" {
			continue // the work goes back to before it gave way to this too
		}
		var end model.ItemState
		pull, open := w.OpenPull(support.Pull)
		if !open {
			end = endOf(w, support.Pull)
		}
		switch {
		case support.Collided && (end == model.Closed || open && world.RuledOut(w, pull)):
			now.Without = append(now.Without, support.Pull)
			// There is no way back once somebody else has pushed.
			own, listed := w.OpenPull(cmp.Or(w.Record(item).Pull, item))
			if !listed || !world.EvidenceOn(w, own).Unguarded {
				now.Restore = support.Before
			}
			continue
		case end == model.Merged:
			continue
		case end == model.Closed: // its issue may have another by now
			if pull, open = w.OpenPull(w.Record(support.Issue).Pull); !open && doneOtherwise(w, support.Issue) {
				continue
			} else if !open {
				now.Waits = "it stands on " + support.Pull.String() + ", which was closed unmerged"
			}
		case !open:
			now.Waits = "it stands on " + support.Pull.String() + ", which could not be read"
		}
		if open {
			support.Pull, now.On = pull.Ref, append(now.On, model.Tip{Pull: pull.Ref, Head: pull.Commit})
		}
		now.Supports = append(now.Supports, support)
	}
	return now
}

// endOf returns how a pull request that is no longer listed has ended. It is empty if that is unknown.
func endOf(w *world.World, pull model.Ref) model.ItemState {
	item, _ := w.Item(pull)
	if item.State == model.Open {
		item, _ = w.ItemSince(pull, w.Began)
	}
	return item.State
}

func doneOtherwise(w *world.World, issue model.Ref) bool {
	if issue.IsZero() {
		return false
	}
	item, _ := w.Item(issue)
	return item.State == model.Closed && !item.NotPlanned
}

// Moved reports whether the evidence on a pull request was made for another footing than it has now.
func Moved(w *world.World, pull model.Pull) bool {
	e := world.EvidenceOn(w, pull)
	if stack := Of(w, pull.Ref); len(stack.On)+len(stack.Borrowed) == 0 {
		return e.Head != pull.Commit
	}
	return e.Head != pull.Commit || !e.Placed || !slices.Equal(e.On, StandingOf(w, pull.Ref).On)
}

// OnlyLanded reports whether a pull request has moved just because what it was proven on has gone to the base as it
// was, or has been rebased on that. Its proof is then as good as any other's on an earlier base.
func OnlyLanded(w *world.World, pull model.Pull) bool {
	e, now := world.EvidenceOn(w, pull), StandingOf(w, pull.Ref)
	isNew := func(tip model.Tip) bool { return !slices.Contains(model.PullsOf(e.On), tip.Pull) }
	differs := func(tip model.Tip) bool {
		below, open := w.OpenPull(tip.Pull)
		if !open {
			return !mergedAs(w, tip)
		}
		return below.Commit != tip.Head &&
			(len(StandingOf(w, tip.Pull).Supports) > 0 ||
				!slices.Contains(world.EvidenceOn(w, below).Heads(), tip.Head))
	}
	return e.Head == pull.Commit && e.Placed && !slices.ContainsFunc(now.On, isNew) &&
		!slices.ContainsFunc(e.On, differs)
}

// mergedAs reports whether a pull request was merged with the change that it had at a head.
func mergedAs(w *world.World, tip model.Tip) bool {
	landed, ours := list.Find(w.State.Landing.Landed, func(l model.Landed) bool { return l.Pull == tip.Pull })
	if ours {
		return slices.Contains(landed.Heads, tip.Head)
	}
	state, _ := world.Ask(w, model.MergeStateOf{Pull: tip.Pull}, w.Began.Add(-world.FeedMaxAge))
	return state.State == model.Merged && state.Head == tip.Head
}

// Within returns the open pull requests whose heads are a part of the head that some evidence is on.
func Within(w *world.World, e model.Evidence) (all []model.Pull) {
	for queue := []model.Evidence{e}; len(queue) > 0; queue = queue[1:] {
		for _, tip := range queue[0].On {
			pull, open := w.OpenPull(tip.Pull)
			seen := slices.ContainsFunc(all, func(p model.Pull) bool { return p.Ref == tip.Pull })
			if open && !seen && pull.Commit == tip.Head && !queue[0].Misfit() {
				all = append(all, pull)
				if below := world.EvidenceOn(w, pull); below.Head == pull.Commit {
					queue = append(queue, below)
				}
			}
		}
	}
	return all
}

// Below returns all the open pull requests under some, and those themselves, the lowest first.
func Below(w *world.World, pulls ...model.Ref) (all []model.Ref) {
	seen := map[model.Ref]bool{}
	var visit func(model.Ref)
	visit = func(pull model.Ref) {
		if !seen[pull] {
			seen[pull] = true
			for _, tip := range StandingOf(w, pull).On {
				visit(tip.Pull)
			}
			all = append(all, pull)
		}
	}
	for _, pull := range pulls {
		visit(pull)
	}
	return all
}

// WhyWaiting says what a pull request, or any under it, needs and was closed unmerged. It is empty if nothing.
func WhyWaiting(w *world.World, pull model.Ref) string {
	for _, ref := range Below(w, pull) {
		if waits := StandingOf(w, ref).Waits; waits != "" {
			return waits
		}
	}
	return ""
}

// Height returns how many pull requests lie on one another, up to the highest of some. Giving way does not count.
func Height(w *world.World, pulls ...model.Ref) (highest int) {
	heights := map[model.Ref]int{}
	for _, pull := range Below(w, pulls...) {
		heights[pull] = 1
		for _, support := range StandingOf(w, pull).Supports {
			if !support.Collided {
				heights[pull] = max(heights[pull], heights[support.Pull]+1)
			}
		}
		highest = max(highest, heights[pull])
	}
	return highest
}

// Tops returns those of some pull requests that none of the others stands on.
func Tops(w *world.World, pulls []model.Ref) []model.Ref {
	var under []model.Ref
	for _, pull := range pulls {
		under = append(under, model.PullsOf(StandingOf(w, pull).On)...)
	}
	under = Below(w, under...)
	return list.Without(pulls, func(pull model.Ref) bool { return slices.Contains(under, pull) })
}

// Any reports whether any work stands on another, or has.
func Any(w *world.World) bool {
	for _, work := range w.State.Work {
		if !work.Stack.IsZero() || work.Shown != "" {
			return true
		}
	}
	return false
}
