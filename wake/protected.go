package wake

import (
	"slices"
	"strings"
	"time"
)

const (
	maxProtectedFiles = 200
	maxAllowedFiles   = 1000
	maxPatchBytes     = 50_000
	namedPaths        = 3
)

// HeldChange is a [ProtectedChange] as the state keeps it, until it is published or other work replaces it.
type HeldChange struct {
	Contents   []Content  `json:"contents"`
	PatchRef   string     `json:"patchRef,omitempty"`
	Submission Submission `json:"submission"`
	Report     string     `json:"report,omitempty"`
	Cost       Dollars    `json:"costUsd,omitempty"`

	Key     string    `json:"key"` // of the comment that shows it
	Since   Moment    `json:"since"`
	ShownAt time.Time `json:"shownAt,omitzero"`
	Allowed bool      `json:"allowed,omitempty"`
}

// ProtectedNote is the [Message] that shows a protected change to the writers.
type ProtectedNote struct {
	Paths    []string `json:"paths"`
	Patch    string   `json:"patch,omitempty"`
	Cut      bool     `json:"cut,omitempty"` // the patch is longer
	PatchRef string   `json:"patchRef,omitempty"`
}

// holdProtected ends a claim, and has its work wait for a writer.
func (d *decision) holdProtected(work Work, result Finish) {
	change, name := *result.Protected, work.Claim.Agent
	if len(change.Contents) > maxProtectedFiles {
		d.park(work.Lock(), "its work changes more than "+plural(maxProtectedFiles, "protected file")+", too many to allow; a person must apply the patch at "+change.PatchRef)
		return
	}
	// The patch is not masked: it has passed the guard, and a writer must see exactly what they allow.
	note := ProtectedNote{Paths: pathsOf(change.Contents), Patch: cut(change.Patch, maxPatchBytes), PatchRef: change.PatchRef}
	note.Cut = note.Patch != change.Patch
	submission := change.Submission
	submission.Title, submission.Body = masked(cut(submission.Title, maxCommentBytes)), masked(cut(submission.Body, maxTextBytes))
	submission.Template = cut(submission.Template, maxTemplateBytes)
	work.Protected = &HeldChange{
		Contents: change.Contents, PatchRef: change.PatchRef, Submission: submission, Report: result.Report, Cost: result.Spend.Cost,
		Since: d.moment(d.Now, work.Item),
	}
	// A writer may have allowed these very contents while the turn ran.
	allowed := d.allowedFor(work)
	if result.Ran && len(allowed) > 0 && !slices.ContainsFunc(change.Contents, func(c Content) bool { return !slices.Contains(allowed, c) }) {
		work.Protected.Allowed = true
		d.putWork(work)
		return
	}
	work.Protected.Key = d.enqueue(work.Item, name, note)
	d.putWork(work)
	d.setAside(work.Lock(), WaitProtected, string(name)+" changed "+describePaths(note.Paths)+", which a writer must allow")
}

func pathsOf(contents []Content) (paths []string) {
	for _, content := range contents {
		paths = append(paths, content.Path)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func describePaths(paths []string) string {
	if len(paths) <= namedPaths {
		return strings.Join(paths, ", ")
	}
	return strings.Join(paths[:namedPaths], ", ") + " and " + plural(len(paths)-namedPaths, "more file")
}

func (ProtectedNote) kind() messageKind { return "protected-change" }
func (ProtectedNote) describe(w Write) string {
	return "the comment that shows the protected change of " + string(w.Agent)
}

func (ProtectedNote) wanted(d *decision, w Write) (still, known bool) {
	held := d.work(Lock{Item: w.Item}).Protected
	return held != nil && held.Key == w.Key && !held.Allowed, true
}

func (ProtectedNote) arrived(d *decision, w Write, receipt Sent) {
	if work := d.work(Lock{Item: w.Item}); work.Protected != nil && work.Protected.Key == w.Key {
		held := *work.Protected
		held.ShownAt, work.Protected = receipt.At, &held
		d.putWork(work)
	}
}

// Allow lets an item's work have exactly the protected files that were shown to a writer.
type Allow struct {
	Item Ref
	As   Name // empty for a person
}

func (c Allow) apply(d *decision) error {
	ref := d.spelled(c.Item)
	if as := d.speaking(c.As); as != "" {
		return Denied.Errorf("%s is an agent, and only a person may allow %s; run this under your own login, without --as and WAKE_AGENT", as, ref)
	} else if d.actor().IsBot() {
		return Denied.Errorf("%s is no person, and only a person may allow %s; run this under your own login", d.actor(), ref)
	}
	var locks []Lock
	d.leniently(func() { locks = d.relatedLocks(ref) })
	i := slices.IndexFunc(locks, func(lock Lock) bool { return d.state.Work[lock].Protected != nil })
	if i < 0 {
		return Failed.Errorf("no protected change of %s waits for a writer; to see what does, run: gh wake status", ref)
	}
	work := d.work(locks[i])
	held, paths := *work.Protected, describePaths(pathsOf(work.Protected.Contents))
	switch {
	case held.Allowed:
		d.note("%s may change %s already", work.Item, paths)
		return nil
	case !d.shownBeforeSaid(work.Item, held):
		return Failed.Errorf("the protected change of %s was shown only after this was said; read it, and then allow it anew", work.Item)
	}
	held.Allowed, work.Protected = true, &held
	work.Allowed = slices.Concat(without(work.Allowed, func(c Content) bool { return slices.Contains(held.Contents, c) }), held.Contents)
	work.Allowed = work.Allowed[max(0, len(work.Allowed)-maxAllowedFiles):]
	d.putWork(work)
	why := "allowed by " + string(person(d.actor()))
	d.log(Event{Type: EventAllowed, Agent: work.Owner, Item: work.Item, Detail: scrub(why + ": " + paths)})
	if work.Parked != nil && work.Parked.Awaits == WaitProtected {
		d.leniently(func() { d.unpark(work.Lock(), why) })
	}
	d.note("%s may change %s, exactly as shown", work.Item, paths)
	return nil
}

// shownBeforeSaid reports whether whoever allows a change can have seen it. On the
// command line they have status, and in a thread only the comment that shows it.
func (d *decision) shownBeforeSaid(ref Ref, held HeldChange) bool {
	if d.order == nil {
		return !held.Since.At.After(d.Began.Add(clockSlack))
	}
	shownAt := held.ShownAt
	if w, waits := d.write(held.Key); waits { // its receipt may be on its way
		activity, _ := d.activity(ref.Repo)
		shown, _ := newest(activity.Remarks, func(r Remark) bool { return r.Key == w.Key && slices.Contains(w.Logins(), r.Author) })
		shownAt = shown.At
	}
	return !shownAt.IsZero() && !d.order.at.Before(shownAt) && held.Since.precedes(d.order.id, d.order.at)
}

// allowedFor lists the protected files that the work on an item may have, with those of a pull request's issue.
func (d *decision) allowedFor(work Work) []Content {
	return slices.Concat(d.state.Work[Lock{Item: work.Issue}].Allowed, work.Allowed)
}

// resubmission returns the finished work that only waited for a writer's allow.
// If a person has said anything else meanwhile, the agent must read that first.
func (d *decision) resubmission(work Work) *Submission {
	if held := work.Protected; held != nil && held.Allowed && !d.touchedSinceLastTurn(work) && !d.touched(work.Item, held.Since) {
		return new(held.Submission)
	}
	return nil
}
