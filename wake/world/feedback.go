package world

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// FeedbackOn returns what a writer said since the last push and the owner has
// not dealt with. An answer settles a comment, and so does a turn that read it
// and ran to its end. A change request needs a push, or its author's approval.
func FeedbackOn(w *World, pull model.Pull) (model.Remark, bool) {
	owner := Owner(w, pull)
	var requests, comments []model.Remark
	for _, remark := range SincePush(w, pull) {
		sameAuthor := func(old model.Remark) bool { return WhoWrote(w, old) == WhoWrote(w, remark) }
		switch {
		case remark.Envelope != nil:
		case ByOwner(w, pull, remark) && !callsOnOwnVoice(w, remark):
			if !saidInAnUnfinishedTurn(w, pull, remark) {
				comments = nil
			}
		case !SpeaksToAgents(w, remark):
		case remark.Verdict == model.Approve:
			requests, comments = list.Without(requests, sameAuthor), list.Without(comments, sameAuthor)
		case remark.Verdict == model.RequestChanges:
			requests = append(requests, remark)
		case remark.Tone == "" && !addressesOthers(w, remark, owner) && !readInATurn(w, pull, remark):
			comments = append(comments, remark)
		}
	}
	if open := slices.Concat(requests, comments); len(open) > 0 {
		return open[0], true
	}
	return model.Remark{}, false
}

// MissedOnIssue returns what a person wrote on a pull request's issue while its last turn there ran, unless a turn on
// the pull request has read that since.
func MissedOnIssue(w *World, pull model.Pull) (model.Remark, bool) {
	issue, _ := IssueWork(w, pull)
	turn, had := list.Newest(issue.Spans, func(s model.Span) bool { return !s.Resubmit && s.End != nil })
	if !had {
		return model.Remark{}, false
	}
	return list.Find(w.Thread(issue.Item), func(r model.Remark) bool {
		return r.Kind == model.Comment && r.Tone == "" && len(r.Mentions) == 0 && turn.Covers(turn.Login, r.ID, r.At) &&
			ByPerson(w, r) && !readInATurn(w, pull, r)
	})
}

// ByOwner reports whether a remark is by the pull request's owner as such. What
// an agent said before it took the pull request over, it said as a reviewer.
func ByOwner(w *World, pull model.Pull, remark model.Remark) bool {
	owner, work := Owner(w, pull), w.Record(pull.Ref)
	if Voice(w, remark) != owner {
		return false
	}
	if issue, _ := IssueWork(w, pull); owner == cmp.Or(issue.Owner, w.Roster().ByLogin[pull.Author]) {
		return true
	}
	if first, had := list.Find(work.Spans, func(s model.Span) bool { return s.Agent == owner }); had {
		return first.Start.Precedes(remark.ID, remark.At)
	}
	return work.Claim == nil || !model.ClearlyBefore(remark.At, work.Claim.TakenAt)
}

// addressesOthers reports whether a remark calls on other agents and not on this one.
func addressesOthers(w *World, remark model.Remark, name model.Name) bool {
	return len(remark.Mentions) > 0 && !w.Member(name).MentionedIn(remark) &&
		slices.ContainsFunc(w.Roster().Members, func(m model.Member) bool { return m.MentionedIn(remark) })
}

// saidInAnUnfinishedTurn reports whether a remark, such as "On it", comes from a fix that then failed or was handed
// over.
func saidInAnUnfinishedTurn(w *World, pull model.Pull, remark model.Remark) bool {
	return slices.ContainsFunc(w.Record(pull.Ref).Spans, func(s model.Span) bool {
		return s.End != nil && !s.Finished && !s.Resubmit && s.Covers(remark.Author, remark.ID, remark.At)
	})
}

// readInATurn reports whether a finished turn on a pull request began after a remark.
func readInATurn(w *World, pull model.Pull, remark model.Remark) bool {
	return slices.ContainsFunc(w.Record(pull.Ref).Spans, func(s model.Span) bool {
		return s.Finished && !s.Start.Precedes(remark.ID, remark.At)
	})
}

// callsOnOwnVoice reports whether a remark mentions the agent that only the time
// of a turn gives it to. That is how a person gets a word in under a shared login.
func callsOnOwnVoice(w *World, remark model.Remark) bool {
	return DeclaredVoice(w, remark) == "" && w.Member(Voice(w, remark)).MentionedIn(remark)
}

// Unheard describes the latest comment about a pull request that its author may
// take for work on its way, but that wakes nobody.
func Unheard(w *World, pull model.Pull) string {
	var why string
	var at time.Time
	for _, remark := range SincePush(w, pull) {
		switch voice := Voice(w, remark); {
		case !SpeaksToAgents(w, remark) || remark.Tone != "":
		case voice != DeclaredVoice(w, remark):
			why, at = fmt.Sprintf("an untagged comment during the turn of %s counts as its own; "+
				"if it was yours, comment again", voice), remark.At
		case voice == "" && remark.Verdict == "" && readInATurn(w, pull, remark):
			why, at = fmt.Sprintf("its agent read the comment of %s, and neither pushed nor answered",
				WhoWrote(w, remark)), remark.At
		default:
			why, at = "", remark.At
		}
	}
	issue, _ := IssueWork(w, pull)
	if turn, had := issue.LastSpan(); had {
		for _, remark := range w.Thread(issue.Item) {
			late := turn.Start.Precedes(remark.ID, remark.At) && remark.At.After(at)
			if late && remark.Kind == model.Comment && len(remark.Mentions) == 0 && DeclaredVoice(w, remark) == "" &&
				SpeaksToAgents(w, remark) && remark.Tone == "" && !readInATurn(w, pull, remark) {
				why = fmt.Sprintf("%s has a comment that its agent may not have seen; "+
					"for a change, comment on the pull request", issue.Item)
			}
		}
	}
	return why
}
