package signals

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/world"
)

// The day of limits.turns-per-day slides.
const TurnsWindow = 24 * time.Hour

// Signal is one condition of waking, with its evidence.
type Signal struct {
	On       bool
	Evidence string
	Change   Outlook
}

// Outlook says when a verdict will change: at a time, when something happens,
// or at a time when that happens. The zero value is unknown.
type Outlook struct {
	At   time.Time
	When string
}

// Describe words an outlook as of now. It is empty if nothing is known.
func (o Outlook) Describe(now time.Time, clock times.Clock) string {
	var parts []string
	if !o.At.IsZero() {
		parts = append(parts, fmt.Sprintf("at %s (in %s)", clock.Show(o.At), times.Short(max(0, o.At.Sub(now)))))
	}
	if o.When != "" {
		parts = append(parts, "when "+o.When)
	}
	return strings.Join(parts, ", ")
}

// Until adds the time at which the signal will change.
func (s Signal) Until(at time.Time) Signal { s.Change.At = at; return s }

// When adds what will make the signal change.
func (s Signal) When(what string) Signal { s.Change.When = what; return s }

// Signals are the three conditions of waking.
type Signals struct {
	Active, Idle, Ready Signal
}

// Yes returns a signal that is on, with its evidence.
func Yes(format string, args ...any) Signal {
	return Signal{On: true, Evidence: fmt.Sprintf(format, args...)}
}

// No returns a signal that is off, with its evidence.
func No(format string, args ...any) Signal { return Signal{Evidence: fmt.Sprintf(format, args...)} }

// Of returns an agent's three signals.
func Of(w *world.World, agent model.Member) Signals {
	return Signals{Active(w, agent), Idle(w, agent), Ready(w, agent, false)}
}

// Ago words an act with its age, as in "pushed to acme/app 5m ago".
func Ago(w *world.World, evidence world.Act) string {
	return evidence.What + " " + times.Short(w.Age(evidence.At)) + " ago"
}

// Active says whether an agent has acted, or was called on, within the active window.
func Active(w *world.World, agent model.Member) Signal {
	last := world.LastOwn(w, agent.Name)
	if received := world.LastReceived(w, agent); received.At.After(last.At) {
		last = received
	}
	switch {
	case last.At.IsZero() && !world.Traced(w, agent.Name):
		return No("its activity could not be read")
	case last.At.IsZero():
		return No("no activity seen")
	case w.Age(last.At) > w.Config.Windows.Active:
		return No("%s, outside the %s window", Ago(w, last), times.Short(w.Config.Windows.Active))
	}
	return Yes("%s", Ago(w, last)).Until(last.At.Add(w.Config.Windows.Active))
}

// Idle says whether an agent is in no turn, and has been quiet for long enough.
func Idle(w *world.World, agent model.Member) Signal {
	if running, ok := RunningTurn(w, agent.Name); ok {
		return No("%s", running).When("its turn ends")
	}
	if !world.MayJudgeIdle(w, agent.Name) {
		return No("its activity could not be read, so it may be working")
	}
	state, last := w.State.Agents[agent.Name], world.LastOwn(w, agent.Name)
	grace := w.Config.Windows.Idle
	switch {
	case last.At.IsZero():
		return Yes("never seen working")
	case w.Age(last.At) > grace:
		return Yes("idle for %s", times.Short(w.Age(last.At)))
	case state.Prompted:
		return No("a person prompted it and it %s; idle after %s", Ago(w, last),
			times.Short(grace)).Until(last.At.Add(grace))
	case state.TurnEnd != nil && !actedSince(w, agent.Name, *state.TurnEnd):
		return Yes("its turn ended %s ago", times.Short(w.Age(state.TurnEnd.At)))
	}
	return No("%s; idle after %s", Ago(w, last), times.Short(grace)).Until(last.At.Add(grace))
}

func actedSince(w *world.World, name model.Name, moment model.Moment) bool {
	return slices.ContainsFunc(world.Traces(w).Of(name).Own, func(own world.Act) bool {
		return moment.Precedes(own.ID, own.At)
	})
}

// RunningTurn describes an agent's live turn, wherever it runs.
func RunningTurn(w *world.World, name model.Name) (string, bool) {
	state := w.State.Agents[name]
	if pulse := state.Pulse; pulse.WithCopilot() && pulse.StartedAt.IsZero() {
		return fmt.Sprintf("%s has waited %s for Copilot to open a pull request", pulse.Claimed.Item,
			times.Short(w.Age(pulse.TakenAt))), true
	} else if pulse.Live() {
		return fmt.Sprintf("in a turn on %s for %s", pulse.Claimed.Item, times.Short(w.Age(pulse.TakenAt))), true
	}
	if !state.TurnSince.IsZero() && w.Age(times.Latest(state.TurnSince, state.SeenAt)) <= w.Config.Limits.Turn {
		return fmt.Sprintf("in a turn that it reported %s ago", times.Short(w.Age(state.TurnSince))), true
	}
	return "", false
}

// Ready says whether an agent may work: it takes part, is not held, and is within its hours and limits.
func Ready(w *world.World, agent model.Member, skipHolds bool) Signal {
	switch status := Participation(w, agent); {
	case status == model.Unreachable && agent.Status != model.Unreachable:
		return No("unreachable: it answered no recall for %s",
			times.Short(RecallGiveUp)).When("it shows up, or a person resumes it")
	case status != model.Active:
		return No("%s in .github/wake.yml", status).When("its status there is active")
	}
	if hold, held := StrictestHold(w, agent); held && !skipHolds {
		if hold.ExpiresAt.IsZero() {
			return No("%s", hold).When("a person resumes it")
		}
		return No("%s", hold).Until(hold.ExpiresAt)
	}
	if why := away(w, agent); why != "" {
		return No("%s", why).When("its bridge sees that")
	}
	if rested := Rested(w, agent); !rested.On {
		return rested
	}
	if agent.HostedBy(model.HostedCopilot) && w.Snapshot.Home.OnlyAppToken {
		return No("only a user's token can assign Copilot, and this is an App's or a workflow's; " +
			"give the Action one as copilot-token").When("a tick has one")
	}
	if room := accountHasRoom(w, agent); !room.On {
		return room
	}
	return Yes("no hold")
}

// Why an agent's hours cannot be told, and what mends that.
const (
	NoZone     = "its hours name no time zone, and no machine has joined whose zone could stand in"
	NoZoneCure = "add a zone such as Europe/Berlin or UTC to hours in .github/wake.yml"
)

// Rested says whether an agent is within its hours and its daily limits, which nobody can lift.
func Rested(w *world.World, agent model.Member) Signal {
	if hours, known := w.State.HoursOf(w.Config, agent.Agent); !known {
		return No("%s; %s", NoZone, NoZoneCure).When("its hours have a zone")
	} else if opens := hours.OpensAt(w.Now); !opens.IsZero() {
		return No("outside its hours (%s) %s", hours, times.Until(opens)).Until(opens)
	}
	if solvent := solvent(w, agent); !solvent.On {
		return solvent
	}
	limits := w.Config.Limits
	if turns := world.OfAllSlots(w, agent.Name, func(name model.Name) []time.Time { return TurnsToday(w, name) },
		time.Time.UTC); len(turns) >= limits.TurnsPerDay {
		until, rested := "", time.Time{}
		if limits.TurnsPerDay > 0 {
			rested = turns[len(turns)-limits.TurnsPerDay].Add(TurnsWindow)
			until = " " + times.Until(rested)
		}
		return No("resting%s after %s in a day (limits.turns-per-day)", until,
			prose.Plural(len(turns), "turn")).Until(rested)
	}
	return accountRested(w, agent)
}

// TurnsToday returns when an agent's turns of the last day began.
func TurnsToday(w *world.World, name model.Name) []time.Time {
	return list.Without(w.State.Agents[name].TurnsToday, func(at time.Time) bool { return w.Age(at) >= TurnsWindow })
}

// RunningOn counts the turns that a vendor's account is running.
func RunningOn(w *world.World, account model.Account) (running int) {
	for _, m := range w.Roster().Members {
		if m.Account == account {
			if _, ok := RunningTurn(w, m.Name); ok {
				running++
			}
		}
	}
	return running + RunningElsewhere(w, account)
}

// NamedSignal is a signal that knows which it is.
type NamedSignal struct {
	Name string
	Signal
}

// Named returns the three signals in their usual order.
func (s Signals) Named() []NamedSignal {
	return []NamedSignal{{"active", s.Active}, {"idle", s.Idle}, {"ready", s.Ready}}
}

// Word is the signal's name, or its denial.
func (s NamedSignal) Word() string {
	if s.On {
		return s.Name
	}
	return "not " + s.Name
}

// Seen returns an agent's state after a sign of life.
func Seen(w *world.World, name model.Name) model.AgentState {
	state := w.State.Agents[name]
	if _, running := RunningTurn(w, name); !running {
		state.TurnSince = time.Time{} // its end was never reported
	}
	state.SeenAt, state.TurnEnd, state.Recall, state.Unanswered = w.Now, nil, nil, false
	w.ForgetRoster()
	return state
}

// away says why none of an agent's bridges can wake it.
func away(w *world.World, agent model.Member) string {
	routes := w.State.Agents[agent.Name].Routes
	why := func(r model.Route) string {
		if slices.Contains(w.Accounts.Joined, agent.Name) {
			return r.Away // this machine knows better than its last word what its account has left
		}
		return cmp.Or(r.Away, r.Spent)
	}
	if len(routes) == 0 || agent.Route != nil || slices.Contains(list.Map(routes, why), "") {
		return ""
	}
	return prose.Scrub(why(routes[0]))
}

// HasHeadStart reports whether a waiting pulse still keeps its first entry from other agents.
func HasHeadStart(w *world.World, pulse *model.Pulse) bool {
	return pulse.Waiting() && w.Age(pulse.SentAt) < pulse.HeadStart()
}

// DescribeWaiting says what a pulse is waiting for, and for how long.
func DescribeWaiting(w *world.World, pulse *model.Pulse) string {
	return fmt.Sprintf("a pulse for %s has waited %s for %s", pulse.Queue[0], times.Short(w.Age(pulse.SentAt)),
		pulse.Awaited())
}
