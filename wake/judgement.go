package wake

import (
	"cmp"
	"strings"

	"example.com/gh-wake/wake/evidence"
	"example.com/gh-wake/wake/landing"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/publish"
	"example.com/gh-wake/wake/stack"
	"example.com/gh-wake/wake/train"
	"example.com/gh-wake/wake/world"
)

// A note that sends a pull request back goes into the state and into a brief.
const maxNoteBytes = 4000

// Judgement is a person's word on one pull request.
type Judgement struct {
	Pull model.Ref
	Seen string // the change that they were shown, if that is known
	Note string
	As   model.Name // empty for a person
}

func (j Judgement) word(d *decision, deed string) (model.Pull, model.Word, error) {
	ref := d.Spelled(j.Pull)
	badNote := model.CheckText("the note", j.Note, maxNoteBytes, false)
	if err := cmp.Or(byWriter(d, j.As, deed+" "+ref.String()), badNote); err != nil {
		return model.Pull{}, model.Word{}, err
	}
	pull, word, err := wordOn(d, ref, j.Seen)
	word.Note = prose.Mask(strings.TrimSpace(j.Note))
	return pull, word, err
}

func logWord(d *decision, event model.EventType, pull model.Pull, word model.Word) {
	d.Log(model.Event{
		Type: event, Agent: world.Owner(d.World, pull), Item: pull.Ref,
		Detail: prose.Scrub(strings.TrimSuffix("by "+string(model.Person(word.By))+": "+word.Note, ": ")),
	})
}

// Approve records an approval in the state, for a person who shares the agent's login and so cannot review on GitHub.
type Approve Judgement

func (c Approve) apply(d *decision) error {
	if planAwaits(d, c.Pull) { // on its issue, the word can mean nothing else
		return SteerPlan{Item: c.Pull, Verb: PlanApprove, Note: c.Note, As: c.As}.apply(d)
	}
	pull, word, err := Judgement(c).word(d, "approve")
	if err != nil {
		return err
	}
	forgetSendingBack(d, pull.Ref)
	record := d.Record(pull.Ref)
	record.Approved = list.With(list.Without(evidence.Approvals(d.World, pull), func(old model.Word) bool {
		return old.By == word.By
	}), word)
	d.PutWork(record)
	logWord(d, model.EventApproved, pull, word)
	said := pull.Ref.String() + " is approved, as it is now"
	if rule := evidence.WhyUnreviewed(d.World, pull, evidence.Verdicts(d.World, pull)); rule != "" &&
		pull.Decision != model.ChangesRequested {
		said += "; but " + rule + ", which only a review on GitHub gives"
		if d.Comment != nil {
			d.report(understood(said + "."))
		}
	}
	d.Note("%s", said)
	publish.ShowEvidence(d.Ledger)
	return nil
}

// SendBack gives a pull request back to its agent, with a note.
type SendBack Judgement

func (c SendBack) apply(d *decision) error {
	pull, word, err := Judgement(c).word(d, "send back")
	if err = cmp.Or(err, model.CheckText("the note", c.Note, maxNoteBytes, true)); err != nil {
		return err
	}
	landing.Withdraw(d.Ledger, pull.Ref)
	for _, lock := range world.RelatedLocks(d.World, pull.Ref) {
		if work := d.Work(lock); work.Parked != nil && work.Parked.Awaits == "" {
			ledger.Unpark(d.Ledger, lock, "sent back by "+string(model.Person(word.By)))
		}
	}
	record := d.Record(pull.Ref)
	record.SentBack, record.Approved, record.Counts = &word, nil, model.Counts{}
	d.PutWork(record)
	logWord(d, model.EventSentBack, pull, word)
	d.Enqueue(pull.Ref, "", model.SentBack{Word: word})
	d.Note("%s goes back to %s", pull.Ref, world.Owner(d.World, pull))
	return nil
}

// Drop closes a pull request and parks its issue. What stands on it waits.
type Drop Judgement

func (c Drop) apply(d *decision) error {
	if d.Comment != nil {
		saidAt := d.Comment.At
		d.Comment.At = d.Now // it is meant whatever was pushed since
		defer func() { d.Comment.At = saidAt }()
	}
	pull, word, err := Judgement(c).word(d, "drop")
	if err != nil {
		return err
	}
	landing.Withdraw(d.Ledger, pull.Ref)
	record := d.Record(pull.Ref)
	record.Closing = true
	d.PutWork(record)
	why := strings.TrimSuffix(string(model.Person(word.By))+" dropped it: "+word.Note, ": ")
	ledger.StopTurn(d.Ledger, record.Lock(), "its pull request was dropped")
	logWord(d, model.EventDropped, pull, word)
	d.Enqueue(pull.Ref, "", model.Closing{Why: why + ".", Pull: true})
	d.Note("%s is dropped", pull.Ref)
	if issue, has := world.IssueWork(d.World, pull); has {
		ledger.Reject(d.Ledger, issue, pull.Ref)
		d.Note("%s is parked; for another try, run: gh wake retry %[1]s", issue.Item)
	}
	for _, other := range train.InOrder(d.World) {
		onIt := func(s model.Support) bool { return s.Pull == pull.Ref }
		if support, stands := list.Find(stack.Of(d.World, other.Ref).On, onIt); stands && support.Collided {
			d.Note("%s had given way to it, and is made to stand without it", other.Ref)
		} else if stands {
			d.Note("%s stands on it, and waits", other.Ref)
		}
	}
	return nil
}
