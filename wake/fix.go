package wake

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// trouble is why a pull request needs its owner again. The zero value is none.
type trouble struct {
	why   string
	url   string
	since time.Time
}

func (d *decision) troubleOf(pull Pull) trouble {
	pushedAt := d.pushedAt(pull)
	if remark, ok := d.feedbackOn(pull); ok {
		verb := "commented"
		if remark.Verdict == RequestChanges {
			verb = "asked for changes"
		}
		return trouble{fmt.Sprintf("%s %s", d.whoWrote(remark), verb), remark.URL, remark.At}
	}
	switch {
	case pull.Checks == ChecksFailed:
		return trouble{why: "its checks failed", since: pushedAt}
	case pull.Conflicting:
		return trouble{why: "it conflicts with " + pull.Base, since: pushedAt}
	}
	return trouble{}
}

// fixes lists the pull requests that an agent should mend: its own, then those
// that their owners have left.
func (d *decision) fixes(agent member) []Entry {
	var own, left []Entry
	for _, job := range d.repairs() {
		switch entry := job.entry; {
		case job.owner.Name == agent.Name:
			if d.lockObstacle(entry.lock(), agent.Name).Kind == "" {
				own = append(own, entry)
			}
		case !job.pull.FromFork && d.abandoned(job) && d.lockObstacle(entry.lock(), agent.Name).Kind == "" && d.suits(agent, job.pull):
			entry.Why += ", and its owner " + string(job.owner.Name) + " has left it"
			left = append(left, entry)
		}
	}
	return append(own, left...)
}

// repair is what is the same for every agent about a pull request in trouble.
type repair struct {
	pull     Pull
	entry    Entry
	owner    member
	unlisted bool // its owner has left the roster
	stale    bool // no turn has been spent on it for the stale time
}

func (d *decision) repairs() []*repair {
	sets := d.pullSets()
	if sets.repairs != nil {
		return sets.repairs
	}
	for _, pull := range d.pullsThatAre(inTrouble) {
		found, _ := d.fixNeeded(pull)
		since := found.since
		if spans := d.state.Work[Lock{Item: pull.Ref}].Spans; len(spans) > 0 {
			since = latest(since, spans[len(spans)-1].Start.At)
		}
		_, listed := d.roster().byName[d.owner(pull)]
		sets.repairs = append(sets.repairs, &repair{
			pull: pull, owner: d.member(d.owner(pull)), unlisted: !listed, stale: d.age(since) > d.Config.Windows.Stale,
			entry: Entry{Item: pull.Ref, Kind: KindFix, Title: pull.Title, Why: found.why, URL: found.url, since: found.since},
		})
	}
	return sets.repairs
}

func (d *decision) fixNeeded(pull Pull) (trouble, bool) {
	found := remember(&d.memo.troubles, pull.Ref, func() trouble { return d.findFix(pull) })
	return found, found.why != ""
}

func (d *decision) findFix(pull Pull) trouble {
	if issue, ok := d.issueWork(pull); ok {
		if issue.Claim != nil || issue.Parked != nil || d.leftAsDraft(issue) {
			return trouble{} // whoever has the issue has its pull request
		}
		if issue.Pull.IsZero() && d.takenOver(issue) {
			return trouble{}
		}
		if pull.Draft && issue.Pull.IsZero() {
			return trouble{why: "it was left as a draft", since: d.pushedAt(pull)}
		}
	}
	return cmp.Or(d.troubleOf(pull), d.unpublishedFix(pull))
}

// unpublishedFix is the trouble of a fix that its agent has finished, and that is not on GitHub.
func (d *decision) unpublishedFix(pull Pull) trouble {
	switch work := d.state.Work[Lock{Item: pull.Ref}]; {
	case work.Protected != nil && work.Protected.Allowed:
		return trouble{why: "a writer has allowed its protected change", since: work.EndedAt}
	case work.Protected != nil:
		return trouble{why: "its protected change was not allowed", since: work.EndedAt}
	case work.Leftovers.refused():
		return trouble{why: "its last fix was refused", since: work.EndedAt}
	case work.Leftovers.saved() || work.Leftovers.stranded() && len(work.Leftovers.Commits) > 0:
		return trouble{why: "its last fix was not published", since: work.EndedAt}
	}
	return trouble{}
}

// takenOver reports whether a person has made an undelivered issue their own, or ruled it out.
func (d *decision) takenOver(issue Work) bool {
	item, known := d.item(issue.Item)
	item.Assignees = without(item.Assignees, func(login Login) bool { return login == d.member(issue.Owner).own })
	return !known || firstObstacle(item, d.notOpen, d.takenByPerson, d.labelled).Kind != ""
}

// abandoned reports whether anyone may take a fix: its owner has departed, or
// has left it undone for the stale time and is not about to be woken for it.
func (d *decision) abandoned(job *repair) bool {
	owner := job.owner
	left := job.unlisted || d.participation(owner) != Active || !owner.routed && !d.active(owner).On
	if !left && job.stale {
		state := d.state.Agents[owner.Name]
		woken := d.hasHeadStart(state.Pulse) && !state.Unanswered || d.dealing[owner.Name] && state.Pulse == nil
		left = !woken || owner.hostedBy(HostedCopilot)
	}
	return left && d.traced(owner.Name)
}

// suits reports whether a pull request's issue has a label that the agent is limited to.
func (d *decision) suits(agent member, pull Pull) bool {
	if len(agent.Labels) == 0 {
		return true
	}
	return slices.ContainsFunc(with(pull.Closes, d.state.Work[Lock{Item: pull.Ref}].Issue), func(ref Ref) bool {
		if ref.IsZero() {
			return false
		}
		item, _ := d.item(ref)
		return agent.takes(item)
	})
}

// outOfRounds says why a pull request gets no further fix.
func (d *decision) outOfRounds(pull Pull) string {
	work := d.state.Work[Lock{Item: pull.Ref}]
	if work.Claim != nil || work.Counts.FixRounds < d.Config.Limits.FixRounds || d.touchedSinceLastTurn(work) {
		return ""
	}
	return "it still needs a fix after " + plural(work.Counts.FixRounds, "round")
}
