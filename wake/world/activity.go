package world

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
)

// Act is one piece of evidence that an agent acted or was addressed.
type Act struct {
	ID   string // empty if it cannot be told apart within a second
	At   time.Time
	What string
}

// Trace is an agent's latest activity on GitHub.
type Trace struct {
	Own      []Act // the newest, and any close enough to it to be newer in truth
	doubtful bool  // a remark may be its own, or hold it, but the author's role is unreadable
}

// AllTraces is the recent activity of every agent.
type AllTraces struct {
	byAgent map[model.Name]*Trace
	unread  []model.Repo
}

// Of returns one agent's activity.
func (t *AllTraces) Of(name model.Name) *Trace {
	return Remember(&t.byAgent, name, func() *Trace { return &Trace{} })
}

func (t *Trace) latestOwn() (newest Act) {
	for _, own := range t.Own {
		if !own.At.Before(newest.At) {
			newest = own
		}
	}
	return newest
}

func (t *Trace) did(id string, at time.Time, format string, args ...any) {
	if horizon := t.latestOwn().At.Add(-2 * model.ClockSlack); !at.Before(horizon) {
		t.Own = list.Without(t.Own, func(old Act) bool { return old.At.Before(at.Add(-2 * model.ClockSlack)) })
		t.Own = append(t.Own, Act{id, at, fmt.Sprintf(format, args...)})
	}
}

// Traces attributes recent activity to agents, in one pass for all of them.
func Traces(w *World) *AllTraces {
	if w.traces != nil {
		return w.traces
	}
	all := &AllTraces{}
	for _, repo := range watched(w) {
		activity, sawFeed := w.Activity(repo)
		pulls, sawPulls := w.Pulls(repo)
		if !sawFeed || !sawPulls {
			all.unread = append(all.unread, repo)
		}
		for _, remark := range remarks(w, repo) {
			traceRemark(w, all, remark)
		}
		for _, pull := range pulls {
			if name := pullAuthor(w, pull); name != "" && !openedByUs(w, pull) {
				all.Of(name).did("", pull.CreatedAt, "opened %s", pull.Ref)
			}
		}
		tracePushes(w, all, repo, activity.Pushes, pulls)
	}
	w.traces = all
	return all
}

// Traced reports whether all that an agent did lately could be read.
func Traced(w *World, name model.Name) bool {
	all := Traces(w)
	return len(all.unread) == 0 && !all.Of(name).doubtful
}

// MayJudgeIdle reports whether enough could be read to tell if an agent is at work. Another repository matters only
// while the agent may be working on a claim there, or one that cannot be read would keep everybody asleep.
func MayJudgeIdle(w *World, name model.Name) bool {
	all, state := Traces(w), w.State.Agents[name]
	mayWorkThere := func(work model.Work) bool {
		return slices.Contains(all.unread, work.Item.Repo) && state.TurnEnd == nil &&
			w.Age(times.Latest(work.Claim.TakenAt, state.SeenAt)) <= w.Config.Windows.Stale
	}
	return !all.Of(name).doubtful && (len(all.unread) == 0 ||
		!slices.Contains(all.unread, w.Home) && !slices.ContainsFunc(ClaimsOf(w, name), mayWorkThere))
}

func traceRemark(w *World, all *AllTraces, remark model.Remark) {
	about := remark.Tagged
	if about == "" && remark.Envelope != nil {
		named, _ := w.Roster().Find(remark.Envelope.Agent)
		about = named.Name
	}
	if about != "" && RoleUnknown(w, remark.Item.Repo, remark.Author) {
		all.Of(about).doubtful = true
	}
	name := Voice(w, remark)
	switch {
	case name == "" || remark.Envelope != nil || len(remark.Commands) > 0 && DeclaredVoice(w, remark) == "":
	case remark.Key != "" || RelayedFor(w, remark) != "": // gh-wake may post it long after the turn
	case remark.Kind == model.Opening:
		all.Of(name).did("", remark.At, "opened %s", remark.Item)
	case remark.Kind == model.Review:
		all.Of(name).did(remark.ID, remark.At, "reviewed %s", remark.Item)
	default:
		all.Of(name).did(remark.ID, remark.At, "commented on %s", remark.Item)
	}
}

// tracePushes credits a push to the agent of that login or, under a shared
// login, to the one that has claimed the branch.
func tracePushes(w *World, all *AllTraces, repo model.Repo, pushes []model.Push, pulls []model.Pull) {
	claimed := map[string]model.Work{}
	for _, work := range w.WorkWhere(func(r model.Work) bool { return r.Claim != nil }) {
		if work.Item.Repo == repo && work.Duty == model.DutyWork {
			claimed[work.Branch] = work
		}
	}
	ours := map[string]bool{} // gh-wake's rebases and merges are no sign that an agent is at work
	for _, landed := range w.State.Landing.Landed {
		ours[landed.Commit], ours[landed.Head] = true, true
	}
	for _, pull := range pulls {
		if e := rebased(w, pull); e != nil {
			for _, head := range list.With(e.Former[1:], e.Head) {
				ours[head] = true
			}
		}
		if work, ok := IssueWork(w, pull); ok && work.Claim != nil && !pull.FromFork {
			claimed[pull.Head] = work
		}
	}
	// A claim must not go stale because the feed is crowded.
	for _, branch := range slices.Sorted(maps.Keys(claimed)) {
		if work := claimed[branch]; branch != "" && !InLiveTurn(w, work) {
			if push, found := LastPush(w, repo, branch, w.Now.Add(-w.Config.Windows.Stale)); found &&
				!slices.Contains(pushes, push) {
				pushes = list.With(pushes, push)
			}
		}
	}
	for _, push := range pushes {
		name, own := w.Roster().ByLogin[push.Actor]
		if work, ok := claimed[push.Branch]; !own && ok && worksUnder(w, work, push.Actor) {
			name = work.Claim.Agent
		}
		if name != "" && !ours[push.Commit] {
			all.Of(name).did("", push.At, "pushed to %s", repo)
		}
	}
}

// worksUnder reports whether login is one that the owner of some work acts as.
func worksUnder(w *World, work model.Work, login model.Login) bool {
	return login != "" && (login == work.Login || login == w.Member(work.Owner).Login)
}

// LastOwn returns an agent's newest own activity, on GitHub or in the state.
func LastOwn(w *World, name model.Name) Act {
	own := Traces(w).Of(name).latestOwn()
	if seen := w.State.Agents[name].SeenAt; !seen.Before(own.At) && !seen.IsZero() {
		return Act{At: seen, What: "checked in"}
	}
	return own
}

// LastReceived returns the newest thing that a writer asked of an agent
// within the active window.
func LastReceived(w *World, agent model.Member) (newest Act) {
	got := func(at time.Time, format string, args ...any) {
		if at.After(newest.At) {
			newest = Act{At: at, What: fmt.Sprintf(format, args...)}
		}
	}
	for _, remark := range MentionsOf(w, agent) {
		got(remark.At, "was mentioned in %s", remark.Item)
	}
	for _, pull := range RequestedPulls(w) {
		if request, ok := RequestOf(w, agent, pull); ok {
			got(request.At, "was asked to review %s", pull.Ref)
		}
	}
	for _, pull := range pullsOf(w, agent.Name) {
		for _, remark := range w.Thread(pull.Ref) {
			if w.Age(remark.At) <= w.Config.Windows.Active && remark.Kind != model.Opening &&
				Voice(w, remark) != agent.Name && SpeaksToAgents(w, remark) {
				got(remark.At, "got a %s on %s", remark.Kind, pull.Ref)
			}
		}
	}
	for _, ref := range Assigned(w, agent) {
		if item, ok := w.Item(ref); ok {
			if change, ok := Assignment(w, agent, item); ok {
				got(change.At, "was assigned %s", ref)
			}
		}
	}
	return newest
}

// RenewedAt returns when a claim was last kept alive, by being taken or by its agent acting.
func RenewedAt(w *World, work model.Work) time.Time {
	renewed := times.Latest(work.Claim.TakenAt, LastOwn(w, work.Claim.Agent).At)
	if w.Member(work.Claim.Agent).OwnLogin == "" {
		for _, remark := range w.Thread(work.Item) {
			if remark.Envelope == nil && worksUnder(w, work, remark.Author) {
				renewed = times.Latest(renewed, remark.At)
			}
		}
	}
	return renewed
}
