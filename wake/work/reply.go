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
func replies(w *world.World, agent model.Member) []model.Entry {
	var entries []model.Entry
	for _, mention := range world.MentionsOf(w, agent) {
		listed := slices.ContainsFunc(entries, func(e model.Entry) bool { return e.Item == mention.Item })
		if listed || !owesAnswer(w, agent, mention) ||
			backlog.LockObstacle(w, model.Lock{Item: mention.Item, Duty: model.DutyReply}, agent.Name).Kind != "" {
			continue
		}
		if item, ok := w.Item(mention.Item); ok && backlog.NotOpen(w, item).Kind == "" {
			entries = append(entries, model.Entry{
				Item: item.Ref, Kind: model.KindReply, Title: item.Title,
				Why: world.WhoWrote(w, mention) + " mentioned it", URL: mention.URL, Since: mention.At,
			})
		}
	}
	return entries
}

func owesAnswer(w *world.World, agent model.Member, mention model.Remark) bool {
	thread := w.Thread(mention.Item)
	at := slices.IndexFunc(thread, func(remark model.Remark) bool { return remark.ID == mention.ID })
	if slices.ContainsFunc(thread[at+1:], func(later model.Remark) bool {
		return later.Envelope == nil && world.Voice(w, later) == agent.Name
	}) {
		return false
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
