package wake

import (
	"cmp"
	"slices"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/handover"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/publish"
	"example.com/gh-wake/wake/world"
)

// The state keeps an answer whole, for the briefs.
const maxAnswerBytes = 4000

// GiveAnswer answers the open questions of an item, or of its issue or pull request.
type GiveAnswer struct {
	Item  model.Ref
	Agent model.Name // in place of Item, for the questions of a handoff that has none
	Text  string     // may be an option's number
	As    model.Name // empty for a person
}

func (c GiveAnswer) apply(d *decision) error {
	if err := cmp.Or(onlyWriter(d.World, c.As, "answer a question"),
		model.CheckText("the answer", c.Text, maxAnswerBytes, true)); err != nil {
		return err
	}
	c.Text = prose.Mask(c.Text)
	if c.Item.IsZero() {
		return handover.Answer(d.Ledger, c.Agent, c.Text)
	}
	ref := d.Spelled(c.Item)
	var locks []model.Lock
	d.Leniently(func() { locks = world.RelatedLocks(d.World, ref) })
	if pull := d.Record(ref).Pull; !pull.IsZero() {
		locks = append(locks, model.LocksOf(pull)[1:]...)
	}
	for _, lock := range locks {
		work := d.Work(lock)
		if work.Awaits(model.WaitQuestion) &&
			!slices.ContainsFunc(work.Questions, work.Waits) { // an earlier release kept only the reason
			work.Questions = []model.Inquiry{{Agent: work.Owner, Text: work.Parked.Reason, Parks: true}}
			d.PutWork(work)
		}
		if slices.ContainsFunc(work.Questions, work.Waits) {
			return c.answer(d, work)
		}
	}
	return fault.Failed.Errorf("%s has no open question; to see what waits, run: gh wake status", ref)
}

func (c GiveAnswer) answer(d *decision, work model.Work) error {
	var last model.Inquiry
	for i, q := range work.Questions {
		if !work.Waits(q) {
			continue
		}
		var fits bool
		if q.Answer, fits = q.Choice(c.Text); !fits {
			return fault.Misused.Errorf("the question on %s has %s; give the number of one, or answer in words",
				work.Item, prose.Plural(len(q.Options), "option"))
		}
		q.By, q.At = d.Actor(), d.Now
		d.Leniently(func() { publish.NoteAnswer(d.Ledger, work.Lock(), i, q, "") })
		last = q
	}
	d.Enqueue(work.Item, "", model.PersonsAnswer{
		By: last.By, To: last.Agent, Text: publish.FitToPost(d.World, last.Answer, model.MaxTextBytes),
	})
	if work.Awaits(model.WaitQuestion) {
		d.Leniently(func() { ledger.Unpark(d.Ledger, work.Lock(), "answered by "+string(model.Person(last.By))) })
	}
	d.Note("%s gets your answer with its next turn on %s: %s", last.Agent, work.Item, prose.Scrub(last.Answer))
	return nil
}

// onlyWriter refuses agents and bots what takes a person's word.
func onlyWriter(w *world.World, as model.Name, deed string) error {
	if err := world.OnlyPerson(w, as, deed); err != nil || !w.Actor().IsBot() {
		return err
	}
	return fault.Denied.Errorf("%s is no person, and only a person may %s; run this under your own login",
		w.Actor(), deed)
}
