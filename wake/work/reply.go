package work

import (
	"slices"

	"example.com/gh-wake/wake/backlog"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

var replyKind = kind{
	name: model.KindReply, find: replies, pulse: model.PulseMention,
	action: "answer the mention in %s", gone: "the mention has been answered",
}

// Agents answer each other at most this often in a row.
const maxAgentAnswers = 3

// replies lists the open items in which an agent owes an answer.
func replies(w *world.World, agent model.Member) (entries []model.Entry) {
	add := func(ref model.Ref, mention model.Mention) {
		if slices.ContainsFunc(entries, func(e model.Entry) bool { return e.Item == ref }) ||
			backlog.LockObstacle(w, model.Lock{Item: ref, Duty: model.DutyReply}, agent.Name).Kind != "" {
			return
		}
		if item, ok := passing(w, ref, backlog.NotOpen); ok {
			entries = append(entries, model.Entry{
				Item: item.Ref, Kind: model.KindReply, Title: item.Title,
				Why: mention.Why, URL: mention.URL, Since: mention.At,
			})
		}
	}
	for _, lock := range model.SortedLocks(world.Records(w).Owed) {
		for _, mention := range w.Work(lock).Owed {
			if mention.Agent == agent.Name && StillOwed(w, lock.Item, mention) {
				add(lock.Item, mention)
			}
		}
	}
	for _, remark := range world.MentionsOf(w, agent) {
		if owesAnswer(w, agent, remark) && !answeredByWork(w, agent, remark) {
			why := world.WhoWrote(w, remark) + " mentioned it"
			add(remark.Item, model.Mention{Why: why, URL: remark.URL, At: remark.At})
		}
	}
	return entries
}

// StillOwed reports whether the agent of a kept mention has not been seen to write on the item since.
func StillOwed(w *world.World, ref model.Ref, mention model.Mention) bool {
	return !slices.ContainsFunc(w.Thread(ref), func(later model.Remark) bool {
		return later.Envelope == nil && later.At.After(mention.At) && world.Voice(w, later) == mention.Agent
	})
}

func owesAnswer(w *world.World, agent model.Member, mention model.Remark) bool {
	thread := w.Thread(mention.Item)
	at := slices.IndexFunc(thread, func(remark model.Remark) bool { return remark.ID == mention.ID })
	if slices.ContainsFunc(thread[at+1:], func(later model.Remark) bool {
		return later.Envelope == nil && world.Voice(w, later) == agent.Name
	}) {
		return false
	}
	if slices.ContainsFunc(w.Record(mention.Item).Spans, func(fix model.Span) bool {
		return fix.Finished && fix.Agent == agent.Name && !fix.Start.Precedes(mention.ID, mention.At)
	}) {
		return false // its brief has quoted the mention
	}
	return world.Voice(w, mention) == "" || agentAnswers(w, thread) < maxAgentAnswers
}

// agentAnswers counts how often agents have answered each other since a person last spoke.
func agentAnswers(w *world.World, thread []model.Remark) (answers int) {
	var previous model.Name
	for _, remark := range thread {
		switch voice := world.Voice(w, remark); {
		case voice == "" && world.ByPerson(w, remark):
			answers, previous = 0, ""
		case voice != "" && voice != previous:
			if previous != "" {
				answers++
			}
			previous = voice
		}
	}
	return answers
}
