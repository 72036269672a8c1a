package wake

import (
	"cmp"
	"slices"
	"time"
)

// A record keeps this many turns, which is more than an item gets unattended.
const keptSpans = 12

// Turn is a taken pulse: all that a bridge needs to run the agent.
type Turn struct {
	Pulse   Pulse
	Entry   Entry
	URL     string // of the item
	Home    Repo
	Private bool   // the item's repository is
	Branch  string // to commit on; empty where the turn only reads
	From    string // what the workspace starts from, unless Branch exists
	Base    string // what a pull request goes to; empty for another repository's default branch
	Draft   Ref    // the unfinished pull request of a claim

	TimeLimit time.Duration
	Stall     time.Duration // how long it may be silent
	Budget    Dollars       // its share of what is left of the day's money; zero for no limit
	SunsetAt  time.Time     // no session from before this is resumed
	// Hosted means that the workspace goes with its runner, so what is not pushed is lost.
	Hosted bool
	// Allowed are the protected files that a writer has let this item's work have.
	Allowed []Content
	// Resubmit is set if finished work only waited for that, and so needs no model.
	Resubmit *Submission
}

// Take takes an agent's waiting pulse and claims its first entry that is still
// free. It adds to [Plan.Turns], and does nothing if there is no such pulse.
type Take struct {
	Agent   Name
	Machine string
	Slots   int     // the turns that the machine runs at once
	Pulse   PulseID // if set, no other pulse is taken
	// Confined means that the agent will have no login, and so speaks only through gh-wake.
	Confined bool
}

func (c Take) apply(d *decision) error {
	if _, err := d.agent(c.Agent); err != nil && c.Pulse != "" {
		return err // a run was started for somebody who does not exist
	}
	if !c.wants(d.state.Agents[c.Agent].Pulse) || d.inherited() != "" || d.runningAt(c.Machine) >= c.Slots {
		return nil
	}
	d.settle()
	if !c.wants(d.state.Agents[c.Agent].Pulse) {
		return nil
	}
	if turn, taken := d.takeWaiting(d.member(c.Agent), c.Machine); taken {
		d.plan.Turns = append(d.plan.Turns, turn)
		work := d.work(turn.Entry.lock())
		work.Spans = slices.Clone(work.Spans)
		work.Spans[len(work.Spans)-1].Confined = c.Confined
		d.putWork(work)
	}
	return nil
}

// takeWaiting passes an agent's waiting pulse through the gate once more.
func (d *decision) takeWaiting(agent member, machine string) (turn Turn, taken bool) {
	waiting := *d.state.Agents[agent.Name].Pulse
	if !d.traced(agent.Name) {
		return Turn{}, false
	}
	if why := d.disabled(); why != "" && !waiting.Explicit {
		d.cancelPulse(agent.Name, why, false)
		return Turn{}, false
	}
	for _, gate := range []Signal{d.idle(agent), d.ready(agent, waiting.Forced)} {
		if !gate.On {
			d.cancelPulse(agent.Name, gate.Evidence, false)
			return Turn{}, false
		}
	}
	free := d.stillFree(agent, waiting)
	if len(free) > 0 && d.reread(free[0].Item) {
		return d.take(agent, waiting, free[0], machine), true
	} else if len(free) == 0 && len(d.plan.Problems) == 0 {
		d.cancelPulse(agent.Name, "its work has gone", false)
	}
	return Turn{}, false
}

func (c Take) wants(pulse *Pulse) bool {
	return pulse.Waiting() && (c.Pulse == "" || c.Pulse == pulse.ID)
}

func (d *decision) runningAt(machine string) (running int) {
	for _, state := range d.state.Agents {
		if state.Pulse.live() && state.Pulse.Machine == machine {
			running++
		}
	}
	return running
}

// stillFree returns the entries of a pulse that the agent could start now.
func (d *decision) stillFree(agent member, pulse Pulse) []Entry {
	duties, room := d.duties(agent), d.roomForItems() > 0
	var free []Entry
	for _, entry := range pulse.Queue {
		if i := slices.IndexFunc(duties, func(duty Entry) bool { return duty.lock() == entry.lock() }); i >= 0 {
			entry = duties[i]
		} else if item, ok := d.item(entry.Item); ok && entry.Kind == KindBacklog && d.wants(agent, item) && d.backlogObstacle(item).Kind == "" {
			entry = d.backlogEntry(item)
		} else {
			if len(free) == 0 && d.lockObstacle(entry.lock(), agent.Name).Kind == "" {
				d.catchUp(agent, entry, pulse.SentAt)
			}
			continue
		}
		if (room || !d.isNewItem(entry)) && !d.exposedSinceDealt(agent, entry) {
			free = append(free, entry)
		}
	}
	return free
}

func (d *decision) take(agent member, pulse Pulse, entry Entry, machine string) Turn {
	d.dropSummons(pulse.ID)
	// A hosted agent may have joined a machine too.
	joined := slices.ContainsFunc(d.state.Agents[agent.Name].Routes, func(r Route) bool { return r.Machine == machine })
	if joined {
		pulse.Dispatch = nil
	}
	pulse.Machine, pulse.Claimed, pulse.TakenAt = machine, Entry{Item: entry.Item, Kind: entry.Kind}, d.Now
	pulse.ExpectedAction = expectedAction(entry)
	resubmit := d.resubmission(d.work(entry.lock()))
	pulse.Resubmits = resubmit != nil
	budget := d.budget(agent)
	if agent.hostedBy(HostedWorkflow) && agent.Slots > 1 {
		pulse.Budget = budget
	}
	d.log(Event{Type: EventPulseTaken, Agent: agent.Name, Item: entry.Item, Pulse: pulse.ID, Detail: string(entry.Kind)})

	state := d.seen(agent.Name)
	state.Pulse, state.Prompted = &pulse, false
	d.putAgent(agent.Name, state)

	work := d.claim(agent, entry)
	if d.touchedSinceLastTurn(work) {
		work.Counts = Counts{}
	}
	pull, isPull := d.openPull(entry.Item)
	draft, hasDraft := d.pullOf(work)
	work.Login = d.Snapshot.Home.Viewer
	work.Spans = with(work.Spans[max(0, len(work.Spans)+1-keptSpans):],
		Span{Agent: agent.Name, Login: work.Login, Start: d.moment(d.Now, entry.Item), Head: cmp.Or(pull.Commit, draft.Commit)})
	if entry.Kind == KindReview {
		claim := *work.Claim
		claim.Head, work.Claim = pull.Commit, &claim
	}
	d.putWork(work)

	item, _ := d.item(entry.Item)
	turn := Turn{
		Pulse: pulse, Entry: entry, URL: item.URL, Home: d.home, Private: item.Private,
		Branch: work.Branch, TimeLimit: d.Config.Limits.Turn, Stall: d.Config.Limits.Stall, Budget: budget,
		Hosted: agent.Route != nil && !joined, Allowed: d.allowedFor(work), Resubmit: resubmit,
	}
	turn.SunsetAt = d.state.SunsetOf(agent.Name)
	if entry.Item.Repo == d.home {
		turn.Base = cmp.Or(d.Config.Base, d.Snapshot.Home.DefaultBranch)
		turn.From = turn.Base
	}
	if isPull {
		turn.Base = pull.Base
		// A fork's code is a stranger's, and a harness may run what it finds in a checkout.
		if !pull.FromFork {
			turn.From = pull.Head
		}
	} else if hasDraft && !draft.FromFork {
		turn.Draft, turn.Branch = draft.Ref, draft.Head
	}
	return turn
}

// Started records that the harness of a taken pulse is running.
type Started struct {
	Agent Name    `json:"agent"`
	Pulse PulseID `json:"pulse"`
}

func (c Started) apply(d *decision) error {
	state := d.state.Agents[c.Agent]
	if !state.Pulse.live() || state.Pulse.ID != c.Pulse || !state.Pulse.StartedAt.IsZero() {
		return nil
	}
	pulse := *state.Pulse
	// A resubmission that needs its agent after all is a turn like any other.
	pulse.StartedAt, pulse.Resubmits, state.Pulse = d.Now, false, &pulse
	state.TurnsToday = with(d.turnsToday(c.Agent), d.Now)
	d.putAgent(c.Agent, state)
	d.log(Event{Type: EventPulseStarted, Agent: c.Agent, Item: pulse.Claimed.Item, Pulse: pulse.ID})
	return nil
}
