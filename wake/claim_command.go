package wake

import (
	"cmp"
	"errors"
	"slices"
)

// ClaimReport answers [Claim], [Next] and [Unclaim].
type ClaimReport struct {
	Agent  Name
	Entry  Entry  // zero if Next found nothing
	Branch string // a pull request from it is linked to the claim
}

// Claim takes an item for an agent. It sets [Plan.Claimed].
type Claim struct {
	Agent Name
	Item  Ref
}

func (c Claim) apply(d *decision) error {
	agent, err := d.claimant(c.Agent)
	if err != nil {
		return err
	}
	ref := d.spelled(c.Item)
	d.settle()
	readable := d.reread(ref)
	work := d.state.Work[Lock{Item: ref}]
	if work.Claim != nil && work.Claim.Agent == agent.Name {
		item, _ := d.item(ref)
		d.plan.Claimed = &ClaimReport{agent.Name, Entry{Item: ref, Kind: work.Claim.Kind, Title: item.Title}, work.Branch}
		return nil
	}
	duties := d.duties(agent)
	if i := slices.IndexFunc(duties, func(e Entry) bool { return e.Item == ref && e.Kind != KindReply }); i >= 0 && readable {
		return d.claimByHand(agent, duties[i])
	}
	item, known := d.item(ref)
	found := d.backlogObstacle(item)
	if found.Kind == "" && !agent.takes(item) {
		found = because(excludedOtherLabels, "has none of the labels that %s is limited to", agent.Name)
	}
	if known && readable && found.Kind == "" {
		return d.claimByHand(agent, Entry{Item: ref, Kind: KindBacklog, Title: item.Title})
	}
	if i := slices.IndexFunc(duties, func(e Entry) bool { return e.Item == ref }); i >= 0 && readable {
		return d.claimByHand(agent, duties[i])
	}
	return d.refuseClaim(ref, found)
}

func (d *decision) refuseClaim(ref Ref, found obstacle) error {
	holder := d.state.Work[Lock{Item: ref}].Claim
	if found.Kind == ExcludedPull {
		holder = cmp.Or(holder, d.state.Work[Lock{ref, DutyReview}].Claim)
	}
	_, known := d.item(ref)
	switch {
	case holder != nil && d.order != nil:
		return Taken.Errorf("%s is claimed by %s; to take it back, write: /wake unclaim", ref, holder.Agent)
	case holder != nil:
		return Taken.Errorf("%s is claimed by %s; for the next free item, run: gh wake next", ref, holder.Agent)
	case len(d.plan.Problems) > 0 && (!known || found.Kind == "" || found.Kind == ExcludedUnreadable):
		return errors.Join(d.plan.Problems...)
	}
	return Failed.Errorf("%s %s", ref, found.Why)
}

// claimant finds an agent that may take claims.
func (d *decision) claimant(name Name) (member, error) {
	agent, err := d.speaker(name)
	if err == nil && agent.Status == Benched {
		err = Failed.Errorf("%s is benched; set its status to active in .github/wake.yml", agent.Name)
	}
	return agent, err
}

func (d *decision) claimByHand(agent member, entry Entry) error {
	if d.isNewItem(entry) && d.waitingPulls() >= d.Config.Limits.OpenPRs {
		return Failed.Errorf("%s cannot be claimed: %s", entry.Item, d.tooManyPulls())
	}
	if _, known := d.roster().byName[agent.Name]; !known && len(d.roster().members) > 0 {
		d.warn("%s is a new name, and is on the roster from now on; if it is a typo, unclaim and run: gh wake leave %[1]s", agent.Name)
	}
	if d.state.Work[entry.lock()].Claim == nil {
		d.putAgent(agent.Name, d.seen(agent.Name))
	}
	d.plan.Claimed, d.plan.Handoffs = &ClaimReport{agent.Name, entry, d.claim(agent, entry).Branch}, d.inheritance(agent.Name, entry)
	return nil
}

// Next claims the head of an agent's queue. It sets [Plan.Claimed].
type Next struct {
	Agent Name
}

func (c Next) apply(d *decision) error {
	agent, err := d.claimant(c.Agent)
	if err != nil {
		return err
	}
	d.settle()
	want := queuePart{limit: 1, newItems: d.waitingPulls() < d.Config.Limits.OpenPRs}
	if queue := d.queue(agent, want); len(queue) > 0 && d.reread(queue[0].Item) {
		return d.claimByHand(agent, queue[0])
	}
	if len(d.plan.Problems) > 0 {
		return errors.Join(d.plan.Problems...) // unknown is not empty
	}
	d.plan.Claimed = &ClaimReport{Agent: agent.Name}
	d.note("Nothing for %s: %s", agent.Name, d.whyNoWork(agent, want))
	return nil
}

// Unclaim gives up the claims on an item: an agent its own, a person
// anybody's. It sets [Plan.Claimed].
type Unclaim struct {
	Item  Ref
	As    Name    // empty for a person
	Pulse PulseID // the turn that says so, which may then run on
}

func (c Unclaim) apply(d *decision) error {
	report := &ClaimReport{Entry: Entry{Item: d.spelled(c.Item)}}
	ref := report.Entry.Item
	if c.As != "" {
		agent, err := d.speaker(c.As)
		if err != nil {
			return err
		}
		report.Agent = agent.Name
	}
	d.plan.Claimed = report
	ended := d.clearDamage(ref)
	var other Name
	for _, lock := range locksOf(ref) {
		switch claim := d.state.Work[lock].Claim; {
		case claim == nil:
		case c.As != "" && claim.Agent != report.Agent:
			other = cmp.Or(other, claim.Agent)
		default:
			d.leniently(func() { d.giveUp(lock, c.Pulse) })
			d.note("%s no longer claims %s", claim.Agent, ref)
			report.Agent, ended = cmp.Or(report.Agent, claim.Agent), true
		}
	}
	switch {
	case !ended && other != "":
		return Taken.Errorf("%s is claimed by %s, not by %s; a person can free it without --as and WAKE_AGENT", ref, other, report.Agent)
	case !ended:
		d.note("Nobody claims %s", ref)
	}
	return nil
}

// giveUp ends a claim. An agent that declines the item of its own turn would be
// woken for it again at once, so the item is parked.
func (d *decision) giveUp(lock Lock, by PulseID) {
	work := d.work(lock)
	declined := d.inLiveTurn(work) && d.state.Agents[work.Claim.Agent].Pulse.ID == by
	if !declined {
		d.stopTurn(lock, "its claim was given up")
	}
	d.stopPublishing(lock.Item)
	d.endClaim(lock, endUnclaimed, "")
	if declined {
		d.park(lock, string(work.Claim.Agent)+" gave it back, and needs a person; see its comments")
	}
}

func (d *decision) clearDamage(ref Ref) bool {
	intact := without(d.state.Damaged, func(damage Damage) bool { return damage.Lock.Item == ref })
	if len(intact) == len(d.state.Damaged) {
		return false
	}
	d.state.Damaged, d.plan.Changed, d.memo = intact, true, memo{}
	d.note("Cleared the corrupt record of %s", ref)
	return true
}

// assign is a claim that somebody takes for an agent. It is no sign of life of
// that agent, which is therefore woken for the item at once.
type assign struct {
	Agent Name
	Item  Ref
	As    Name
}

func (c assign) apply(d *decision) error {
	agent, err := d.agent(c.Agent)
	if err != nil {
		return err
	}
	if c.As != "" && c.As != agent.Name {
		return Denied.Errorf("%s is an agent and may claim only for itself", c.As)
	}
	before := d.state.Agents[agent.Name]
	if err := (Claim{Agent: agent.Name, Item: c.Item}).apply(d); err != nil {
		return err
	}
	if c.As == "" {
		d.putAgent(agent.Name, before)
	}
	return nil
}
