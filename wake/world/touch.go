package world

import (
	"slices"
	"time"

	"example.com/gh-wake/wake/model"
)

// Touched reports whether a writer, in person, has done something to an item since a moment.
func Touched(w *World, ref model.Ref, since model.Moment) bool {
	work := w.Record(ref)
	if pull, opened := PullOf(w, work); spokenTo(w, ref, since) || opened && spokenTo(w, pull.Ref, since) {
		return true
	}
	item, _ := w.Item(ref)
	return slices.ContainsFunc(item.Changes, func(change model.Change) bool {
		// Mirrors assign and unassign under a person's token.
		mirrored := change.Kind == model.Unassigned ||
			change.Kind == model.Assigned && (work.Parked == nil || work.Mirror.Assigns(change.Assignee))
		// Sorting an item answers no question.
		sorted := (change.Kind == model.Labeled || change.Kind == model.Unlabeled) && work.Awaits(model.WaitQuestion)
		return !mirrored && !sorted && since.Precedes(change.ID, change.At) &&
			ActedInPerson(w, ref, change.Actor, change.ID, change.At)
	})
}

// spokenTo reports whether a writer, in person, has written on an item or asked for its review.
func spokenTo(w *World, ref model.Ref, since model.Moment) bool {
	pull, _ := w.OpenPull(ref)
	return slices.ContainsFunc(w.Thread(ref), func(remark model.Remark) bool {
		return remark.Kind != model.Opening && remark.Tone == "" && since.Precedes(remark.ID, remark.At) &&
			ByPerson(w, remark)
	}) || slices.ContainsFunc(pull.Requests, func(request model.ReviewRequest) bool {
		return since.Precedes("", request.At) && ActedInPerson(w, ref, request.By, "", request.At)
	})
}

// Answered reports whether a short comment such as "LGTM" or "leave it" is the answer that a parked item waits for.
// [Touched] ignores such comments, as they ask for nothing.
func Answered(w *World, work model.Work) bool {
	return slices.ContainsFunc(w.Thread(work.Item), func(remark model.Remark) bool {
		awaits := work.Parked.Awaits
		enough := awaits == model.WaitQuestion && remark.Tone != "" ||
			awaits == model.WaitFiled && remark.Tone == model.Praise
		return enough && remark.Kind != model.Opening &&
			work.Parked.Since.Precedes(remark.ID, remark.At) && ByPerson(w, remark)
	})
}

// ActedInPerson reports whether a writer, and no agent under their login, did something.
func ActedInPerson(w *World, ref model.Ref, actor model.Login, id string, at time.Time) bool {
	return !w.IsAgent(actor) && inTurn(w, ref, actor, id, at) == "" && Trusted(w, ref.Repo, actor)
}

// TouchedSinceLastTurn reports whether a writer has done something to an item since its last turn began.
func TouchedSinceLastTurn(w *World, work model.Work) bool {
	last, had := work.LastSpan()
	return had && Touched(w, work.Item, last.Start)
}
