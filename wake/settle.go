package wake

import (
	"slices"
	"time"
)

// settle brings the state up to date with GitHub and the clock: it applies new
// envelopes, and ends the pulses and claims whose time has come.
func (d *decision) settle() {
	if d.settled {
		return
	}
	d.settled = true
	board := d.loadBoard()
	// Commands in comments come last, so that they meet the settled state.
	defer d.sweep()
	defer d.settleChains()
	defer d.startLabelled()
	for _, name := range d.storedAgents() {
		d.settlePulse(name)
		d.settleRecall(name)
	}
	if board == nil {
		return // nothing is released on missing data
	}
	for _, lock := range d.locks() {
		d.settleWork(lock)
	}
	pulls, _ := d.allPulls()
	for _, pull := range pulls {
		if reason := d.outOfRounds(pull); reason != "" && d.state.Work[Lock{Item: pull.Ref}].Parked == nil {
			// A failed read may hide the word from a person that resets the rounds.
			if _, needed := d.fixNeeded(pull); needed && len(d.plan.Problems) == 0 {
				d.pullsSince(pull.Ref.Repo, d.Began) // an earlier read may lack the last round's push
				d.park(Lock{Item: pull.Ref}, reason)
			}
		}
	}
}

func (d *decision) settleWork(lock Lock) {
	work := d.work(lock)
	item, ok := d.item(lock.Item)
	switch {
	case !ok:
	case item.State == Missing && lock.Item.Repo != d.home:
		// Another token may well see it.
	case item.State != Open:
		d.settleClosed(work, item)
	case work.Claim != nil:
		d.settleClaim(work, item)
		if ended := d.work(lock); ended.Claim == nil {
			d.settleDelivery(ended, item)
		}
		d.pushMirror(lock)
	default:
		if work.Parked != nil {
			d.settleParking(work)
		}
		d.settleDelivery(d.work(lock), item)
		d.pushMirror(lock)
	}
}

func (d *decision) settleClosed(work Work, item Item) {
	if d.inLiveTurn(work) {
		// The agent may have closed it itself, and be about to finish.
		if item.NotPlanned || item.State == Missing {
			d.stopTurn(work.Lock(), "its item was closed")
		}
		return
	}
	d.endClaim(work.Lock(), endClosed, "")
	d.plan.Changed = d.plan.Changed || work.Parked != nil
	delete(d.state.Work, work.Lock())
	d.memo = memo{}
}

func (d *decision) settleClaim(work Work, item Item) {
	lock, claim := work.Lock(), work.Claim
	if claim.Kind.opensPull() {
		work = d.outlastUndo(work, item)
		if how := d.withdrawal(work, item); how != "" {
			d.withdraw(work, item, how)
			return
		}
	}
	if _, known := d.pulls(work.Item.Repo); !known || d.inLiveTurn(work) {
		return
	}
	switch {
	case claim.Kind.opensPull() && d.deliver(work, item):
	case d.publishing(work.Item), !d.traced(claim.Agent):
	case !claim.Kind.opensPull() && !slices.ContainsFunc(d.duties(d.member(claim.Agent)), func(e Entry) bool { return e.lock() == lock }):
		if len(d.plan.Problems) == 0 {
			d.endClaim(lock, endDone, "")
		}
	case d.stale(work):
		why := "no activity for " + Brief(d.Config.Windows.Stale)
		if d.staleTask(work, "it showed "+why) {
			return
		}
		if d.endClaim(lock, endStale, why); lock.Duty == DutyWork {
			d.handOver(Handoff{Agent: claim.Agent, Cause: SunsetStale, Why: "it showed " + why}, lock.Item)
		}
	}
}

// stale reports whether a claim's agent has shown no activity for too long.
func (d *decision) stale(work Work) bool {
	if _, running := d.runningTurn(work.Claim.Agent); running {
		return false
	}
	return d.age(d.renewedAt(work)) > d.Config.Windows.Stale
}

func (d *decision) renewedAt(work Work) time.Time {
	renewed := latest(work.Claim.TakenAt, d.lastOwn(work.Claim.Agent).at)
	if d.member(work.Claim.Agent).own == "" {
		for _, remark := range d.thread(work.Item) {
			if remark.Envelope == nil && d.worksUnder(work, remark.Author) {
				renewed = latest(renewed, remark.At)
			}
		}
	}
	return renewed
}
