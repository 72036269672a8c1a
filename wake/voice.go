package wake

import (
	"slices"
	"time"
)

// voice returns the agent that wrote a remark, or nothing if no agent did.
func (d *decision) voice(remark Remark) Name {
	if name := d.declaredVoice(remark); name != "" {
		return name
	}
	return d.inTurn(remark.Item, remark.Author, remark.ID, remark.At)
}

// declaredVoice goes by the login and the tag alone. What gh-wake has posted for an
// agent is that agent's, also under the login of another.
func (d *decision) declaredVoice(remark Remark) Name {
	if name := d.relayedFor(remark); name != "" {
		return name
	}
	if name, ok := d.roster().byLogin[remark.Author]; ok && remark.Key == "" {
		return name
	}
	if remark.Tagged != "" && d.trusted(remark.Item.Repo, remark.Author) {
		return remark.Tagged
	}
	return ""
}

// inTurn returns the agent whose unconfined turn on an item, under login, covers an event.
// Turns on other items do not count, or a person could never get a word in
// while an agent on their login is busy all night.
func (d *decision) inTurn(ref Ref, login Login, id string, at time.Time) Name {
	for _, lock := range d.relatedLocks(ref) {
		for _, span := range d.state.Work[lock].Spans {
			if span.covers(login, id, at) && !span.Resubmit && !span.Confined {
				return span.Agent
			}
		}
	}
	return ""
}

// relatedLocks lists an item's locks and that of its issue or pull request.
func (d *decision) relatedLocks(ref Ref) []Lock {
	locks := locksOf(ref)
	work := d.state.Work[locks[0]]
	for _, other := range []Ref{work.Issue, work.Pull} {
		if !other.IsZero() {
			return append(locks, Lock{Item: other})
		}
	}
	if pull, ok := d.openPull(ref); ok {
		if issue, ok := d.issueWork(pull); ok {
			locks = append(locks, issue.Lock())
		}
	}
	return locks
}

// speaksToAgents reports whether a remark is a writer's or an agent's, and is
// not meant for gh-wake itself.
func (d *decision) speaksToAgents(remark Remark) bool {
	return remark.Envelope == nil && len(remark.Commands) == 0 && (d.trusted(remark.Item.Repo, remark.Author) || d.relayedFor(remark) != "")
}

// byPerson reports whether a writer, and no agent, wrote a remark.
func (d *decision) byPerson(remark Remark) bool {
	return d.voice(remark) == "" && d.speaksToAgents(remark)
}

// hasUnknownSpeaker reports whether a marked remark on an item cannot be attributed.
func (d *decision) hasUnknownSpeaker(ref Ref) bool {
	return slices.ContainsFunc(d.thread(ref), func(remark Remark) bool {
		return remark.Tagged != "" && d.roleUnknown(ref.Repo, remark.Author)
	})
}

// handle is what follows the @ that addresses an agent. A shared login
// addresses its person, so such an agent goes by its name.
func (m member) handle() string {
	if m.own != "" {
		return m.own.handle()
	}
	return string(m.Name)
}

func (m member) mentionedIn(remark Remark) bool { return slices.Contains(remark.Mentions, m.handle()) }

// Span is a turn on an item. It tells the agent's words from its person's
// where both use one login.
type Span struct {
	Agent Name    `json:"agent"`
	Login Login   `json:"login"`
	Start Moment  `json:"start"`
	End   *Moment `json:"end,omitempty"`
	Head  string  `json:"head,omitempty"` // the pull request's commit at the start
	// Finished means that it was a fix that ran to its end, and so has read the comments before it.
	Finished bool `json:"finished,omitempty"`
	// Resubmit means that no agent ran, and so nothing was read.
	Resubmit bool `json:"resubmit,omitempty"`
	// Confined means that the agent had no login, so all that it said is tagged.
	Confined bool `json:"confined,omitempty"`
}

func (s Span) covers(login Login, id string, at time.Time) bool {
	return login == s.Login && s.Start.precedes(id, at) && (s.End == nil || !s.End.precedes(id, at))
}

func (d *decision) whoWrote(remark Remark) string {
	if name := d.voice(remark); name != "" {
		return string(name)
	}
	return string(person(remark.Author))
}
