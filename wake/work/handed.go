package work

import (
	"slices"
	"strings"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

// withHanding adds to a pull request's trouble that a writer has handed it over. That calls for one turn, whoever
// pushed last, and also if nothing is wrong.
func withHanding(w *world.World, pull model.Pull, found Trouble) Trouble {
	record := w.Record(pull.Ref)
	handed := record.Handed
	if handed == nil || slices.ContainsFunc(record.Spans, func(s model.Span) bool {
		return s.Finished && !s.Start.At.Before(handed.Since.At)
	}) {
		return found
	}
	found.Why = strings.TrimSuffix(string(model.Person(handed.By))+" handed it over, and "+found.Why, ", and ")
	if found.URL == "" {
		found.URL, found.by, found.since = pull.URL, handed.By, handed.Since.At
	}
	return found
}

// WhyNotHanded says why no agent can be handed a pull request. It continues a sentence that starts with that.
func WhyNotHanded(w *world.World, pull model.Pull) string {
	switch {
	case pull.Ref.Repo != w.Home:
		return "is not in " + string(w.Home)
	case pull.FromFork:
		return "comes from a fork, to which gh-wake does not push"
	case pull.Head == w.Snapshot.Home.DefaultBranch || pull.Head == w.Config.Base:
		return "merges " + pull.Head + " itself, to which no agent pushes"
	}
	return ""
}

// AskedToMend returns the mention by which a writer calls an agent to a bot's pull request that is red or in conflict.
// On a person's pull request a mention asks for an answer alone, as that person may not want pushes.
func AskedToMend(w *world.World, pull model.Pull) (model.Name, model.Remark, bool) {
	if !pull.Author.IsBot() || pull.Checks != model.ChecksFailed && !pull.Conflicting ||
		world.Owner(w, pull) != "" || WhyNotHanded(w, pull) != "" {
		return "", model.Remark{}, false
	}
	for _, remark := range slices.Backward(w.Thread(pull.Ref)) {
		agent, called := list.Find(w.Roster().Members, func(m model.Member) bool {
			return m.MentionedIn(remark) && m.Status == model.Active && !m.HostedBy(model.HostedCopilot)
		})
		if called && !remark.Edited && remark.Tone == "" && w.Age(remark.At) < model.MentionWindow &&
			world.ByPerson(w, remark) && owesAnswer(w, agent, remark) {
			return agent.Name, remark, true
		}
	}
	return "", model.Remark{}, false
}
