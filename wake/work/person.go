package work

import (
	"slices"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/world"
)

// rewritten reports whether a pull request's issue says something else than it did for the last turn that read it.
func rewritten(w *world.World, pull model.Pull) (issue model.Item, changed bool) {
	record, _ := world.IssueWork(w, pull)
	read := list.Without(record.Spans, func(s model.Span) bool { return s.Resubmit })
	read = append(read, list.Only(w.Record(pull.Ref).Spans, func(s model.Span) bool { return s.Finished })...)
	last, had := list.Newest(read, func(s model.Span) bool { return s.Wording != "" })
	if !had || record.Item.IsZero() {
		return issue, false
	}
	issue, _ = w.Item(record.Item)
	if issue.Wording != last.Wording {
		issue, _ = w.ItemSince(record.Item, times.Earliest(last.Start.At, w.Began)) // an older read proves nothing
	}
	return issue, issue.Wording != "" && issue.Wording != last.Wording && world.VouchedFor(w, issue)
}

// LeftToPerson says why nobody mends a pull request unasked. It is empty if its agent does.
func LeftToPerson(w *world.World, pull model.Pull) string {
	if pusher := lastPusher(w, pull); pusher != "" {
		return string(model.Person(pusher)) + " pushed last"
	} else if taken := pull.TakenBy; taken.Kind != "" && !world.Borrowed(w, pull) &&
		world.ActedInPerson(w, pull.Ref, taken.Actor, taken.ID, taken.At) {
		return string(model.Person(taken.Actor)) + " has assigned it to themselves"
	} else if issue, _ := world.IssueOf(w, pull); issue.State == model.Closed {
		return "its issue " + issue.Ref.String() + " is closed"
	}
	return ""
}

// lastPusher returns the person who pushed a pull request's head, if it is known that no agent did.
func lastPusher(w *world.World, pull model.Pull) model.Login {
	push, seen := world.PushOf(w, pull)
	issue, _ := world.IssueWork(w, pull)
	record := w.Record(pull.Ref)
	if _, byAgent := w.Roster().ByLogin[push.Actor]; !seen || byAgent || push.Actor.IsBot() || record.Claim != nil ||
		!model.ClearlyBefore(times.Latest(issue.EndedAt, record.EndedAt), push.At) {
		return ""
	}
	// Under the agent's own person's login, only an agent that holds no token is ruled out.
	last, _ := list.Newest(slices.Concat(issue.Spans, record.Spans), func(model.Span) bool { return true })
	shared := []model.Login{issue.Login, record.Login, w.Member(world.Owner(w, pull)).Login}
	if slices.Contains(shared, push.Actor) && !last.Confined {
		return ""
	}
	return push.Actor
}
