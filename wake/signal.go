package wake

import (
	"fmt"
	"slices"
	"time"
)

// The day of limits.turns-per-day slides.
const turnsWindow = 24 * time.Hour

// Signal is one condition of waking, with its evidence.
type Signal struct {
	On       bool
	Evidence string
}

// Signals are the three conditions of waking.
type Signals struct {
	Active, Idle, Ready Signal
}

func yes(format string, args ...any) Signal { return Signal{true, fmt.Sprintf(format, args...)} }
func no(format string, args ...any) Signal  { return Signal{false, fmt.Sprintf(format, args...)} }

func (d *decision) signals(agent member) Signals {
	return Signals{d.active(agent), d.idle(agent), d.ready(agent, false)}
}

func (d *decision) ago(evidence deed) string {
	return evidence.what + " " + Brief(d.age(evidence.at)) + " ago"
}

func (d *decision) active(agent member) Signal {
	last := d.lastOwn(agent.Name)
	if received := d.lastReceived(agent); received.at.After(last.at) {
		last = received
	}
	switch {
	case last.at.IsZero() && !d.traced(agent.Name):
		return no("its activity could not be read")
	case last.at.IsZero():
		return no("no activity seen")
	case d.age(last.at) > d.Config.Windows.Active:
		return no("%s, outside the %s window", d.ago(last), Brief(d.Config.Windows.Active))
	}
	return yes("%s", d.ago(last))
}

func (d *decision) idle(agent member) Signal {
	if running, ok := d.runningTurn(agent.Name); ok {
		return no("%s", running)
	}
	if !d.traced(agent.Name) {
		return no("its activity could not be read, so it may be working")
	}
	state, last := d.state.Agents[agent.Name], d.lastOwn(agent.Name)
	grace := d.Config.Windows.Idle
	switch {
	case last.at.IsZero():
		return yes("never seen working")
	case d.age(last.at) > grace:
		return yes("idle for %s", Brief(d.age(last.at)))
	case state.Prompted:
		return no("a person prompted it and it %s; idle after %s", d.ago(last), Brief(grace))
	case state.TurnEnd != nil && !d.actedSince(agent.Name, *state.TurnEnd):
		return yes("its turn ended %s ago", Brief(d.age(state.TurnEnd.At)))
	}
	return no("%s; idle after %s", d.ago(last), Brief(grace))
}

func (d *decision) actedSince(name Name, moment Moment) bool {
	return slices.ContainsFunc(d.ownTraces().of(name).own, func(own deed) bool { return moment.precedes(own.id, own.at) })
}

// runningTurn describes an agent's live turn, wherever it runs.
func (d *decision) runningTurn(name Name) (string, bool) {
	state := d.state.Agents[name]
	if pulse := state.Pulse; pulse.live() {
		return fmt.Sprintf("in a turn on %s for %s", pulse.Claimed.Item, Brief(d.age(pulse.TakenAt))), true
	}
	if !state.TurnSince.IsZero() && d.age(latest(state.TurnSince, state.SeenAt)) <= d.Config.Limits.Turn {
		return fmt.Sprintf("in a turn that it reported %s ago", Brief(d.age(state.TurnSince))), true
	}
	return "", false
}

func (d *decision) ready(agent member, skipHolds bool) Signal {
	switch status := d.participation(agent); {
	case status == Unreachable && agent.Status != Unreachable:
		return no("unreachable: it answered no recall for %s", Brief(recallGiveUp))
	case status != Active:
		return no("%s in .github/wake.yml", status)
	}
	if hold, held := d.strictestHold(agent); held && !skipHolds {
		return no("%s", hold)
	}
	limits := d.Config.Limits
	if turns := d.turnsToday(agent.Name); len(turns) >= limits.TurnsPerDay {
		until := ""
		if limits.TurnsPerDay > 0 {
			until = " until " + stamp(turns[len(turns)-limits.TurnsPerDay].Add(turnsWindow))
		}
		return no("resting%s after %s in a day (limits.turns-per-day)", until, plural(len(turns), "turn"))
	}
	if _, itself := d.runningTurn(agent.Name); !itself && d.runningOn(agent.Account) >= limits.AccountTurns {
		return no("account %s already runs %s (limits.account-turns)", agent.Account, plural(limits.AccountTurns, "turn"))
	}
	return yes("no hold")
}

func (d *decision) turnsToday(name Name) []time.Time {
	return without(d.state.Agents[name].TurnsToday, func(at time.Time) bool { return d.age(at) >= turnsWindow })
}

func (d *decision) runningOn(account Account) (running int) {
	for _, m := range d.roster().members {
		if m.Account == account {
			if _, ok := d.runningTurn(m.Name); ok {
				running++
			}
		}
	}
	return running
}
