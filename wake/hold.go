package wake

import (
	"cmp"
	"slices"
	"time"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/world"
)

// SetHold holds an agent, or with none named the whole team.
type SetHold struct {
	Agent  model.Name
	For    time.Duration // zero until resumed
	Reason string
	As     model.Name // the agent that speaks; empty for a person
}

func (c SetHold) apply(d *decision) error {
	agent, author, err := holdParties(d.World, c.Agent, c.As)
	if err != nil {
		return err
	}
	hold := model.Hold{Author: author, Cause: model.CauseOperator, Reason: prose.Scrub(c.Reason), SetAt: d.SaidAt()}
	if c.For > 0 {
		hold.ExpiresAt = hold.SetAt.Add(c.For)
	}
	if signals.Expired(d.World, hold) {
		d.Note("That hold was %s, and ran out before a tick saw it", times.Until(hold.ExpiresAt))
		return nil
	}
	if c.Agent == "" {
		ledger.HoldTeam(d.Ledger, hold)
		stop, stopped := list.Find(d.State.Team.Holds, func(h model.Hold) bool { return h.ExpiresAt.IsZero() })
		if stopped && len(stop.Except) == 0 {
			hold = stop
		}
		d.Note("Every agent is %s", hold)
		return nil
	}
	if author == model.Author(agent.Name) {
		hold.Cause = model.CauseSelf
	}
	ledger.SetHold(d.Ledger, agent, hold)
	strictest, _ := signals.StrictestHold(d.World, agent)
	d.Note("%s is %s", agent.Name, strictest)
	return nil
}

// holdParties finds who a hold is about and who speaks. An agent speaks only
// about itself.
func holdParties(w *world.World, about, as model.Name) (agent model.Member, author model.Author, err error) {
	if about != "" {
		if agent, err = w.Agent(about); err != nil {
			return agent, "", err
		}
	}
	if as = world.Speaking(w, as); as == "" {
		return agent, model.Person(w.Actor()), nil
	}
	self, err := world.Speaker(w, as)
	if err != nil {
		return agent, "", err
	}
	if self.Name != agent.Name {
		return agent, "", fault.Denied.Errorf("%s is an agent and may hold or resume only itself; "+
			"a person runs this under their own login, without --as and WAKE_AGENT", self.Name)
	}
	return agent, model.Author(self.Name), nil
}

// Resume lifts holds from an agent, or with none named from the whole team. A
// person lifts all of them, an agent only its own.
type Resume struct {
	Agent model.Name
	As    model.Name // the agent that speaks; empty for a person
}

func (c Resume) apply(d *decision) error {
	agent, author, err := holdParties(d.World, c.Agent, c.As)
	if err != nil {
		return err
	}
	// An envelope posted earlier must not outlive this by being swept later.
	d.Leniently(func() { sweep(d) })
	var lifted int
	// A comment that is applied late must not lift a hold that was set since.
	earlier := func(h model.Hold) bool { return !model.ClearlyBefore(d.SaidAt(), h.SetAt) }
	switch {
	case c.Agent == "":
		lifted = len(list.Only(signals.Unexpired(d.World, d.State.Team.Holds), earlier))
		for _, m := range d.Roster().Members {
			if ledger.ResumeAccount(d.Ledger, m.Account) {
				lifted++
			}
		}
		d.State.Team.Holds = list.Without(d.State.Team.Holds, earlier)
		for _, m := range d.Roster().Members {
			lifted += liftAll(d.Ledger, m, earlier)
		}
	case author == model.Author(agent.Name):
		lifted = ledger.DropHolds(d.Ledger, agent, func(h model.Hold) bool { return h.Author == author })
	default:
		for _, slot := range world.SlotsOf(d.World, agent) {
			if ledger.ResumeAccount(d.Ledger, slot.Account) {
				lifted++
			}
			lifted += liftAll(d.Ledger, slot, earlier)
		}
	}
	if lifted > 0 {
		ledger.LogCleared(d.Ledger, agent.Name, author)
	}
	who := cmp.Or(string(agent.Name), "the team")
	if remaining, held := signals.StrictestHold(d.World, agent); held {
		d.Warn("%s is still %s; only a person can lift that", who, remaining)
	} else if lifted == 0 {
		d.Note("Nothing holds %s", who)
	} else {
		d.Note("Lifted %s from %s", prose.Plural(lifted, "hold"), who)
	}
	noteWhatRemains(d.Ledger, agent, lifted)
	return nil
}

// noteWhatRemains says why resuming an agent, or with none the team, does not start it now.
func noteWhatRemains(l *ledger.Ledger, agent model.Member, lifted int) {
	resumed := l.Roster().Members
	if agent.Name != "" {
		resumed = []model.Member{agent}
	}
	var waitsForTick bool
	for _, m := range resumed {
		if rested := signals.Rested(l.World, m); rested.On {
			waitsForTick = waitsForTick || m.Route != nil
		} else if m.Name == m.Leader || m.Name == agent.Name {
			l.Note("%s stays asleep: %s", m.Name, rested.Evidence)
		}
	}
	if waitsForTick && lifted > 0 && l.Comment == nil { // a comment is applied by a tick
		l.Note("A hosted agent goes on at the next tick; for one now, run: gh wake tick --target team")
	}
}

// liftAll frees an agent from the holds that match, its backoff and its strikes. It returns how many holds those were.
func liftAll(l *ledger.Ledger, agent model.Member, earlier func(model.Hold) bool) int {
	lifted := len(list.Only(signals.Holds(l.World, agent), earlier))
	ledger.DropHolds(l, agent, earlier)
	ledger.ClearBackoff(l, agent.Name)
	team := slices.Clone(l.State.Team.Holds)
	for i, hold := range team {
		if hold.Covers(agent) && earlier(hold) {
			team[i].Except = list.With(hold.Except, agent.Name)
		}
	}
	l.State.Team.Holds = team
	if state := l.State.Agents[agent.Name]; state.Recall != nil ||
		len(state.Fruitless)+len(state.FailedOn)+state.SetupStrikes > 0 {
		state.Recall, state.Fruitless, state.FailedOn, state.SetupStrikes = nil, nil, nil, 0
		l.PutAgent(agent.Name, state)
	}
	return lifted
}
