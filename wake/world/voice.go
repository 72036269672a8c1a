package world

import (
	"cmp"
	"slices"
	"time"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// Voice returns the agent that wrote a remark, or nothing if no agent did.
func Voice(w *World, remark model.Remark) model.Name {
	if name := DeclaredVoice(w, remark); name != "" {
		return name
	}
	return inTurn(w, remark.Item, remark.Author, remark.ID, remark.At)
}

// DeclaredVoice goes by the login and the tag alone. What gh-wake has posted for an
// agent is that agent's, also under the login of another.
func DeclaredVoice(w *World, remark model.Remark) model.Name {
	if name := RelayedFor(w, remark); name != "" {
		return name
	}
	if name, ok := w.Roster().ByLogin[remark.Author]; ok && remark.Key == "" {
		return name
	}
	if remark.Tagged != "" && Trusted(w, remark.Item.Repo, remark.Author) {
		return remark.Tagged
	}
	return ""
}

// inTurn returns the agent whose unconfined turn on an item, under login, covers an event.
// Turns on other items do not count, or a person could never get a word in
// while an agent on their login is busy all night.
func inTurn(w *World, ref model.Ref, login model.Login, id string, at time.Time) model.Name {
	for _, lock := range RelatedLocks(w, ref) {
		for _, span := range w.State.Work[lock].Spans {
			if span.Covers(login, id, at) && !span.Resubmit && !span.Confined {
				return span.Agent
			}
		}
	}
	return ""
}

// RelatedLocks lists an item's locks and that of its issue or pull request.
func RelatedLocks(w *World, ref model.Ref) []model.Lock {
	locks := model.LocksOf(ref)
	work := w.State.Work[locks[0]]
	for _, other := range []model.Ref{work.Issue, work.Pull} {
		if !other.IsZero() {
			return append(locks, model.Lock{Item: other})
		}
	}
	if pull, ok := w.OpenPull(ref); ok {
		if issue, ok := IssueWork(w, pull); ok {
			locks = append(locks, issue.Lock())
		}
	}
	return locks
}

// SpeaksToAgents reports whether a remark is a writer's or an agent's, and is
// not meant for gh-wake itself or for another person.
func SpeaksToAgents(w *World, remark model.Remark) bool {
	return remark.Envelope == nil && len(remark.Commands) == 0 && !forOthers(w, remark) &&
		(Trusted(w, remark.Item.Repo, remark.Author) || RelayedFor(w, remark) != "")
}

// forOthers reports whether a remark such as "@kim what do you think?" names neither an agent nor its login.
func forOthers(w *World, remark model.Remark) bool {
	return remark.Aside && remark.Verdict == "" && !remark.Objects &&
		!slices.ContainsFunc(w.Roster().Members, func(m model.Member) bool {
			return m.MentionedIn(remark) || slices.Contains(remark.Mentions, string(m.Login))
		})
}

// ByPerson reports whether a writer, and no agent, wrote a remark.
func ByPerson(w *World, remark model.Remark) bool {
	return Voice(w, remark) == "" && SpeaksToAgents(w, remark)
}

// HasUnknownSpeaker reports whether a marked remark on an item cannot be attributed.
func HasUnknownSpeaker(w *World, ref model.Ref) bool {
	return slices.ContainsFunc(w.Thread(ref), func(remark model.Remark) bool {
		return remark.Tagged != "" && RoleUnknown(w, ref.Repo, remark.Author)
	})
}

// WhoWrote names the agent or the person behind a remark.
func WhoWrote(w *World, remark model.Remark) string {
	return cmp.Or(string(Voice(w, remark)), string(model.Person(remark.Author)))
}

// RelayedFor returns the agent for which the state knows a remark to have been posted.
func RelayedFor(w *World, remark model.Remark) model.Name {
	if remark.Key != "" {
		if write, waits := w.FindWrite(remark.Key); waits && slices.Contains(write.Logins(), remark.Author) {
			return write.Agent
		}
	}
	relay, _ := list.Newest(w.Record(remark.Item).Relays,
		func(r model.Relay) bool { return r.ID == remark.ID })
	return relay.Agent
}
