package wake

import (
	"maps"
	"slices"
	"time"
)

// After a loss no turn starts for this long, so that every bridge can put back what it knows.
const reinstateGrace = time.Minute

// Reinstate reports that the state branch has lost commits, and puts back from
// an earlier reading what keeps two agents off one item: the items' records,
// the running turns and the agents that are gone, and also the outbox. What is newer on the branch stays.
type Reinstate struct {
	Earlier State
}

func (c Reinstate) apply(d *decision) error {
	d.state.Team.Seq = max(d.state.Team.Seq, c.Earlier.Team.Seq) // a generation only rises
	for lock, work := range c.Earlier.Work {
		if work.changedAt().After(d.state.Work[lock].changedAt()) {
			d.putWork(work)
		}
	}
	// A write may have been sent since, so its key is looked for first.
	for _, w := range c.Earlier.Outbox {
		if _, stored := d.write(w.Key); !stored {
			w.Attempts++
			d.state.Outbox = with(d.state.Outbox, w)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Earlier.Agents)) {
		d.reinstateAgent(name, c.Earlier.Agents[name])
	}
	for _, name := range d.storedAgents() {
		if d.state.Agents[name].Pulse.Waiting() {
			d.cancelPulse(name, "it may have been delivered before the state branch lost commits", false)
		}
	}
	hold := Hold{Author: byWake, Cause: CauseBackoff, Reason: "the state branch was deleted or rewound", SetAt: d.Now, ExpiresAt: d.Now.Add(reinstateGrace)}
	d.state.Team.Holds = with(without(d.state.Team.Holds, d.expired), hold)
	d.log(Event{Type: EventHoldSet, Outcome: string(hold.Cause), Detail: "everybody is " + hold.String(), Until: hold.ExpiresAt})
	d.warn("%s after event %d; claims and running turns are put back, but holds, chains, handoffs and log lines may be lost; check them with: gh wake status",
		hold.Reason, c.Earlier.Team.Seq)
	return nil
}

func (d *decision) reinstateAgent(name Name, earlier AgentState) {
	state, stored := d.state.Agents[name]
	if !stored {
		state = earlier
		state.Pulse = nil
	}
	if turn, now := earlier.Pulse, state.Pulse; turn.live() && !state.LastEndedAt.After(turn.TakenAt) {
		claim := d.state.Work[turn.Claimed.lock()].Claim
		newer := !now.live() || now.TakenAt.Before(turn.TakenAt) || now.ID == turn.ID && now.StartedAt.Before(turn.StartedAt)
		if newer && claim != nil && claim.Agent == name {
			state.Pulse = turn
		}
	}
	d.putAgent(name, state)
}

// changedAt returns when its last claim began or ended.
func (w Work) changedAt() time.Time {
	if w.Claim != nil {
		return w.Claim.TakenAt
	}
	return w.EndedAt
}
