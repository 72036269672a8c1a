package wake

import (
	"slices"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/publish"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/world"
)

const maxAllowedFiles = 1000

// Allow lets an item's work have exactly the protected files that were shown to a writer.
type Allow struct {
	Item model.Ref
	As   model.Name // empty for a person
}

func (c Allow) apply(d *decision) error {
	ref := d.Spelled(c.Item)
	if err := world.OnlyPerson(d.World, c.As, "allow "+ref.String()); err != nil {
		return err
	} else if d.Actor().IsBot() {
		return fault.Denied.Errorf("%s is no person, and only a person may allow %s; run this under your own login",
			d.Actor(), ref)
	}
	var locks []model.Lock
	d.Leniently(func() { locks = world.RelatedLocks(d.World, ref) })
	i := slices.IndexFunc(locks, func(lock model.Lock) bool { return d.State.Work[lock].Protected != nil })
	if i < 0 {
		return fault.Failed.Errorf("no protected change of %s waits for a writer; to see what does, run: "+
			"gh wake status", ref)
	}
	work := d.Work(locks[i])
	held, paths := *work.Protected, publish.DescribePaths(publish.PathsOf(work.Protected.Contents))
	switch {
	case held.Allowed:
		d.Note("%s may change %s already", work.Item, paths)
		return nil
	case !publish.ShownBeforeSaid(d.World, work.Item, held):
		return fault.Failed.Errorf("the protected change of %s was shown only after this was said; "+
			"read it, and then allow it anew", work.Item)
	}
	held.Allowed, work.Protected = true, &held
	work.Allowed = slices.Concat(list.Without(work.Allowed, func(c model.Content) bool {
		return slices.Contains(held.Contents, c)
	}), held.Contents)
	work.Allowed = list.Tail(work.Allowed, maxAllowedFiles)
	d.PutWork(work)
	why := "allowed by " + string(model.Person(d.Actor()))
	d.Log(model.Event{
		Type: model.EventAllowed, Agent: work.Owner, Item: work.Item, Detail: prose.Scrub(why + ": " + paths),
	})
	if work.Parked != nil && work.Parked.Awaits == model.WaitProtected {
		d.Leniently(func() { ledger.Unpark(d.Ledger, work.Lock(), why) })
	}
	d.Note("%s may change %s, exactly as shown", work.Item, paths)
	return nil
}

// Publish hands in the work of a claim outside a bridge's turn. One of Submission and Protected is set.
// It changes none of the item's counts.
type Publish struct {
	Agent      model.Name
	Item       model.Ref // zero for its only claim
	Submission *model.Submission
	Protected  *model.ProtectedChange
}

func (c Publish) apply(d *decision) error {
	agent, err := world.Speaker(d.World, c.Agent)
	if err != nil {
		return err
	}
	if (c.Submission == nil) == (c.Protected == nil) {
		return fault.Misused.Errorf("there is nothing to hand in; run: gh wake submit")
	}
	ref := c.Item
	if !ref.IsZero() {
		ref = d.Spelled(ref)
	}
	work, err := publish.ClaimToSpeak(d.Ledger, agent, ref)
	if err != nil {
		return err
	}
	if work.Duty != model.DutyWork && (c.Protected != nil || c.Submission.Head != "") {
		return fault.Denied.Errorf("%s was asked for a %s on %s, and not for commits; submit none", agent.Name,
			work.Duty, work.Item)
	}
	if _, known := d.PullsSince(work.Item.Repo, d.Began); !known {
		return d.Unreadable("the open pull requests")
	}
	d.PutAgent(agent.Name, signals.Seen(d.World, agent.Name))
	d.Leniently(func() {
		publish.HandIn(d.Ledger, work, model.Receipt{Submission: c.Submission, Protected: c.Protected})
	})
	work = d.Work(work.Lock())
	if work.Claim != nil && !work.Claim.Kind.OpensPull() && !world.InLiveTurn(d.World, work) {
		ledger.EndClaim(d.Ledger, work.Lock(), model.EndDone, "")
	}
	return nil
}
