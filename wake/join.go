package wake

import (
	"slices"
	"time"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/world"
)

// Join subscribes an agent on a machine. Joining twice changes nothing.
type Join struct {
	Agent model.Name
	Route model.Route
	// Serving means that a bridge repeats the subscription, not that a person
	// has set the agent up anew.
	Serving bool
}

func (c Join) apply(d *decision) error {
	name := c.Agent
	if name == world.Everybody && !c.Serving {
		return fault.Misused.Errorf("all stands for every agent in commands; choose another name")
	}
	if agent, ok := d.Roster().Find(name); ok && agent.Name != name && !c.Serving {
		return fault.Misused.Errorf("%s is the login of agent %s; run: gh wake join %[2]s", name, agent.Name)
	}
	state := d.State.Agents[name]
	c.Route.Spent = signals.SpentElsewhere(d.World, d.Member(name))
	if !slices.Contains(state.Routes, c.Route) {
		known := slices.ContainsFunc(state.Routes, func(r model.Route) bool {
			// These change while an agent stays joined.
			r.Away, r.Zone, r.Billed, r.OutOfReach = c.Route.Away, c.Route.Zone, c.Route.Billed, c.Route.OutOfReach
			r.Spent = c.Route.Spent
			return r == c.Route
		})
		state.Routes = list.With(list.Without(state.Routes,
			func(r model.Route) bool { return r.Machine == c.Route.Machine }), c.Route)
		d.PutAgent(name, state)
		d.ForgetRoster()
		if !known {
			d.Log(model.Event{Type: model.EventJoined, Agent: name, Detail: c.Route.Adapter})
		}
	}
	// Pulses went unread because no bridge was listening. One is now.
	if state.Pulse == nil && (state.Recall != nil || state.Unanswered) {
		state.Recall, state.Unanswered = nil, false
		d.PutAgent(name, state)
	}
	if d.State.Backoffs[name].After == model.Expired {
		ledger.ClearBackoff(d.Ledger, name)
	}
	if c.Serving {
		return nil
	}
	ledger.ForgetComposer(d.Ledger, name)
	if len(state.Routes) > 1 {
		d.Warn("%s has also joined on another machine, and still runs one turn at a time; "+
			"for two agents, run gh wake leave %[1]s and join under another name", name)
	}
	if ledger.DropHolds(d.Ledger, d.Member(name), func(h model.Hold) bool { return h.Cause == model.CauseSetup }) > 0 {
		state = d.State.Agents[name]
		state.SetupStrikes, state.FailedOn = 0, nil
		d.PutAgent(name, state)
		ledger.LogCleared(d.Ledger, name, model.ByWake)
	}
	return nil
}

// Leave ends an agent's subscription on a machine. Its claims stay until they
// are given up or go stale.
type Leave struct {
	Agent   model.Name
	Machine string
}

func (c Leave) apply(d *decision) error {
	state := d.State.Agents[c.Agent]
	routes := list.Without(state.Routes, func(r model.Route) bool { return r.Machine == c.Machine })
	dispensable := len(d.Config.Agents) == 0 && !state.Pulse.Live() && len(world.ClaimsOf(d.World, c.Agent)) == 0
	if !state.SeenAt.IsZero() && len(state.Routes) == 0 && dispensable {
		delete(d.State.Agents, c.Agent) // it belonged only by having claimed or checked in
		d.ForgetRoster()
		d.Log(model.Event{Type: model.EventLeft, Agent: c.Agent})
	}
	if len(routes) == len(state.Routes) {
		return nil
	}
	state.Routes = routes
	if len(routes) == 0 && dispensable {
		// Having been seen would keep it on the roster. Its holds and counts stay, in case it joins again.
		state.SeenAt, state.TurnEnd = time.Time{}, nil
	}
	d.PutAgent(c.Agent, state)
	d.ForgetRoster()
	d.Log(model.Event{Type: model.EventLeft, Agent: c.Agent})
	if len(routes) == 0 && state.Pulse.Waiting() {
		ledger.EndPulse(d.Ledger, c.Agent, model.NoSend, "the agent left")
	}
	for _, work := range world.ClaimsOf(d.World, c.Agent) {
		d.Warn("%s still claims %s; to free it now, run: gh wake unclaim %[2]s", c.Agent, work.Item)
	}
	return nil
}
