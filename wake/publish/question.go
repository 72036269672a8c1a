package publish

import (
	"slices"
	"strings"

	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/waits"
	"example.com/gh-wake/wake/world"
)

// The comment has all of a question. The state keeps this much for the briefs.
const (
	keptQuestions     = 5
	keptQuestionBytes = 2000
)

// Inquire posts an agent's question, notifies the people who can answer it, and keeps it until one has.
func Inquire(l *ledger.Ledger, lock model.Lock, q model.Inquiry) {
	l.Enqueue(lock.Item, q.Agent, keepQuestion(l, lock, q))
}

func keepQuestion(l *ledger.Ledger, lock model.Lock, q model.Inquiry) model.Question {
	q.Options = list.Map(q.Options, func(option string) string { return prose.OneLine(masked(option)) })
	message := model.Question{Text: FitToPost(l.World, q.WithOptions(), model.MaxTextBytes), GoesOn: !q.Parks}
	q.Text = prose.Cut(masked(q.Text), keptQuestionBytes)
	l.Leniently(func() {
		work := l.Work(lock)
		// What was set going again without an answer would seem open once more.
		work.Questions = list.Without(work.Questions, func(old model.Inquiry) bool { return old.Parks && old.By == "" })
		q.Since = world.MomentAt(l.World, l.Now, lock.Item)
		work.Questions = list.Tail(list.With(work.Questions, q), keptQuestions)
		l.PutWork(work)
		message.To = ledger.MentionOrDefer(l, lock.Item, model.WaitQuestion, ledger.PeopleFor(l.World, work))
		if q.Parks {
			ledger.ParkForPerson(l, lock, model.WaitQuestion, string(q.Agent)+" asks: "+q.Text)
		} else {
			announceQuestion(l, lock.Item, q)
		}
	})
	return message
}

func announceQuestion(l *ledger.Ledger, item model.Ref, q model.Inquiry) {
	wait := waits.OfQuestion(item, q)
	wait.Why = prose.Clip(wait.Why)
	l.Log(waits.Announcement(wait))
}

// AskFromHandoff puts the open questions of an agent's handoff to a person, but for those that it has asked before.
// The work goes on meanwhile.
func AskFromHandoff(l *ledger.Ledger, h model.Handoff) {
	if h.By != model.Author(h.Agent) {
		return
	}
	for _, text := range h.UnplacedQuestions() {
		announceQuestion(l, model.Ref{}, model.Inquiry{Agent: h.Agent, Text: text})
	}
	if len(h.Work) == 0 {
		return
	}
	work := l.Record(h.Work[0].Item)
	texts := list.Without(h.Questions, func(text string) bool {
		return slices.ContainsFunc(work.Questions, func(q model.Inquiry) bool {
			return strings.Contains(q.Text, masked(text))
		})
	})
	if len(texts) > 0 {
		message := keepQuestion(l, work.Lock(), model.Inquiry{Agent: h.Agent, Text: strings.Join(texts, "\n\n")})
		message.Handoff = h.Agent
		l.Enqueue(work.Item, "", message)
	}
}

// SettleQuestions takes a writer's first comment after a question for its answer.
func SettleQuestions(l *ledger.Ledger, lock model.Lock) {
	for i, q := range l.Work(lock).Questions {
		if !l.Work(lock).Waits(q) {
			continue
		}
		if reply, found := list.Find(l.Thread(lock.Item), func(r model.Remark) bool {
			return r.Kind != model.Opening && q.Since.Precedes(r.ID, r.At) && world.ByPerson(l.World, r)
		}); found {
			q.By, q.At, q.Comment = reply.Author, reply.At, reply.ID
			NoteAnswer(l, lock, i, q, reply.URL)
		}
	}
}

// NoteAnswer stores an answered question. If no turn would come to read it, its agent owes a reply.
func NoteAnswer(l *ledger.Ledger, lock model.Lock, index int, q model.Inquiry, url string) {
	work := l.Work(lock)
	work.Questions = slices.Clone(work.Questions)
	work.Questions[index] = q
	l.PutWork(work)
	l.Log(model.Event{
		Type: model.EventAnswered, Agent: q.Agent, Item: lock.Item, Detail: "by " + string(model.Person(q.By)),
	})
	_, isPull := l.OpenPull(lock.Item)
	if q.Parks || lock.Duty == model.DutyWork && work.Pull.IsZero() && !isPull {
		return
	}
	reply := l.Work(model.Lock{Item: lock.Item, Duty: model.DutyReply})
	reply.Owed = list.With(reply.Owed, model.Mention{
		Agent: q.Agent, Why: string(model.Person(q.By)) + " answered its question", URL: url, At: q.At,
	})
	l.PutWork(reply)
}
