package world

import (
	"slices"
	"time"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// Linked reports whether a pull request is the outcome of some work on an issue.
func Linked(w *World, pull model.Pull, work model.Work) bool {
	if work.Owner == "" || work.Duty != model.DutyWork || pull.Ref == work.Item {
		return false
	}
	onBranch := !pull.FromFork && pull.Ref.Repo == work.Item.Repo && pull.Head == work.Branch
	return pull.Ref == work.Pull || onBranch || slices.Contains(pull.Closes, work.Item) && openedFor(w, pull, work)
}

// openedFor reports whether the owner of some work opened a pull request. Under a shared login, one is the person's if
// it was opened after the claim ended, or while the agent held no token.
func openedFor(w *World, pull model.Pull, work model.Work) bool {
	afterClaim := work.Claim == nil && !work.EndedAt.IsZero() &&
		model.ClearlyBefore(work.EndedAt, pull.CreatedAt)
	last, _ := work.LastSpan()
	tokenless := last.Confined && !slices.ContainsFunc(work.Spans, func(s model.Span) bool {
		return !s.Confined && !s.Resubmit
	}) && (work.Claim == nil || !model.ClearlyBefore(last.Start.At, work.Claim.TakenAt))
	return worksUnder(w, work, pull.Author) &&
		(!afterClaim && !tokenless || pull.Author == w.Member(work.Owner).OwnLogin)
}

// RivalPulls returns the open pull requests with which people close an issue that an agent has taken.
func RivalPulls(w *World, work model.Work) []model.Pull {
	return list.Only(PullsNear(w, work), func(pull model.Pull) bool {
		return slices.Contains(pull.Closes, work.Item) && !Linked(w, pull, work) && !pull.Author.IsBot() &&
			Trusted(w, work.Item.Repo, pull.Author)
	})
}

// IssueWork returns the record of the issue that a pull request came from.
func IssueWork(w *World, pull model.Pull) (model.Work, bool) {
	own := []model.Ref{w.Record(pull.Ref).Issue, model.IssueOfBranch(pull.Ref.Repo, pull.Head)}
	for _, candidates := range [][]model.Ref{own, pull.Closes} {
		for _, ref := range candidates {
			if work := w.Record(ref); Linked(w, pull, work) {
				return work, true
			}
		}
	}
	return model.Work{}, false
}

// PullOf returns the open pull request of some work, a ready one before a draft.
func PullOf(w *World, work model.Work) (found model.Pull, ok bool) {
	for _, pull := range PullsNear(w, work) {
		if Linked(w, pull, work) && (!ok || found.Draft) {
			found, ok = pull, true
		}
	}
	return found, ok
}

// pullAuthor returns the agent that opened a pull request.
func pullAuthor(w *World, pull model.Pull) model.Name {
	if name, ok := w.Roster().ByLogin[pull.Author]; ok {
		return name
	}
	if work, ok := IssueWork(w, pull); ok && worksUnder(w, work, pull.Author) {
		return work.Owner
	}
	return ""
}

// openedByUs reports whether gh-wake opened a pull request, or is about to hear that it has.
func openedByUs(w *World, pull model.Pull) bool {
	return w.Record(pull.Ref).Opened ||
		WaitsInOutbox(w, func(write model.Write, message model.PullRequest) bool {
			return write.Item.Repo == pull.Ref.Repo && message.Branch == pull.Head
		})
}

// Owner returns the agent to whom a pull request's fixes go.
func Owner(w *World, pull model.Pull) model.Name {
	return Remember(&w.memo.owners, pull.Ref, func() model.Name {
		if owner := w.Record(pull.Ref).Owner; owner != "" {
			return owner
		}
		if work, ok := IssueWork(w, pull); ok {
			return work.Owner
		}
		return w.Roster().ByLogin[pull.Author]
	})
}

// PushedAt returns when a pull request's head arrived. The commit's own date
// stands in where the feed no longer shows the push. gh-wake's own rebase does not count.
func PushedAt(w *World, pull model.Pull) time.Time {
	if at, seen := headPush(w, pull); seen {
		return at
	} else if e := rebased(w, pull); e != nil {
		return e.PushedAt
	}
	return pull.CommittedAt
}

// SincePush returns the comments and reviews that concern a pull request's head.
func SincePush(w *World, pull model.Pull) []model.Remark {
	pushedAt := PushedAt(w, pull)
	_, sawPush := headPush(w, pull)
	turn, byTurn := turnThatPushed(w, pull)
	return list.Without(w.Thread(pull.Ref), func(remark model.Remark) bool {
		switch {
		case remark.Kind == model.Opening:
			return true
		case byTurn && remark.Verdict == "":
			// The turn came after all that it had seen, and may have missed the rest.
			return !turn.Start.Precedes(remark.ID, remark.At)
		case remark.Kind == model.Review && !sameChange(w, pull, remark.Commit),
			remark.Head != "" && !sameChange(w, pull, remark.Head):
			// It was begun before the push. What it asks for stands if it was sent after.
			return remark.Verdict == model.Approve || !sawPush || !remark.At.After(pushedAt)
		}
		return remark.At.Before(pushedAt) || byTurn && !turn.Start.Precedes(remark.ID, remark.At)
	})
}

// turnThatPushed returns the turn on a pull request during which its head was pushed.
func turnThatPushed(w *World, pull model.Pull) (model.Span, bool) {
	pushedAt := PushedAt(w, pull)
	spans := w.Record(pull.Ref).Spans
	for i, span := range slices.Backward(spans) {
		if sameChange(w, pull, span.Head) || model.ClearlyBefore(pushedAt, span.Start.At) {
			continue
		}
		during := span.End == nil || !model.ClearlyBefore(span.End.At, pushedAt)
		// gh-wake's own push answers only what the turn that made the commits had seen.
		if maker, ok := list.Newest(spans[:i+1], func(s model.Span) bool { return !s.Resubmit }); ok {
			span = maker
		}
		return span, during
	}
	return model.Span{}, false
}

// WaitingPulls counts the agents' pull requests that wait for review.
func WaitingPulls(w *World) int { return len(handedInPulls(w)) + unseenPulls(w) }

// RoomForItems returns how many new items may start. Once a pull request
// waits, running turns count as the ones they will open, so that the team
// stops at the limit and not past it.
func RoomForItems(w *World) int {
	waiting := WaitingPulls(w)
	if waiting == 0 {
		return len(w.Roster().Members) + 1
	}
	for _, state := range w.State.Agents {
		if pulse := state.Pulse; pulse.Live() && pulse.Claimed.Kind.OpensPull() {
			if pull, ok := PullOf(w, w.State.Work[pulse.Claimed.Lock()]); !ok || pull.Draft {
				waiting++
			}
		}
	}
	return w.Config.Limits.OpenPRs - waiting
}

// ClaimsOf returns the records of the items that an agent claims.
func ClaimsOf(w *World, name model.Name) []model.Work {
	return list.Map(model.SortedLocks(Records(w).claims[name]), w.Work)
}

// InLiveTurn reports whether a bridge is running a turn under this claim.
func InLiveTurn(w *World, work model.Work) bool {
	if work.Claim == nil {
		return false
	}
	pulse := w.PulseOf(work.Claim.Agent)
	return pulse.Live() && pulse.Claimed.Lock() == work.Lock()
}

// HoldsClaim reports whether an agent has a lock.
func HoldsClaim(w *World, name model.Name, lock model.Lock) bool {
	claim := w.State.Work[lock].Claim
	return claim != nil && claim.Agent == name
}
