package publish

import (
	"slices"

	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/world"
)

const (
	maxProtectedFiles = 200
	maxPatchBytes     = 50_000
)

// holdProtected ends a claim, and has its work wait for a writer.
func holdProtected(l *ledger.Ledger, work model.Work, result model.Receipt) {
	change, name := *result.Protected, work.Claim.Agent
	if len(change.Contents) > maxProtectedFiles {
		ledger.Park(l, work.Lock(), "its work changes more than "+prose.Plural(maxProtectedFiles, "protected file")+
			", too many to allow; a person must apply the patch at "+change.PatchRef)
		return
	}
	// The patch is not masked: it has passed the guard, and a writer must see exactly what they allow.
	note := model.ProtectedNote{
		Paths: model.PathsOf(change.Contents), Patch: prose.Cut(change.Patch, maxPatchBytes), PatchRef: change.PatchRef,
	}
	note.Cut = note.Patch != change.Patch
	submission := change.Submission
	submission.Title, submission.Body = masked(prose.Cut(submission.Title, MaxCommentBytes)),
		masked(prose.Cut(submission.Body, model.MaxTextBytes))
	submission.Template = prose.Cut(submission.Template, maxTemplateBytes)
	work.Protected = &model.HeldChange{
		Contents: change.Contents, PatchRef: change.PatchRef, Submission: submission, Report: result.Report,
		Since: world.MomentAt(l.World, l.Now, work.Item),
	}
	// A writer may have allowed these very contents while the turn ran.
	allowed := AllowedFor(l.World, work)
	if result.Ran && len(allowed) > 0 &&
		!slices.ContainsFunc(change.Contents, func(c model.Content) bool { return !slices.Contains(allowed, c) }) {
		work.Protected.Allowed = true
		l.PutWork(work)
		return
	}
	work.Protected.Key = l.Enqueue(work.Item, name, note)
	l.PutWork(work)
	ledger.ParkForPerson(l, work.Lock(), model.WaitProtected,
		string(name)+" changed "+model.DescribePaths(note.Paths)+", which a writer must allow")
}

func protectedNoteWanted(w *world.World, write model.Write) (still, known bool) {
	held := w.Record(write.Item).Protected
	return held != nil && held.Key == write.Key && !held.Allowed, true
}

func protectedNoteArrived(l *ledger.Ledger, write model.Write, receipt model.WriteReceipt) {
	if work := l.Record(write.Item); work.Protected != nil && work.Protected.Key == write.Key {
		held := *work.Protected
		held.ShownAt, work.Protected = receipt.At, &held
		l.PutWork(work)
	}
}

// ShownBeforeSaid reports whether whoever allows a change can have seen it. On the
// command line they have status, and in a thread only the comment that shows it.
func ShownBeforeSaid(w *world.World, ref model.Ref, held model.HeldChange) bool {
	if w.Comment == nil {
		return !model.ClearlyBefore(w.Began, held.Since.At)
	}
	shownAt := held.ShownAt
	if write, waits := w.FindWrite(held.Key); waits { // its receipt may be on its way
		activity, _ := w.Activity(ref.Repo)
		shown, _ := list.Newest(activity.Remarks, func(r model.Remark) bool {
			return r.Key == write.Key && slices.Contains(write.Logins(), r.Author)
		})
		shownAt = shown.At
	}
	return !shownAt.IsZero() && !w.Comment.At.Before(shownAt) && held.Since.Precedes(w.Comment.ID, w.Comment.At)
}

// AllowedFor lists the protected files that the work on an item may have, with those of a pull request's issue.
func AllowedFor(w *world.World, work model.Work) []model.Content {
	return slices.Concat(w.Record(work.Issue).Allowed, work.Allowed)
}

// Resubmission returns the finished work that only waited for a writer's allow.
// If a person has said anything else meanwhile, the agent must read that first.
func Resubmission(w *world.World, work model.Work) *model.Submission {
	if held := work.Protected; held != nil && held.Allowed && !world.TouchedSinceLastTurn(w, work) &&
		!world.Touched(w, work.Item, held.Since) {
		return new(held.Submission)
	}
	return nil
}
