package wake

import "fmt"

// setAside ends a claim whose agent has done all that it can, and parks the item until a person
// speaks. Nobody is at fault, so a chain's task does not fail.
func (d *decision) setAside(lock Lock, awaits WaitKind, reason string) {
	how := endWaiting
	if awaits == WaitAnswer {
		how = endAnswered
	}
	d.noteAsked(lock)
	d.endClaim(lock, how, string(awaits))
	work := d.work(lock)
	work.Parked = &Parking{Reason: scrub(reason), Since: d.moment(d.Now, lock.Item), Awaits: awaits}
	d.putWork(work)
	d.log(Event{Type: EventAnnounced, Agent: work.Owner, Item: lock.Item, Outcome: string(awaits), Detail: work.Parked.Reason})
}

// noteAsked marks the turn under a claim as one that has left its item to a person.
func (d *decision) noteAsked(lock Lock) {
	if work := d.work(lock); d.inLiveTurn(work) {
		pulse := *d.state.Agents[work.Claim.Agent].Pulse
		pulse.Asked = true
		d.putPulse(pulse)
	}
}

// handBack gives an issue that has waited for a person to its owner again, who has its
// workspace and session. If that cannot be, it is free for anybody.
func (d *decision) handBack(lock Lock) {
	work := d.work(lock)
	item, known := d.item(lock.Item)
	if lock.Duty != DutyWork || item.IsPull {
		return // its owner is asked for the fix, or the review
	}
	owner, listed := d.roster().byName[work.Owner]
	card, onBoard := d.cardOf(lock.Item)
	free := known && !d.takenOver(work) && firstObstacle(item, d.gated, d.blocked).Kind == "" && (!onBoard || d.cardObstacle(card).Kind == "")
	if free && listed && d.participation(owner) == Active {
		// It may have got a pull request meanwhile.
		if claimed := d.claimUnder(work.Login, owner, Entry{Item: lock.Item, Kind: KindContinue}); !d.inLiveTurn(claimed) {
			d.deliver(claimed, item)
		}
		return
	}
	work.Mirror = work.Mirror.undone()
	d.putWork(work)
	d.pushMirror(lock)
}

// parkingWait says what a parked item needs of a person.
func parkingWait(work Work) Wait {
	wait := Wait{Kind: WaitParked, Item: work.Item, Why: work.Parked.Reason}
	if awaits := work.Parked.Awaits; awaits != "" {
		wait.Kind, wait.Agent = awaits, work.Owner
	}
	if held := work.Protected; wait.Kind == WaitProtected && held != nil && held.PatchRef != "" {
		wait.Why += "; the patch is at " + held.PatchRef
	}
	wait.Cure = Notice{Kind: wait.Kind, Item: work.Item}.Cure()
	return wait
}

func issueCommand(verb string, item Ref) string {
	return fmt.Sprintf("gh issue %s %d -R %s", verb, item.Number, item.Repo)
}
