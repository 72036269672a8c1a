package wake

import (
	"fmt"
	"time"
)

// deed is one piece of evidence that an agent acted or was addressed.
type deed struct {
	id   string // empty if it cannot be told apart within a second
	at   time.Time
	what string
}

// trace is an agent's latest activity on GitHub.
type trace struct {
	own      []deed // the newest, and any close enough to it to be newer in truth
	received deed
	doubtful bool // a remark may be its own, or hold it, but the author's role is unreadable
}

type traces struct {
	byAgent map[Name]*trace
	known   bool
}

func (t *traces) of(name Name) *trace {
	if t.byAgent[name] == nil {
		t.byAgent[name] = &trace{}
	}
	return t.byAgent[name]
}

func (t *trace) latestOwn() (newest deed) {
	for _, own := range t.own {
		if !own.at.Before(newest.at) {
			newest = own
		}
	}
	return newest
}

func (t *trace) did(id string, at time.Time, format string, args ...any) {
	if horizon := t.latestOwn().at.Add(-2 * clockSlack); !at.Before(horizon) {
		t.own = without(t.own, func(old deed) bool { return old.at.Before(at.Add(-2 * clockSlack)) })
		t.own = append(t.own, deed{id, at, fmt.Sprintf(format, args...)})
	}
}

func (t *trace) got(at time.Time, format string, args ...any) {
	if at.After(t.received.at) {
		t.received = deed{at: at, what: fmt.Sprintf(format, args...)}
	}
}

// ownTraces attributes recent activity to agents, in one pass for all of them.
func (d *decision) ownTraces() *traces {
	if d.traces != nil {
		return d.traces
	}
	all := &traces{byAgent: map[Name]*trace{}, known: true}
	for _, repo := range d.watched() {
		activity, sawFeed := d.activity(repo)
		pulls, sawPulls := d.pulls(repo)
		all.known = all.known && sawFeed && sawPulls
		for _, remark := range d.remarks(repo) {
			d.traceRemark(all, remark)
		}
		for _, pull := range pulls {
			if name := d.pullAuthor(pull); name != "" && !d.openedByUs(pull) {
				all.of(name).did("", pull.CreatedAt, "opened %s", pull.Ref)
			}
		}
		d.tracePushes(all, repo, activity.Pushes, pulls)
	}
	d.traces = all
	return all
}

// traced reports whether all that an agent did lately could be read.
func (d *decision) traced(name Name) bool {
	all := d.ownTraces()
	return all.known && !all.of(name).doubtful
}

func (d *decision) traceRemark(all *traces, remark Remark) {
	about := remark.Tagged
	if about == "" && remark.Envelope != nil {
		named, _ := d.roster().find(remark.Envelope.Agent)
		about = named.Name
	}
	if about != "" && d.roleUnknown(remark.Item.Repo, remark.Author) {
		all.of(about).doubtful = true
	}
	name := d.voice(remark)
	switch {
	case name == "" || remark.Envelope != nil || len(remark.Commands) > 0 && d.declaredVoice(remark) == "":
	case remark.Key != "" || d.relayedFor(remark) != "": // gh-wake may post it long after the turn
	case remark.Kind == Opening:
		all.of(name).did("", remark.At, "opened %s", remark.Item)
	case remark.Kind == Review:
		all.of(name).did(remark.ID, remark.At, "reviewed %s", remark.Item)
	default:
		all.of(name).did(remark.ID, remark.At, "commented on %s", remark.Item)
	}
}

// tracePushes credits a push to the agent of that login or, under a shared
// login, to the one that has claimed the branch.
func (d *decision) tracePushes(all *traces, repo Repo, pushes []Push, pulls []Pull) {
	claimed := map[string]Work{}
	for _, lock := range d.locks() {
		if work := d.state.Work[lock]; work.Claim != nil && lock.Item.Repo == repo && lock.Duty == DutyWork {
			claimed[work.Branch] = work
		}
	}
	for _, pull := range pulls {
		if work, ok := d.issueWork(pull); ok && work.Claim != nil && !pull.FromFork {
			claimed[pull.Head] = work
		}
	}
	for _, push := range pushes {
		name, own := d.roster().byLogin[push.Actor]
		if work, ok := claimed[push.Branch]; !own && ok && d.worksUnder(work, push.Actor) {
			name = work.Claim.Agent
		}
		if name != "" {
			all.of(name).did("", push.At, "pushed to %s", repo)
		}
	}
}

// worksUnder reports whether login is one that the owner of some work acts as.
func (d *decision) worksUnder(work Work, login Login) bool {
	return login != "" && (login == work.Login || login == d.member(work.Owner).Login)
}

// lastOwn returns an agent's newest own activity, on GitHub or in the state.
func (d *decision) lastOwn(name Name) deed {
	own := d.ownTraces().of(name).latestOwn()
	if seen := d.state.Agents[name].SeenAt; !seen.Before(own.at) && !seen.IsZero() {
		return deed{at: seen, what: "checked in"}
	}
	return own
}

// lastReceived returns the newest thing that a writer asked of an agent
// within the active window.
func (d *decision) lastReceived(agent member) deed {
	var t trace
	recent := func(at time.Time) bool { return d.age(at) <= d.Config.Windows.Active }
	for _, remark := range d.mentionsOf(agent) {
		t.got(remark.At, "was mentioned in %s", remark.Item)
	}
	for _, pull := range d.pullsThatAre(requested) {
		if request, ok := d.requestOf(agent, pull); ok {
			t.got(request.At, "was asked to review %s", pull.Ref)
		}
	}
	for _, pull := range d.pullsOf(agent.Name) {
		for _, remark := range d.thread(pull.Ref) {
			if recent(remark.At) && remark.Kind != Opening && d.voice(remark) != agent.Name && d.speaksToAgents(remark) {
				t.got(remark.At, "got a %s on %s", remark.Kind, pull.Ref)
			}
		}
	}
	for _, ref := range d.assigned(agent) {
		if item, ok := d.item(ref); ok {
			if change, ok := d.assignment(agent, item); ok {
				t.got(change.At, "was assigned %s", ref)
			}
		}
	}
	return t.received
}
