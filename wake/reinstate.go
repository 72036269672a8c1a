package wake

import (
	"maps"
	"slices"
	"time"

	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/world"
)

// After a loss no turn starts for this long, so that every bridge can put back what it knows.
const reinstateGrace = time.Minute

// Reinstate reports that the state branch has lost commits of which GitHub has no backup, and puts back what an
// earlier reading had. What is newer on the branch stays.
type Reinstate struct {
	Earlier model.State
	Log     []model.Event // the branch's latest, which show who was resumed since
}

func (c Reinstate) apply(d *decision) error {
	if called := c.Earlier.Team.Home.Repo; called != "" && called != d.Home {
		c.Earlier = model.Renamed(c.Earlier, called, d.Home)
	}
	d.State.Team.Seq = max(d.State.Team.Seq, c.Earlier.Team.Seq) // a generation only rises
	for lock, work := range c.Earlier.Work {
		if now, stored := d.State.Work[lock]; !stored || changedAt(work).After(changedAt(now)) {
			d.PutWork(work)
		}
	}
	c.reinstateTeam(d.Ledger)
	// No consent is put back, as it may have been withdrawn since.
	if d.State.Proofs.IsZero() {
		d.State.Proofs = c.Earlier.Proofs
	}
	if d.State.Train.Number < c.Earlier.Train.Number {
		d.State.Train = c.Earlier.Train
	}
	c.reinstateChains(d.Ledger)
	// A write may have been sent since, so its key is looked for first.
	for _, w := range c.Earlier.Outbox {
		if _, stored := d.FindWrite(w.Key); !stored {
			w.Attempts++
			d.State.Outbox = list.With(d.State.Outbox, w)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Earlier.Agents)) {
		c.reinstateAgent(d.Ledger, name)
	}
	for name, backoff := range c.Earlier.Backoffs {
		if backoff.Until.After(d.State.Backoffs[name].Until) {
			d.State.Backoffs[name] = backoff
		}
	}
	for name, handoffs := range c.Earlier.Handoffs {
		all := union(d.State.Handoffs[name], handoffs, func(a, b model.Handoff) bool { return a.At.Equal(b.At) })
		slices.SortStableFunc(all, func(a, b model.Handoff) int { return a.At.Compare(b.At) })
		d.State.Handoffs[name] = all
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
	d.Warn("%s after event %d, and so was its backup; what this machine remembers is put back, "+
		"but later changes and log lines may be lost; check with: gh wake status", hold.Reason, c.Earlier.Team.Seq)
	return nil
}

// union returns a new list with all of now, and what it lacks of earlier.
func union[T any](now, earlier []T, same func(a, b T) bool) []T {
	return slices.Concat(now, list.Without(earlier, func(old T) bool {
		return slices.ContainsFunc(now, func(kept T) bool { return same(kept, old) })
	}))
}

func changedAt(work model.Work) time.Time {
	if work.Parked != nil {
		return times.Latest(work.ChangedAt(), work.Parked.Since.At)
	}
	return work.ChangedAt()
}

// holds adds the earlier holds on an agent, or with none on the team, that no person has lifted since.
func (c Reinstate) holds(name model.Name, now, earlier []model.Hold) []model.Hold {
	return union(now, list.Without(earlier, func(hold model.Hold) bool {
		return slices.ContainsFunc(c.Log, func(e model.Event) bool {
			return e.Type == model.EventHoldCleared && e.ClearedBy().IsPerson() && e.At.After(hold.SetAt) &&
				(e.Agent == "" || e.Agent == name)
		})
	}), func(a, b model.Hold) bool { return a.Author == b.Author && a.SetAt.Equal(b.SetAt) })
}

func (c Reinstate) reinstateTeam(l *ledger.Ledger) {
	team, earlier := &l.State.Team, c.Earlier.Team
	team.Holds = c.holds("", team.Holds, earlier.Holds)
	// Without these, a comment that has had its effect would have it again.
	team.SweptTo = times.Latest(team.SweptTo, earlier.SweptTo)
	team.Applied = union(team.Applied, earlier.Applied, func(a, b model.Applied) bool { return a.ID == b.ID })
	team.Exposed = union(team.Exposed, earlier.Exposed,
		func(a, b model.Exposed) bool { return a.Item.Repo == b.Item.Repo })
	team.Routines = union(team.Routines, earlier.Routines, func(a, b model.RoutineRun) bool { return a.Name == b.Name })
	team.Unpublished = union(team.Unpublished, earlier.Unpublished,
		func(a, b model.Notice) bool { return a.Item == b.Item })
}

func (c Reinstate) reinstateChains(l *ledger.Ledger) {
	for _, chain := range c.Earlier.Clone().Chains {
		if i := slices.IndexFunc(l.State.Chains, func(now model.Chain) bool { return now.Name == chain.Name }); i < 0 {
			l.State.Chains = append(l.State.Chains, chain)
		} else if !movedAt(l.State.Chains[i]).After(movedAt(chain)) {
			l.State.Chains[i] = chain
		}
	}
	slices.SortStableFunc(l.State.Chains, func(a, b model.Chain) int { return a.StartedAt.Compare(b.StartedAt) })
	l.ForgetChains()
}

// movedAt returns when a chain or a part of it last changed its stage.
func movedAt(chain model.Chain) time.Time {
	at := chain.StartedAt
	for _, p := range chain.Places() {
		at = times.Latest(at, p.Node().Since)
	}
	return at
}

func (c Reinstate) reinstateAgent(l *ledger.Ledger, name model.Name) {
	earlier := c.Earlier.Agents[name]
	state, stored := l.State.Agents[name]
	if !stored {
		state = earlier
		state.Pulse, state.Holds = nil, nil
	}
	state.Holds = c.holds(name, state.Holds, earlier.Holds)
	state.Routes = union(state.Routes, earlier.Routes, func(a, b model.Route) bool { return a.Machine == b.Machine })
	// The day's limits must not start again.
	state.TurnsToday = union(state.TurnsToday, earlier.TurnsToday, time.Time.Equal)
	state.Charges = union(state.Charges, earlier.Charges, func(a, b model.Charge) bool { return a.Pulse == b.Pulse })
	slices.SortFunc(state.TurnsToday, time.Time.Compare)
	slices.SortFunc(state.Charges, func(a, b model.Charge) int { return a.At.Compare(b.At) })
	if turn, now := earlier.Pulse, state.Pulse; turn.Live() && !state.LastEndedAt.After(turn.TakenAt) {
		newer := !now.Live() || now.TakenAt.Before(turn.TakenAt) ||
			now.ID == turn.ID && (now.StartedAt.Before(turn.StartedAt) || now.Stop == "" && turn.Stop != "")
		if newer && world.HoldsClaim(l.World, name, turn.Claimed.Lock()) {
			state.Pulse = turn
		}
	}
	l.PutAgent(name, state)
	l.ForgetRoster()
}
