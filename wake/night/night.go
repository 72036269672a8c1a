package night

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
)

// Night is what the log says of a span of time.
type Night struct {
	From, To    time.Time
	RecordsFrom time.Time // where the agents' records begin
	Agents      []Agent
	Deliveries  []Delivery // oldest first
	Landed      []Landed   // oldest first
	Wasted      []Turn     // oldest first
	Limits      []Limit    // by agent, and then oldest first
	Titles      model.Titles
	Turns       int
	Unanswered  int // pulses that no bridge took
	ToWake      Delays
	Cost        model.Dollars // of the turns whose harness told it
	Priced      int           // how many those are
	Proofs      int           // that ran to an end
	Flaky       int           // those of them that passed at the second try
}

// Agent is one agent's part of a [Night].
type Agent struct {
	Name                      model.Name
	Timeline                  []Stretch // covers the night without a gap
	Turns, Wasted, Deliveries int
	Record                    Record
}

// Delivery is a pull request that ended an agent's claim.
type Delivery struct {
	Pull, Issue model.Ref
	Agent       model.Name
	At          time.Time
	// Proof says how it stands or, once it is closed, how it last stood. It is empty if that is not known.
	Proof        string
	Open, Landed bool
}

// Turn is a pulse that a bridge took.
type Turn struct {
	Agent    model.Name
	Entry    model.Entry
	From, To time.Time
	Outcome  model.Outcome // empty while it runs
	Detail   string

	started, fruitless, stopped bool
}

// Limit is a time in which a limit kept an agent from work that waited.
type Limit struct {
	Agent    model.Name
	From, To time.Time
	Why      string
}

// Delays sums up how long work waited for a free agent.
type Delays struct {
	Count           int
	Median, Longest time.Duration
}

// Log is what a [Night] is computed from.
type Log struct {
	Landed []model.Landed // as far as the state still has them
	// Events is the whole log, oldest first: a hold or turn may have begun long before From.
	Events   []model.Event
	Roster   []model.Agent
	Limits   model.Limits
	From, To time.Time
	Open     []model.Assessment // the agents' open pull requests
}

// Night computes the night. It begins no earlier than the log, before which nothing is known.
func (l Log) Night() Night {
	night := Night{From: l.From, To: l.To, Titles: model.TitlesIn(l.Events)}
	if len(l.Events) == 0 {
		night.From = l.To // nothing is known, which is not the same as no work
	} else if l.Events[0].At.After(l.From) {
		night.From = times.Earliest(l.Events[0].At, l.To)
	}
	if night.RecordsFrom = night.From; len(l.Events) > 0 {
		night.RecordsFrom = times.Earliest(night.From, times.Latest(l.Events[0].At, l.To.Add(-recordSpan)))
	}
	records := l.records(night.RecordsFrom)
	var delays []time.Duration
	for _, agent := range l.agents() {
		story := l.replay(agent)
		timeline := timelineOf(story.stretches)
		line := Agent{Name: agent.Name, Timeline: clipTimeline(timeline, night.From, night.To)}
		line.Record = records[agent.Name]
		for _, turn := range story.turns {
			if turn.To.Before(night.From) {
				continue
			}
			line.Turns++
			if turn.wasted() {
				line.Wasted++
				night.Wasted = append(night.Wasted, turn)
			}
			if turn.started && !turn.From.Before(night.From) {
				delays = append(delays, waitedBefore(timeline, turn.From))
			}
		}
		for _, limit := range story.limits {
			if limit.From = times.Latest(limit.From, night.From); limit.To.After(limit.From) {
				night.Limits = append(night.Limits, limit)
			}
		}
		night.Turns += line.Turns
		night.Agents = append(night.Agents, line)
	}
	slices.SortStableFunc(night.Wasted, func(a, b Turn) int { return a.From.Compare(b.From) })
	night.ToWake, night.Landed = delaysOf(delays), l.landed(night.From, night.Titles)
	for _, event := range l.Events {
		if !event.At.Before(night.From) {
			night.count(event)
		}
	}
	for i := range night.Deliveries {
		d := &night.Deliveries[i]
		d.Landed = slices.ContainsFunc(night.Landed, func(x Landed) bool { return x.Pull == d.Pull })
		l.addProof(d)
	}
	return night
}

func (l Log) addProof(d *Delivery) {
	if open, found := list.Find(l.Open, func(a model.Assessment) bool { return a.Pull == d.Pull }); found {
		d.Proof, d.Open = open.Headline(), true
		return
	}
	last, _ := list.Newest(l.Events, func(e model.Event) bool {
		return e.Type == model.EventProof && (e.Item == d.Pull || e.Item == d.Issue && !e.At.After(d.At))
	})
	d.Proof = last.Detail
}

// Standing says how far it is proven, and whether it is still open.
func (d Delivery) Standing() string {
	word := "no longer open"
	if d.Open {
		return d.Proof
	} else if d.Landed {
		word = "landed"
	} else if d.Proof == "" {
		return word + "; gh-wake never proved it"
	}
	return strings.TrimSuffix(word+"; it was "+d.Proof, "; it was ")
}

// agents returns the roster, then whoever did something that night and has left since.
func (l Log) agents() []model.Agent {
	agents := slices.Clone(l.Roster)
	for _, event := range l.Events {
		if event.Agent != "" && !event.At.Before(l.From) &&
			!slices.ContainsFunc(agents, func(a model.Agent) bool { return a.Name == event.Agent }) {
			agents = append(agents, model.Agent{Name: event.Agent})
		}
	}
	return agents
}

func (n *Night) count(event model.Event) {
	switch {
	case event.Spend.Cost > 0:
		n.Cost += event.Spend.Cost
		n.Priced++
	case event.Type == model.EventPulseEnded && model.Outcome(event.Outcome) == model.Expired:
		n.Unanswered++
	case event.Type == model.EventProof:
		if n.Proofs++; event.Outcome == model.FlakyPass {
			n.Flaky++
		}
	case event.Delivered():
		pull, err := model.ParseRef(event.Detail, event.Item.Repo)
		// One pull request may close several issues, or be delivered again after a spell as a draft.
		if err != nil || slices.ContainsFunc(n.Deliveries, func(d Delivery) bool { return d.Pull == pull }) {
			return
		}
		n.Deliveries = append(n.Deliveries, Delivery{Pull: pull, Issue: event.Item, Agent: event.Agent, At: event.At})
		if i := slices.IndexFunc(n.Agents, func(a Agent) bool { return a.Name == event.Agent }); i >= 0 {
			n.Agents[i].Deliveries++
		}
	}
}

// wasted spares a turn that met a usage limit or was stopped, which counts against nobody.
func (t Turn) wasted() bool {
	return !t.stopped &&
		(t.Outcome == model.TurnFailed || t.Outcome == model.Lost || t.Outcome == model.Finished && t.fruitless)
}

// Why says in a few words how a turn ended.
func (t Turn) Why() string {
	if t.Outcome == model.Finished || t.Detail == "" {
		return cmp.Or(t.Detail, string(t.Outcome))
	}
	return string(t.Outcome) + ": " + t.Detail
}

// WastedTime returns how long the wasted turns took.
func (n Night) WastedTime() (total time.Duration) {
	for _, turn := range n.Wasted {
		total += turn.To.Sub(turn.From)
	}
	return total
}

// Spent returns how long the agent was in a state.
func (a Agent) Spent(doing Doing) (total time.Duration) {
	for _, stretch := range a.Timeline {
		if stretch.Doing == doing {
			total += stretch.To.Sub(stretch.From)
		}
	}
	return total
}

func delaysOf(delays []time.Duration) Delays {
	n := len(delays)
	if n == 0 {
		return Delays{}
	}
	slices.Sort(delays)
	return Delays{Count: n, Median: (delays[(n-1)/2] + delays[n/2]) / 2, Longest: delays[n-1]}
}
