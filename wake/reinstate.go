package wake

import (
	"maps"
	"slices"
	"time"

	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// After a loss no turn starts for this long, so that every bridge can put back what it knows.
const reinstateGrace = time.Minute

// Reinstate reports that the state branch has lost commits, and puts back from
// an earlier reading what keeps two agents off one item: the items' records,
// the running turns and the agents that are gone, and also the outbox. What is newer on the branch stays.
type Reinstate struct {
	Earlier model.State
}

func (c Reinstate) apply(d *decision) error {
	d.State.Team.Seq = max(d.State.Team.Seq, c.Earlier.Team.Seq) // a generation only rises
	for lock, work := range c.Earlier.Work {
		if work.ChangedAt().After(d.State.Work[lock].ChangedAt()) {
			d.PutWork(work)
		}
	}
	// A write may have been sent since, so its key is looked for first.
	for _, w := range c.Earlier.Outbox {
		if _, stored := d.FindWrite(w.Key); !stored {
			w.Attempts++
			d.State.Outbox = list.With(d.State.Outbox, w)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Earlier.Agents)) {
		reinstateAgent(d.Ledger, name, c.Earlier.Agents[name])
	}
	for _, name := range d.StoredAgents() {
		if d.PulseOf(name).Waiting() {
			ledger.CancelPulse(d.Ledger, name, "it may have been delivered before the state branch lost commits", false)
		}
	}
	hold := model.Hold{
		Author: model.ByWake, Cause: model.CauseBackoff, Reason: "the state branch was deleted or rewound",
		SetAt: d.Now, ExpiresAt: d.Now.Add(reinstateGrace),
	}
	ledger.HoldTeam(d.Ledger, hold)
	d.Warn("%s after event %d; claims and running turns are put back, but holds, chains, "+
		"handoffs and log lines may be lost; check them with: gh wake status",
		hold.Reason, c.Earlier.Team.Seq)
	return nil
}

func reinstateAgent(l *ledger.Ledger, name model.Name, earlier model.AgentState) {
	state, stored := l.State.Agents[name]
	if !stored {
		state = earlier
		state.Pulse = nil
	}
	if turn, now := earlier.Pulse, state.Pulse; turn.Live() && !state.LastEndedAt.After(turn.TakenAt) {
		claim := l.State.Work[turn.Claimed.Lock()].Claim
		newer := !now.Live() || now.TakenAt.Before(turn.TakenAt) ||
			now.ID == turn.ID && now.StartedAt.Before(turn.StartedAt)
		if newer && claim != nil && claim.Agent == name {
			state.Pulse = turn
		}
	}
	l.PutAgent(name, state)
	l.Forget()
}
