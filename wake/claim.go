package wake

import (
	"strconv"
	"strings"
)

const branchPrefix = "wake/issue-"

func branchOf(issue Ref) string { return branchPrefix + strconv.Itoa(issue.Number) }

func issueOfBranch(repo Repo, branch string) Ref {
	// git allows no wake/issue-1 beside a branch called wake.
	digits, ok := strings.CutPrefix(strings.Replace(branch, "wake-", "wake/", 1), branchPrefix)
	if !ok {
		return Ref{}
	}
	if number, err := strconv.Atoi(digits); err == nil {
		return Ref{repo, number}
	}
	return Ref{}
}

// ending says why a claim ended.
type ending string

const (
	endClosed    ending = "closed"
	endDelivered ending = "delivered"
	endDone      ending = "done"
	endUnclaimed ending = "unclaimed"
	endStale     ending = "stale"
	endWithdrawn ending = "withdrawn"
	endParked    ending = "parked"
	endWaiting   ending = "waiting"  // for a person's word, after which it goes on
	endAnswered  ending = "answered" // its result is no commit
)

func (d *decision) claimsOf(name Name) []Work {
	var claims []Work
	for _, lock := range sortedLocks(d.records().claims[name]) {
		claims = append(claims, d.state.Work[lock])
	}
	return claims
}

// reread makes sure that what an entry rests on was read during this
// operation, and reports whether it could be.
func (d *decision) reread(ref Ref) bool {
	item, ok := d.itemSince(ref, d.Began)
	if card, onBoard := d.cardOf(ref); onBoard && card.ID != "" {
		_, known := d.cardSince(card.ID, d.Began)
		ok = ok && known
	}
	return ok && item.State == Open
}

// claim gives an agent the lock of an entry that was found free.
func (d *decision) claim(agent member, entry Entry) Work {
	return d.claimUnder(d.actor(), agent, entry)
}

func (d *decision) claimUnder(login Login, agent member, entry Entry) Work {
	work := d.work(entry.lock())
	if work.Claim != nil {
		return work
	}
	if work.Owner != agent.Name && entry.Kind == KindFix {
		if pull, ok := d.openPull(entry.Item); ok {
			issue, _ := d.issueWork(pull)
			work.Issue = issue.Item
		}
	}
	if work.Owner != agent.Name && !work.Leftovers.saved() {
		work.Leftovers = nil // they are on another's machine, and its handoff names them
	}
	work.Declines = without(work.Declines, func(v Decline) bool { return v.Agent == agent.Name })
	work.Owner, work.Login = agent.Name, login
	generation := d.log(Event{Type: EventClaimTaken, Agent: agent.Name, Item: entry.Item, Detail: string(entry.Kind)})
	work.Claim = &Lease{Agent: agent.Name, Generation: generation, Kind: entry.Kind, TakenAt: d.Now}
	if entry.Kind.opensPull() {
		work.Branch = branchOf(entry.Item)
		work.Mirror = d.wantedMirror(agent, work)
	} else if pull, ok := d.openPull(entry.Item); ok && entry.Kind == KindFix && !pull.FromFork {
		work.Branch = pull.Head
	} else if entry.Kind == KindReview {
		work.Claim.Head = pull.Commit
	}
	d.putWork(work)
	if d.pushMirror(work.Lock()); entry.Kind.opensPull() {
		d.beginTask(entry.Item, agent.Name)
	}
	return d.work(work.Lock())
}

// endClaim ends a claim and decides what becomes of its mirror.
func (d *decision) endClaim(lock Lock, how ending, detail string) {
	work := d.work(lock)
	if work.Claim == nil {
		return
	}
	d.log(Event{Type: EventClaimEnded, Agent: work.Claim.Agent, Item: work.Item, Outcome: string(how), Detail: detail})
	work.Claim, work.EndedAt = nil, d.Now
	switch how {
	case endUnclaimed, endStale, endParked, endAnswered:
		work.Mirror = work.Mirror.undone()
	case endClosed:
		work.Mirror = nil // what is not written by now must not be
	}
	d.putWork(work)
	d.pushMirror(lock)
}

// inLiveTurn reports whether a bridge is running a turn under this claim.
func (d *decision) inLiveTurn(work Work) bool {
	if work.Claim == nil {
		return false
	}
	pulse := d.state.Agents[work.Claim.Agent].Pulse
	return pulse.live() && pulse.Claimed.lock() == work.Lock()
}
