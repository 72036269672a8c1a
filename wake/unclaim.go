package wake

import (
	"cmp"
	"slices"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/world"
)

// Unclaim gives up the claims on an item: an agent its own, a person
// anybody's. It reports a [ClaimReport].
type Unclaim struct {
	Item  model.Ref
	As    model.Name    // empty for a person
	Pulse model.PulseID // the turn that says so, which may then run on
}

func (c Unclaim) apply(d *decision) error {
	ref := d.Spelled(c.Item)
	report := &ClaimReport{Entry: model.Entry{Item: ref}}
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
	d.Leniently(func() {
		if !ended && world.Speaking(d.World, c.As) == "" && wouldComeBack(d.World, ref) {
			ledger.TakeOver(d.Ledger, ref)
			ended = true
		}
	})
	if ended && d.Record(ref).Parked != nil {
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
