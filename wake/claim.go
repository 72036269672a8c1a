package wake

import (
	"cmp"

	"example.com/gh-wake/wake/backlog"
	"example.com/gh-wake/wake/deal"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/handover"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/work"
	"example.com/gh-wake/wake/world"
)

// ClaimReport answers [Claim], [Next] and [Unclaim].
type ClaimReport struct {
	Agent    model.Name
	Entry    model.Entry     // zero if Next found nothing
	Branch   string          // a pull request from it is linked to the claim
	Handoffs []model.Handoff // those that come with the item
}

// Claim takes an item for an agent. It reports a [ClaimReport].
type Claim struct {
	Agent model.Name
	Item  model.Ref
}

func (c Claim) apply(d *decision) error {
	agent, err := claimant(d.World, c.Agent)
	if err != nil {
		return err
	}
	ref := d.Spelled(c.Item)
	settle(d)
	readable := world.Reread(d.World, ref)
	record := d.Record(ref)
	if record.Claim != nil && record.Claim.Agent == agent.Name {
		item, _ := d.Item(ref)
		d.report(&ClaimReport{
			agent.Name, model.Entry{Item: ref, Kind: record.Claim.Kind, Title: item.Title}, record.Branch, nil,
		})
		return nil
	}
	duties := work.Duties(d.World, agent)
	if duty, has := list.Find(duties, beyondReply(ref)); has && readable {
		return claimByHand(d, agent, duty)
	}
	item, known := d.Item(ref)
	found := backlog.Obstacle(d.World, item).UnlessNamed()
	if unfit := work.Unfit(d.World, agent, item); found.Kind == "" && unfit != "" {
		found = world.Because(world.ExcludedOtherLabels, "%s", unfit)
	}
	if known && readable && found.Kind == "" {
		return claimByHand(d, agent, model.Entry{Item: ref, Kind: model.KindBacklog, Title: item.Title})
	}
	if reply, has := list.Find(duties, func(e model.Entry) bool { return e.Item == ref }); has && readable {
		return claimByHand(d, agent, reply)
	}
	return refuseClaim(d.World, ref, found)
}

// beyondReply matches the entries that ask for more than a reply on an item.
func beyondReply(ref model.Ref) func(model.Entry) bool {
	return func(e model.Entry) bool { return e.Item == ref && e.Kind != model.KindReply }
}

func refuseClaim(w *world.World, ref model.Ref, found world.Obstacle) error {
	holder := w.Record(ref).Claim
	if found.Kind == world.ExcludedPull {
		holder = cmp.Or(holder, w.State.Work[model.Lock{Item: ref, Duty: model.DutyReview}].Claim)
	}
	_, known := w.Item(ref)
	switch {
	case holder != nil && w.Comment != nil:
		return fault.Taken.Errorf("%s is claimed by %s; to take it back, write: /wake unclaim", ref, holder.Agent)
	case holder != nil:
		return fault.Taken.Errorf("%s is claimed by %s; for the next free item, run: gh wake next", ref, holder.Agent)
	case found.Kind == world.ExcludedClaimed && found == world.TakenElsewhere(w, model.Lock{Item: ref}):
		return fault.Taken.Errorf("%s %s; for the next free item, run: gh wake next", ref, found.Why)
	case !w.AllRead(ref.Repo) && (!known || found.Kind == "" || found.Kind == world.ExcludedUnreadable):
		return w.FailedReads()
	}
	if pull, open := w.OpenPull(ref); open && found.Kind == world.ExcludedPull && work.WhyNotHanded(w, pull) == "" {
		found.Why += "; a writer can hand it over: gh wake hand " + ref.String() + " AGENT"
	}
	return fault.Failed.Errorf("%s %s", ref, found.Why)
}

// claimant finds an agent that may take claims.
func claimant(w *world.World, name model.Name) (model.Member, error) {
	agent, err := world.Speaker(w, name)
	if err == nil && agent.Status == model.Benched {
		err = fault.Failed.Errorf("%s is benched; set its status to active in .github/wake.yml", agent.Name)
	}
	return agent, err
}

func claimByHand(d *decision, agent model.Member, entry model.Entry) error {
	if work.IsNewItem(d.World, entry) && world.WaitingPulls(d.World) >= d.Config.Limits.OpenPRs {
		return fault.Failed.Errorf("%s cannot be claimed: %s", entry.Item, work.TooManyPulls(d.World))
	}
	if _, known := d.Roster().ByName[agent.Name]; !known && len(d.Roster().Members) > 0 {
		d.Warn("%s is a new name, and is on the roster from now on; if it is a typo, unclaim and run: "+
			"gh wake leave %[1]s", agent.Name)
	}
	if d.State.Work[entry.Lock()].Claim == nil {
		d.PutAgent(agent.Name, signals.Seen(d.World, agent.Name))
	}
	branch := ledger.Claim(d.Ledger, agent, entry).Branch
	d.report(&ClaimReport{agent.Name, entry, branch, handover.Inheritance(d.World, agent.Name, entry)})
	return nil
}

// Next claims the head of an agent's queue. It reports a [ClaimReport].
type Next struct {
	Agent model.Name
}

func (c Next) apply(d *decision) error {
	agent, err := claimant(d.World, c.Agent)
	if err != nil {
		return err
	}
	settle(d)
	want := work.QueuePart{Limit: 1, NewItems: world.WaitingPulls(d.World) < d.Config.Limits.OpenPRs}
	if queue := work.Queue(d.World, agent, want); len(queue) > 0 && world.Reread(d.World, queue[0].Item) {
		return claimByHand(d, agent, queue[0])
	}
	if err := d.FailedReads(); err != nil {
		return err // unknown is not empty
	}
	d.report(&ClaimReport{Agent: agent.Name})
	d.Note("Nothing for %s: %s", agent.Name, deal.WhyNoWork(d.World, agent, want))
	return nil
}

// assign is a claim that somebody takes for an agent. It is no sign of life of
// that agent, which is therefore woken for the item at once.
type assign struct {
	Agent model.Name
	Item  model.Ref
	As    model.Name

	maybeAs model.Name // as in [slashLine]
}

func (c assign) apply(d *decision) error {
	agent, err := d.Agent(c.Agent)
	if err != nil {
		return err
	}
	if c.As != "" && c.As != agent.Name {
		return fault.Denied.Errorf("%s is an agent and may claim only for itself", c.As)
	}
	if c.As == "" && hands(d.World, agent, c.Item) {
		return Hand{Pull: c.Item, Agent: agent.Name, As: c.maybeAs}.apply(d)
	}
	before := d.State.Agents[agent.Name]
	if err := (Claim{Agent: agent.Name, Item: c.Item}).apply(d); err != nil {
		return err
	}
	if c.As == "" {
		d.PutAgent(agent.Name, before)
	}
	return nil
}
