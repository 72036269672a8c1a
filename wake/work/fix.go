package work

import (
	"cmp"
	"slices"
	"time"

	"example.com/gh-wake/wake/backlog"
	"example.com/gh-wake/wake/evidence"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/stack"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/world"
)

var fixKind = kind{
	name: model.KindFix, find: fixes,
	action: "fix pull request %s", gone: "it needs no fix any more",
}

// ChecksFailed is the trouble of a pull request whose CI has failed.
const ChecksFailed = "its checks failed"

// Trouble is why a pull request needs its owner again. The zero value is none.
type Trouble struct {
	Why   string
	URL   string
	by    model.Login // the person or review bot that wrote what URL leads to
	since time.Time
}

// TroubleOf says why a pull request needs its owner: for a comment, a changed issue, a failed check or a conflict.
func TroubleOf(w *world.World, pull model.Pull) Trouble {
	pushedAt := world.PushedAt(w, pull)
	if remark, ok := world.FeedbackOn(w, pull); ok {
		verb := "commented"
		if remark.Verdict == model.RequestChanges {
			verb = "asked for changes"
		}
		return troubleFrom(w, remark, verb)
	}
	if back := w.Record(pull.Ref).SentBack; back != nil && back.Change == world.ChangeOf(w, pull) {
		return Trouble{Why: string(model.Person(back.By)) + " sent it back", since: back.At}
	}
	if remark, ok := world.MissedOnIssue(w, pull); ok {
		return troubleFrom(w, remark, "commented on "+remark.Item.String()+" while it was being worked on")
	}
	collision, collides := evidence.CollisionOf(w, pull)
	if issue, changed := rewritten(w, pull); changed {
		edit, _ := model.LastChange(issue, func(c model.Change) bool { return c.Kind == model.Edited })
		return Trouble{
			Why:   "its issue " + issue.Ref.String() + " was rewritten after the work began; check the work against it",
			since: times.Latest(pushedAt, edit.At),
		}
	}
	switch failure := FailedProof(w, pull); {
	case failure != nil:
		return Trouble{Why: "its proof failed: " + failure.String(), since: world.EvidenceOn(w, pull).At}
	case collides && collision.Behind.IsZero():
		return Trouble{Why: collision.String(), since: w.State.Train.At}
	case collides || stack.Moved(w, pull): // it is judged once it stands where it must
	case evidence.OwnFailures(w, pull):
		return Trouble{Why: ChecksFailed, since: pushedAt}
	case evidence.ConflictsAlone(w, pull):
		return Trouble{Why: "it conflicts with " + pull.Base, since: pushedAt}
	}
	return Trouble{}
}

// AskedBefore reports whether all that troubles a pull request is somebody's word from before a time.
func AskedBefore(w *world.World, pull model.Pull, at time.Time) bool {
	found := TroubleOf(w, pull)
	return found.URL != "" && !slices.ContainsFunc(w.Thread(pull.Ref), func(r model.Remark) bool {
		return r.At.After(at) && r.Tone == "" && len(r.Commands) == 0 && world.SpeaksToAgents(w, r)
	})
}

// FailedProof returns how verify fails on a pull request's head through that head's own fault, or nil.
func FailedProof(w *world.World, pull model.Pull) *model.Failure {
	proof := world.EvidenceOn(w, pull).Proof
	commands, _ := world.CommandsFor(w, pull.Ref.Repo, proof)
	if proof != nil && proof.Outcome.AgentCanMend() && proof.Run.Commands == commands.Sum() && !stack.Moved(w, pull) {
		return proof.Run.Failure
	}
	return nil
}

func troubleFrom(w *world.World, remark model.Remark, did string) Trouble {
	found := Trouble{Why: world.WhoWrote(w, remark) + " " + did, URL: remark.URL, since: remark.At}
	if world.ByPerson(w, remark) {
		found.by = remark.Author
	}
	return found
}

// fixes lists the pull requests that an agent should mend: its own, then those
// that their owners have left.
func fixes(w *world.World, agent model.Member) []model.Entry {
	var own, left []model.Entry
	for _, job := range troubledPulls(w) {
		isOwn := job.escalation.Waits() || job.owner.Name == agent.Name // the lock keeps an escalated one for its agent
		switch entry := job.entry; {
		case !isOwn && (job.pull.FromFork || !abandoned(w, job)):
		case backlog.LockObstacle(w, entry.Lock(), agent.Name).Kind != "":
		case isOwn:
			if job.escalation.Waits() {
				entry.Why += ", and it was escalated from " + string(job.escalation.From)
			}
			own = append(own, entry)
		case suits(w, agent, job.pull):
			entry.Why += ", and its owner " + string(job.owner.Name) + " has left it"
			left = append(left, entry)
		}
	}
	return append(own, left...)
}

// troubledPull is what is the same for every agent about a pull request that needs a fix.
type troubledPull struct {
	pull     model.Pull
	entry    model.Entry
	owner    model.Member
	unlisted bool // its owner has left the roster
	stale    bool // no turn has been spent on it for the stale time

	escalation *model.Escalation
}

func troubledPulls(w *world.World) []*troubledPull {
	return world.FromPulls(w, func(all []model.Pull) (troubled []*troubledPull) {
		for _, pull := range all {
			if world.Owner(w, pull) == "" || w.Record(pull.Ref).Parked != nil {
				continue
			}
			if found, needed := FixNeeded(w, pull); needed && OutOfRounds(w, pull) == "" {
				troubled = append(troubled, newTroubledPull(w, pull, found))
			}
		}
		return troubled
	})
}

func newTroubledPull(w *world.World, pull model.Pull, found Trouble) *troubledPull {
	record, owner := w.Record(pull.Ref), world.Owner(w, pull)
	last, _ := record.LastSpan()
	_, listed := w.Roster().ByName[owner]
	return &troubledPull{
		pull: pull, owner: w.Member(owner), unlisted: !listed, escalation: record.Escalation,
		stale: w.Age(times.Latest(found.since, last.Start.At)) > w.Config.Windows.Stale,
		entry: model.Entry{
			Item: pull.Ref, Kind: model.KindFix, Title: pull.Title, Why: found.Why, URL: found.URL, By: found.by,
			Since: found.since,
		},
	}
}

// FixNeeded is [TroubleOf] for a pull request that nobody is working on. It also knows of unpublished fixes.
func FixNeeded(w *world.World, pull model.Pull) (Trouble, bool) {
	found := world.Remember(world.MemoOf[map[model.Ref]Trouble](w), pull.Ref,
		func() Trouble { return findFix(w, pull) })
	return found, found.Why != ""
}

// NeedsFix reports whether [FixNeeded] finds anything.
func NeedsFix(w *world.World, pull model.Pull) bool {
	_, needed := FixNeeded(w, pull)
	return needed
}

func findFix(w *world.World, pull model.Pull) Trouble {
	if world.Cancelled(w, pull).Text != "" || w.Record(pull.Ref).Closing ||
		stack.WhyWaiting(w, pull.Ref) != "" {
		return Trouble{}
	}
	if issue, ok := world.IssueWork(w, pull); ok {
		if issue.Claim != nil || issue.Parked != nil || world.Records(w).Turns[issue.Lock()] != "" ||
			backlog.LeftAsDraft(w, issue) || issue.Escalation.Waits() {
			return Trouble{} // whoever has the issue has its pull request
		}
		if issue.Pull.IsZero() && TakenOver(w, issue) {
			return Trouble{}
		}
		if pull.Draft && issue.Pull.IsZero() {
			return Trouble{Why: "it was left as a draft", since: world.PushedAt(w, pull)}
		}
	}
	found := cmp.Or(TroubleOf(w, pull), unpublishedFix(w, pull))
	if found.Why != "" && found.URL == "" && w.Record(pull.Ref).SentBack == nil && LeftToPerson(w, pull) != "" {
		found = Trouble{} // a person is at work on it, and has asked for nothing
	}
	return cmp.Or(withHanding(w, pull, found), findings(w, pull))
}

// unpublishedFix is the trouble of a fix that its agent has finished, and that is not on GitHub.
func unpublishedFix(w *world.World, pull model.Pull) Trouble {
	switch work := w.Record(pull.Ref); {
	case work.Protected != nil && work.Protected.Allowed:
		return Trouble{Why: "a writer has allowed its protected change", since: work.EndedAt}
	case work.Protected != nil:
		return Trouble{Why: "its protected change was not allowed", since: work.EndedAt}
	case work.Leftovers.WasRefused():
		return Trouble{Why: "its last fix was refused", since: work.EndedAt}
	case work.Leftovers.IsSaved() || work.Leftovers.Stranded() && len(work.Leftovers.Commits) > 0:
		return Trouble{Why: "its last fix was not published", since: work.EndedAt}
	}
	return Trouble{}
}

// TakenOver reports whether a person has made an undelivered issue their own, or ruled it out.
func TakenOver(w *world.World, issue model.Work) bool {
	item, known := w.Item(issue.Item)
	item.Assignees = list.Without(item.Assignees, func(login model.Login) bool {
		return login == w.Member(issue.Owner).OwnLogin
	})
	return !known || backlog.FirstObstacle(w, item, backlog.NotOpen, backlog.TakenByPerson, backlog.Labelled).Kind != ""
}

// abandoned reports whether anyone may take a fix: its owner has departed, or
// has left it undone for the stale time and is not about to be woken for it.
func abandoned(w *world.World, job *troubledPull) bool {
	owner := job.owner
	left := job.unlisted || signals.Participation(w, owner) != model.Active ||
		!owner.Routed && !signals.Active(w, owner).On
	if !left && job.stale {
		state := w.State.Agents[owner.Name]
		woken := signals.HasHeadStart(w, state.Pulse) && !state.Unanswered ||
			w.Dealing[owner.Name] && state.Pulse == nil
		left = !woken || owner.HostedBy(model.HostedCopilot)
	}
	return left && world.Traced(w, owner.Name)
}

// OutOfRounds says why a pull request gets no further fix.
func OutOfRounds(w *world.World, pull model.Pull) string {
	work := w.Record(pull.Ref)
	if work.Claim != nil || work.Counts.FixRounds < w.Config.Limits.FixRounds || world.TouchedSinceLastTurn(w, work) {
		return ""
	}
	return "it still needs a fix after " + prose.Plural(work.Counts.FixRounds, "round")
}
