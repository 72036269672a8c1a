package wake

import (
	"cmp"
	"slices"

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
	if i := slices.IndexFunc(duties,
		func(e model.Entry) bool { return e.Item == ref && e.Kind != model.KindReply }); i >= 0 && readable {
		return claimByHand(d, agent, duties[i])
	}
	item, known := d.Item(ref)
	found := backlog.Obstacle(d.World, item).UnlessNamed()
	if unfit := work.Unfit(d.World, agent, item); found.Kind == "" && unfit != "" {
		found = world.Because(world.ExcludedOtherLabels, "%s", unfit)
	}
	if known && readable && found.Kind == "" {
		return claimByHand(d, agent, model.Entry{Item: ref, Kind: model.KindBacklog, Title: item.Title})
	}
	if i := slices.IndexFunc(duties, func(e model.Entry) bool { return e.Item == ref }); i >= 0 && readable {
		return claimByHand(d, agent, duties[i])
	}
	return refuseClaim(d.World, ref, found)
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

// Unclaim gives up the claims on an item: an agent its own, a person
// anybody's. It reports a [ClaimReport].
type Unclaim struct {
	Item  model.Ref
	As    model.Name    // empty for a person
	Pulse model.PulseID // the turn that says so, which may then run on
}

func (c Unclaim) apply(d *decision) error {
	report := &ClaimReport{Entry: model.Entry{Item: d.Spelled(c.Item)}}
	ref := report.Entry.Item
	if c.As != "" {
		agent, err := world.Speaker(d.World, c.As)
		if err != nil {
			return err
		}
		report.Agent = agent.Name
	}
	d.report(report)
	ended := clearDamage(d.Ledger, ref)
	if c.As == "" && ledger.ForgetUnpublished(d.Ledger, ref) {
		d.Note("The unpublished work on %s no longer waits for a person", ref)
		return nil
	}
	if d.Leniently(func() {
		if !ended && world.Speaking(d.World, c.As) == "" && wouldComeBack(d.World, ref) {
			ledger.TakeOver(d.Ledger, ref)
			ended = true
		}
	}); ended && d.Record(ref).Parked != nil {
		return nil
	}
	var other model.Name
	for _, lock := range model.LocksOf(ref) {
		switch claim := d.State.Work[lock].Claim; {
		case claim == nil:
		case c.As != "" && claim.Agent != report.Agent:
			other = cmp.Or(other, claim.Agent)
		default:
			d.Leniently(func() { giveUp(d.Ledger, lock, c.Pulse) })
			d.Note("%s no longer claims %s", claim.Agent, ref)
			if _, running := signals.RunningTurn(d.World, claim.Agent); running && c.As == "" &&
				!d.PulseOf(claim.Agent).Live() {
				d.Warn("%s is in a turn that no bridge runs; end it where it runs", claim.Agent)
			}
			report.Agent, ended = cmp.Or(report.Agent, claim.Agent), true
		}
	}
	switch {
	case !ended && other != "":
		return fault.Taken.Errorf("%s is claimed by %s, not by %s; a person can free it without --as and WAKE_AGENT",
			ref, other, report.Agent)
	case !ended:
		d.Note("Nobody claims %s", ref)
	}
	return nil
}

// wouldComeBack reports whether an item has an agent's open pull request, whose fixes go to its owner with or without
// a claim. A person who unclaims that can only mean to take it over.
func wouldComeBack(w *world.World, ref model.Ref) bool {
	if slices.ContainsFunc(model.LocksOf(ref)[1:], func(duty model.Lock) bool { return w.Work(duty).Claim != nil }) {
		return false
	}
	if record := w.Record(ref); !record.Pull.IsZero() {
		ref = record.Pull
	} else if record.Claim != nil && record.Claim.Kind.OpensPull() {
		return false
	}
	pull, open := w.OpenPull(ref)
	return open && world.Owner(w, pull) != ""
}

// giveUp ends a claim. An agent that declines the item of its own turn would be
// woken for it again at once, so the item is escalated or parked.
func giveUp(l *ledger.Ledger, lock model.Lock, by model.PulseID) {
	work := l.Work(lock)
	declined := world.InLiveTurn(l.World, work) && l.PulseOf(work.Claim.Agent).ID == by
	if !declined {
		ledger.StopTurn(l, lock, "its claim was given up")
	}
	ledger.StopPublishing(l, lock.Item)
	ledger.EndClaim(l, lock, model.EndUnclaimed, "")
	if declined {
		ledger.GiveUp(l, lock, string(work.Claim.Agent)+" gave it back, and needs a person; see its comments")
	}
}

func clearDamage(l *ledger.Ledger, ref model.Ref) bool {
	intact := list.Without(l.State.Damaged, func(damage model.Damage) bool { return damage.Lock.Item == ref })
	if len(intact) == len(l.State.Damaged) {
		return false
	}
	l.State.Damaged, l.Changed = intact, true
	l.Forget()
	l.Note("Cleared the corrupt record of %s", ref)
	return true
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
