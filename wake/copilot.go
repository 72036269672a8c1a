package wake

import (
	"fmt"
	"slices"
	"time"
)

// Copilot is the account of GitHub's coding agent.
const Copilot Login = "copilot-swe-agent" + botSuffix

const (
	// copilotMachine is where a pulse runs that a tick has taken for Copilot.
	copilotMachine       = "copilot"
	copilotStartDeadline = 15 * time.Minute
)

func (p *Pulse) withCopilot() bool { return p.live() && p.Machine == copilotMachine }

// handToCopilot takes a pulse on Copilot's behalf. The assignment is the claim's
// mirror, so it is repeated, undone and withdrawn like any other.
func (d *decision) handToCopilot(agent member) {
	turn, taken := d.takeWaiting(agent, copilotMachine)
	if !taken {
		return
	}
	work := d.work(turn.Entry.lock())
	var mirror Mirror
	if work.Mirror != nil {
		mirror = *work.Mirror
	}
	mirror.Assign = &Assignment{Login: Copilot}
	work.Mirror, work.Login, work.Spans = &mirror, Copilot, slices.Clone(work.Spans)
	work.Spans[len(work.Spans)-1].Login = Copilot
	d.putWork(work)
	d.pushMirror(work.Lock())
}

// assignCopilot asks for the assignment of an item whose turn waits for it.
func (d *decision) assignCopilot(ref Ref) {
	work := d.work(Lock{Item: ref})
	if !d.inLiveTurn(work) || d.Snapshot.Home.OnlyAppToken {
		return
	}
	summons := Summons{Item: ref, Agent: work.Claim.Agent, Pulse: d.state.Agents[work.Claim.Agent].Pulse.ID}
	if ref.Repo == d.home {
		summons.Branch = d.Config.Base
	}
	d.plan.Effects = append(d.plan.Effects, summons)
}

// assignable lists the work that an assignment can deliver: issues on which nothing has begun.
func (d *decision) assignable(agent member) []Entry {
	return without(append(d.continuations(agent), d.tasks(agent)...), func(e Entry) bool {
		_, begun := d.pullOf(d.work(e.lock()))
		return begun
	})
}

// followCopilot writes the receipts that Copilot does not send, from what GitHub shows.
func (d *decision) followCopilot(pulse Pulse) {
	lock := pulse.Claimed.lock()
	item, sawItem := d.itemSince(lock.Item, d.Began)
	if _, sawPulls := d.pullsSince(lock.Item.Repo, d.Began); !sawItem || !sawPulls {
		return
	}
	pull, open := d.copilotPull(pulse)
	byCopilot := func(c Closer) bool { return c.Author == Copilot && c.ClosedAt.After(pulse.TakenAt.Add(-clockSlack)) }
	if open || slices.ContainsFunc(item.Closers, byCopilot) {
		_ = Started{pulse.Agent, pulse.ID}.apply(d) // it refuses nothing
		pulse = *d.state.Agents[pulse.Agent].Pulse
	}
	started, overdue := !pulse.StartedAt.IsZero(), d.Now.After(pulse.overdueAt(d.Config.Limits))
	switch {
	case pulse.Stop != "":
		d.takeFromCopilot(pulse, Finish{Outcome: TurnFailed, Detail: pulse.Stop, Stopped: true})
	case open && !pull.Draft || started && item.State != Open:
		d.closeTurn(pulse, Finish{Outcome: Finished})
	case item.State != Open:
		d.takeFromCopilot(pulse, Finish{Outcome: NoSend, Detail: "its item was closed", Stopped: true})
	case started && !open:
		d.parkAfterCopilot(pulse, "the pull request of Copilot was closed or merged, and the issue stayed open")
	case started && overdue:
		d.parkAfterCopilot(pulse, fmt.Sprintf("Copilot did not finish %s within %s (limits.turn)", pull.Ref, Brief(d.Config.Limits.Turn)))
	case overdue:
		d.takeFromCopilot(pulse, Finish{Outcome: TurnFailed, Detail: d.whyCopilotIsSilent(item), Setup: true})
	}
}

// copilotPull finds the pull request of a turn. Only one into the default branch
// names its issue; into another, the first new one that no item has is taken for it.
func (d *decision) copilotPull(pulse Pulse) (Pull, bool) {
	work, base := d.work(pulse.Claimed.lock()), d.Config.Base
	if pull, ok := d.pullOf(work); ok || !pulse.StartedAt.IsZero() || work.Item.Repo != d.home || base == d.Snapshot.Home.DefaultBranch {
		return pull, ok
	}
	pulls, _ := d.pulls(d.home)
	unowned := without(pulls, func(pull Pull) bool {
		return pull.Author != Copilot || pull.Base != base || len(pull.Closes) > 0 || pull.CreatedAt.Before(pulse.TakenAt.Add(-clockSlack)) ||
			slices.ContainsFunc(d.locks(), func(lock Lock) bool { return d.linked(pull, d.work(lock)) })
	})
	if len(unowned) == 0 {
		return Pull{}, false
	}
	first := slices.MinFunc(unowned, func(a, b Pull) int { return compareRefs(a.Ref, b.Ref) })
	work.Branch = first.Head
	d.putWork(work)
	return first, true
}

func (d *decision) whyCopilotIsSilent(item Item) string {
	deadline := Brief(copilotStartDeadline)
	if !slices.Contains(item.Assignees, Copilot) {
		return fmt.Sprintf("Copilot could not be assigned %s within %s; read the warnings of gh wake tick", item.Ref, deadline)
	}
	return fmt.Sprintf("Copilot was assigned %s, but opened no pull request within %s; check its premium requests, and that no ruleset keeps it from pushing", item.Ref, deadline)
}

// takeFromCopilot ends a turn that delivered nothing, and undoes its assignment.
func (d *decision) takeFromCopilot(pulse Pulse, receipt Finish) {
	d.closeTurn(pulse, receipt)
	if claim := d.work(pulse.Claimed.lock()).Claim; claim != nil && claim.Agent == pulse.Agent {
		d.endClaim(pulse.Claimed.lock(), endUnclaimed, "")
	}
}

// parkAfterCopilot leaves an item to a person, as a second assignment would start from nothing.
func (d *decision) parkAfterCopilot(pulse Pulse, why string) {
	d.closeTurn(pulse, Finish{Outcome: TurnFailed, Detail: why})
	if lock := pulse.Claimed.lock(); d.work(lock).Parked == nil {
		d.park(lock, why)
	}
}
