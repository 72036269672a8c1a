package wake

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// feedbackOn returns what a writer said since the last push and the owner has
// not dealt with. An answer settles a comment, and so does a turn that read it
// and ran to its end. A change request needs a push, or its author's approval.
func (d *decision) feedbackOn(pull Pull) (Remark, bool) {
	owner := d.owner(pull)
	var requests, comments []Remark
	for _, remark := range d.sincePush(pull) {
		sameAuthor := func(old Remark) bool { return d.whoWrote(old) == d.whoWrote(remark) }
		switch {
		case remark.Envelope != nil:
		case d.byOwner(pull, remark) && !d.callsOnOwnVoice(remark):
			if !d.saidInAnUnfinishedTurn(pull, remark) {
				comments = nil
			}
		case !d.speaksToAgents(remark):
		case remark.Verdict == Approve:
			requests, comments = without(requests, sameAuthor), without(comments, sameAuthor)
		case remark.Verdict == RequestChanges:
			requests = append(requests, remark)
		case !d.addressesOthers(remark, owner) && !d.readInATurn(pull, remark):
			comments = append(comments, remark)
		}
	}
	if open := slices.Concat(requests, comments); len(open) > 0 {
		return open[0], true
	}
	return Remark{}, false
}

// byOwner reports whether a remark is by the pull request's owner as such. What
// an agent said before it took the pull request over, it said as a reviewer.
func (d *decision) byOwner(pull Pull, remark Remark) bool {
	owner, work := d.owner(pull), d.state.Work[Lock{Item: pull.Ref}]
	if d.voice(remark) != owner {
		return false
	}
	if issue, _ := d.issueWork(pull); owner == cmp.Or(issue.Owner, d.roster().byLogin[pull.Author]) {
		return true
	}
	if first := slices.IndexFunc(work.Spans, func(s Span) bool { return s.Agent == owner }); first >= 0 {
		return work.Spans[first].Start.precedes(remark.ID, remark.At)
	}
	return work.Claim == nil || !remark.At.Before(work.Claim.TakenAt.Add(-clockSlack))
}

// addressesOthers reports whether a remark calls on other agents and not on this one.
func (d *decision) addressesOthers(remark Remark, name Name) bool {
	return len(remark.Mentions) > 0 && !d.member(name).mentionedIn(remark) &&
		slices.ContainsFunc(d.roster().members, func(m member) bool { return m.mentionedIn(remark) })
}

// saidInAnUnfinishedTurn reports whether a remark, such as "On it", comes from a fix that then failed or was handed over.
func (d *decision) saidInAnUnfinishedTurn(pull Pull, remark Remark) bool {
	return slices.ContainsFunc(d.state.Work[Lock{Item: pull.Ref}].Spans, func(s Span) bool {
		return s.End != nil && !s.Finished && !s.Resubmit && s.covers(remark.Author, remark.ID, remark.At)
	})
}

// readInATurn reports whether a finished turn on a pull request began after a remark.
func (d *decision) readInATurn(pull Pull, remark Remark) bool {
	return slices.ContainsFunc(d.state.Work[Lock{Item: pull.Ref}].Spans, func(s Span) bool {
		return s.Finished && !s.Start.precedes(remark.ID, remark.At)
	})
}

// callsOnOwnVoice reports whether a remark mentions the agent that only the time
// of a turn gives it to. That is how a person gets a word in under a shared login.
func (d *decision) callsOnOwnVoice(remark Remark) bool {
	return d.declaredVoice(remark) == "" && d.member(d.voice(remark)).mentionedIn(remark)
}

// unheard describes the latest comment about a pull request that its author may
// take for work on its way, but that wakes nobody.
func (d *decision) unheard(pull Pull) string {
	var why string
	var at time.Time
	for _, remark := range d.sincePush(pull) {
		switch voice := d.voice(remark); {
		case !d.speaksToAgents(remark):
		case voice != d.declaredVoice(remark):
			why, at = fmt.Sprintf("an untagged comment during the turn of %s counts as its own; if it was yours, comment again", voice), remark.At
		case voice == "" && remark.Verdict == "" && d.readInATurn(pull, remark):
			why, at = fmt.Sprintf("its agent read the comment of %s, and neither pushed nor answered", d.whoWrote(remark)), remark.At
		default:
			why, at = "", remark.At
		}
	}
	if issue, ok := d.issueWork(pull); ok && len(issue.Spans) > 0 {
		started := issue.Spans[len(issue.Spans)-1].Start
		for _, remark := range d.thread(issue.Item) {
			late := started.precedes(remark.ID, remark.At) && remark.At.After(at)
			if late && remark.Kind == Comment && len(remark.Mentions) == 0 && d.declaredVoice(remark) == "" && d.speaksToAgents(remark) && !d.readInATurn(pull, remark) {
				why = fmt.Sprintf("%s has a comment that its agent may not have seen; for a change, comment on the pull request", issue.Item)
			}
		}
	}
	return why
}
