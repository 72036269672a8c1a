package wake

import (
	"slices"
	"time"
)

// linked reports whether a pull request is the outcome of some work on an issue.
func (d *decision) linked(pull Pull, work Work) bool {
	if work.Owner == "" || work.Duty != DutyWork || pull.Ref == work.Item {
		return false
	}
	onBranch := !pull.FromFork && pull.Ref.Repo == work.Item.Repo && pull.Head == work.Branch
	return pull.Ref == work.Pull || onBranch || slices.Contains(pull.Closes, work.Item) && d.openedFor(pull, work)
}

// openedFor reports whether the owner of some work opened a pull request. Under
// a shared login, one opened after the claim ended is the person's.
func (d *decision) openedFor(pull Pull, work Work) bool {
	afterClaim := work.Claim == nil && !work.EndedAt.IsZero() && pull.CreatedAt.After(work.EndedAt.Add(clockSlack))
	return d.worksUnder(work, pull.Author) && (!afterClaim || pull.Author == d.member(work.Owner).own)
}

// issueWork returns the record of the issue that a pull request came from.
func (d *decision) issueWork(pull Pull) (Work, bool) {
	candidates := append([]Ref{d.state.Work[Lock{Item: pull.Ref}].Issue, issueOfBranch(pull.Ref.Repo, pull.Head)}, pull.Closes...)
	for _, ref := range candidates {
		if work := d.state.Work[Lock{Item: ref}]; d.linked(pull, work) {
			return work, true
		}
	}
	return Work{}, false
}

// pullOf returns the open pull request of some work, a ready one before a draft.
func (d *decision) pullOf(work Work) (found Pull, ok bool) {
	for _, pull := range d.pullsNear(work) {
		if d.linked(pull, work) && (!ok || found.Draft) {
			found, ok = pull, true
		}
	}
	return found, ok
}

// pullAuthor returns the agent that opened a pull request.
func (d *decision) pullAuthor(pull Pull) Name {
	if name, ok := d.roster().byLogin[pull.Author]; ok {
		return name
	}
	if work, ok := d.issueWork(pull); ok && d.worksUnder(work, pull.Author) {
		return work.Owner
	}
	return ""
}

// openedByUs reports whether gh-wake opened a pull request, or is about to hear that it has.
func (d *decision) openedByUs(pull Pull) bool {
	return d.state.Work[Lock{Item: pull.Ref}].Opened || waitsInOutbox(d, func(w Write, message PullRequest) bool {
		return w.Item.Repo == pull.Ref.Repo && message.Branch == pull.Head
	})
}

// owner returns the agent to whom a pull request's fixes go.
func (d *decision) owner(pull Pull) Name {
	return remember(&d.memo.owners, pull.Ref, func() Name { return d.findOwner(pull) })
}

func (d *decision) findOwner(pull Pull) Name {
	if owner := d.state.Work[Lock{Item: pull.Ref}].Owner; owner != "" {
		return owner
	}
	if work, ok := d.issueWork(pull); ok {
		return work.Owner
	}
	return d.roster().byLogin[pull.Author]
}

// pushedAt returns when a pull request's head arrived. The commit's own date
// stands in where the feed no longer shows the push.
func (d *decision) pushedAt(pull Pull) time.Time {
	if at, seen := d.headPush(pull); seen {
		return at
	}
	return pull.CommittedAt
}

// sincePush returns the comments and reviews that concern a pull request's head.
func (d *decision) sincePush(pull Pull) []Remark {
	pushedAt := d.pushedAt(pull)
	_, sawPush := d.headPush(pull)
	turn, byTurn := d.turnThatPushed(pull)
	return without(d.thread(pull.Ref), func(remark Remark) bool {
		switch {
		case remark.Kind == Opening:
			return true
		case byTurn && remark.Verdict == "":
			// The turn came after all that it had seen, and may have missed the rest.
			return !turn.Start.precedes(remark.ID, remark.At)
		case remark.Kind == Review && remark.Commit != pull.Commit, remark.Head != "" && remark.Head != pull.Commit:
			// It was begun before the push. What it asks for stands if it was sent after.
			return remark.Verdict == Approve || !sawPush || !remark.At.After(pushedAt)
		}
		return remark.At.Before(pushedAt) || byTurn && !turn.Start.precedes(remark.ID, remark.At)
	})
}

// turnThatPushed returns the turn on a pull request during which its head was pushed.
func (d *decision) turnThatPushed(pull Pull) (Span, bool) {
	pushedAt := d.pushedAt(pull)
	spans := d.state.Work[Lock{Item: pull.Ref}].Spans
	for i, span := range slices.Backward(spans) {
		if span.Head == pull.Commit || pushedAt.Before(span.Start.At.Add(-clockSlack)) {
			continue
		}
		during := span.End == nil || !pushedAt.After(span.End.At.Add(clockSlack))
		// gh-wake's own push answers only what the turn that made the commits had seen.
		if maker, ok := newest(spans[:i+1], func(s Span) bool { return !s.Resubmit }); ok {
			span = maker
		}
		return span, during
	}
	return Span{}, false
}

// waitingPulls counts the agents' pull requests that wait for review.
func (d *decision) waitingPulls() int { return len(d.pullsThatAre(handedIn)) + d.unseenPulls() }

// roomForItems returns how many new items may start. Once a pull request
// waits, running turns count as the ones they will open, so that the team
// stops at the limit and not past it.
func (d *decision) roomForItems() int {
	waiting := d.waitingPulls()
	if waiting == 0 {
		return len(d.roster().members) + 1
	}
	for _, state := range d.state.Agents {
		if pulse := state.Pulse; pulse.live() && pulse.Claimed.Kind.opensPull() {
			if pull, ok := d.pullOf(d.state.Work[pulse.Claimed.lock()]); !ok || pull.Draft {
				waiting++
			}
		}
	}
	return d.Config.Limits.OpenPRs - waiting
}
