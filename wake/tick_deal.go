package wake

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// seat is a target while work is dealt.
type seat struct {
	member
	verdict  AgentVerdict
	gate     Signal // whether it may be woken, given work
	idleFrom time.Time
}

// table is the state of one deal.
type table struct {
	tally    Tally
	dealt    map[Lock]bool
	room     int
	accounts map[Account]int // turns running or about to
}

func (d *decision) seat(agent member) *seat {
	s := &seat{member: agent, idleFrom: d.lastOwn(agent.Name).at}
	s.verdict = AgentVerdict{Name: agent.Name, Signals: d.signals(agent), phase: d.agentStatus(agent).Phase}
	switch signals, pulse := s.verdict.Signals, d.state.Agents[agent.Name].Pulse; {
	case !signals.Ready.On && !pulse.live():
		s.gate = signals.Ready
	case !signals.Idle.On:
		s.gate = signals.Idle
		if hold, held := d.strictestHold(agent); held {
			s.gate.Evidence += ", and then " + hold.String()
		}
	case pulse != nil:
		s.gate = no("%s", d.describeWaiting(pulse)).
			until(pulse.ExpiresAt).when("it expires, unless " + agent.taker() + " takes it before")
	case !signals.Active.On:
		s.gate = d.mayRecall(agent, signals.Active)
	default:
		s.gate = signals.Idle
	}
	return s
}

func (d *decision) newTable() *table {
	t := &table{tally: d.tally(), dealt: map[Lock]bool{}, room: d.roomForItems(), accounts: map[Account]int{}}
	for _, m := range d.roster().members {
		pulse := d.state.Agents[m.Name].Pulse
		if _, running := d.runningTurn(m.Name); running {
			t.accounts[m.Account]++
		} else if d.hasHeadStart(pulse) {
			d.count(t, m, pulse.Queue[0])
		}
	}
	return t
}

func (d *decision) count(t *table, agent member, entry Entry) {
	t.dealt[entry.lock()] = true
	t.accounts[agent.Account]++
	if entry.Kind.opensPull() {
		t.room--
	}
}

// dealingOrder puts the longest idle first, and among equals the least busy
// account. An agent that did not answer its last pulse comes last.
func (d *decision) dealingOrder(seats []*seat, t *table) []*seat {
	order := slices.Clone(seats)
	unanswered := func(s *seat) int {
		if d.state.Agents[s.Name].Unanswered {
			return 1
		}
		return 0
	}
	d.dealing = map[Name]bool{}
	load := maps.Clone(t.accounts)
	for i := range order {
		rest := order[i:]
		next := slices.MinFunc(rest, func(a, b *seat) int {
			return cmp.Or(unanswered(a)-unanswered(b), a.idleFrom.Compare(b.idleFrom), load[a.Account]-load[b.Account])
		})
		at := slices.Index(rest, next)
		copy(rest[1:at+1], rest[:at])
		rest[0] = next
		if next.gate.On {
			load[next.Account]++
			d.dealing[next.Name] = unanswered(next) == 0 && (next.routed || next.verdict.Signals.Active.On)
		}
	}
	return order
}

func (d *decision) deal(s *seat, t *table) (Pulse, bool) {
	want := queuePart{limit: pulseEntries, newItems: t.room > 0}
	s.verdict.Queue = d.queue(s.member, want)
	s.verdict.explain(s.gate)
	if i := slices.IndexFunc(d.nudged, func(p Pulse) bool { return p.Agent == s.Name }); i >= 0 {
		s.verdict.Wake, s.verdict.Queue = true, d.nudged[i].Queue
		s.verdict.explain(yes("a writer asked for it; next is %s", d.nudged[i].Queue[0]))
		return d.nudged[i], true
	}
	if !s.gate.On {
		return Pulse{}, false
	}
	queue := s.verdict.Queue
	if slices.ContainsFunc(queue, func(e Entry) bool { return t.dealt[e.lock()] }) {
		want.skip = t.dealt
		queue = d.queue(s.member, want)
	}
	queue, s.verdict.exposed = d.dealable(s.member, want, queue)
	switch limit := d.turnsAtOnce(s.Account); {
	case len(queue) == 0 && s.verdict.exposed != nil:
		s.verdict.explain(s.verdict.exposed.signal())
		return Pulse{}, false
	case len(s.verdict.Queue) == 0 && !want.newItems:
		s.verdict.explain(no("no work: %s", d.whyNoWork(s.member, want)).when(pullsLeave))
		return Pulse{}, false
	case len(s.verdict.Queue) == 0:
		s.verdict.explain(no("no work: %s", d.whyNoWork(s.member, want)).when("there is work for it"))
		return Pulse{}, false
	case len(queue) == 0:
		s.verdict.explain(no("no work: %s was dealt to another agent", s.verdict.Queue[0].Item).
			when("there is more work, or that pulse has gone untaken for " + Brief(pulseHeadStart)))
		return Pulse{}, false
	case t.accounts[s.Account] >= limit:
		s.verdict.explain(no("account %s has %s running or about to (limits.account-turns)", s.Account, plural(limit, "turn")).when("one of them ends"))
		return Pulse{}, false
	}
	pulse := Pulse{Agent: s.Name, Type: d.pulseType(s.Name, queue[0], s.verdict.Signals.Active.On), Lifecycle: LifecycleIdle, Queue: queue, Tally: t.tally}
	if pulse.Type == PulseRecall {
		pulse.Lifecycle = LifecycleDormant
	}
	d.confirm(s.member, queue[0])
	d.count(t, s.member, queue[0])
	s.verdict.Wake, s.verdict.Queue, s.verdict.Change = true, queue, Outlook{When: "a tick sends its pulse and " + s.taker() + " takes it"}
	s.verdict.Reason += "; next is " + queue[0].String()
	if queue[0].Why != "" {
		s.verdict.Reason += ": " + queue[0].Why
	}
	return d.send(pulse), true
}
