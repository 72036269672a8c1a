package deal

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"example.com/gh-wake/wake/backlog"
	"example.com/gh-wake/wake/handover"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/turns"
	"example.com/gh-wake/wake/work"
	"example.com/gh-wake/wake/world"
)

// PulseEntries is how many entries a pulse names.
const PulseEntries = 5

// Seat is a target while work is dealt.
type Seat struct {
	model.Member
	Verdict  signals.AgentVerdict
	Gate     signals.Signal // whether it may be woken, given work
	idleFrom time.Time
}

// table is the state of one deal.
type table struct {
	tally    model.Tally
	dealt    map[model.Lock]bool
	room     int
	accounts map[model.Account]int // turns running or about to
}

// SeatOf returns an agent's place in a deal, with whether it may be woken.
func SeatOf(w *world.World, agent model.Member) *Seat {
	s := &Seat{Member: agent, idleFrom: world.LastOwn(w, agent.Name).At}
	s.Verdict = signals.AgentVerdict{
		Name: agent.Name, Signals: signals.Of(w, agent), Phase: signals.StatusOf(w, agent).Shown,
	}
	switch gates, pulse := s.Verdict.Signals, w.PulseOf(agent.Name); {
	case !gates.Ready.On && !pulse.Live():
		s.Gate = gates.Ready
	case !gates.Idle.On:
		s.Gate = gates.Idle
		if hold, held := signals.StrictestHold(w, agent); held {
			s.Gate.Evidence += ", and then " + hold.String()
		}
	case pulse != nil:
		s.Gate = signals.No("%s", signals.DescribeWaiting(w, pulse)).
			Until(pulse.ExpiresAt).When("it expires, unless " + agent.Taker() + " takes it before")
	case !gates.Active.On:
		s.Gate = signals.MayRecall(w, agent, gates.Active)
	default:
		s.Gate = gates.Idle
	}
	return s
}

// newTable begins a deal, counting the turns that are running or about to.
func newTable(w *world.World) *table {
	t := &table{
		tally: Tally(w), dealt: map[model.Lock]bool{}, room: world.RoomForItems(w), accounts: map[model.Account]int{},
	}
	for _, m := range w.Roster().Members {
		if _, counted := t.accounts[m.Account]; !counted {
			t.accounts[m.Account] = signals.RunningElsewhere(w, m.Account)
		}
		pulse := w.PulseOf(m.Name)
		if _, running := signals.RunningTurn(w, m.Name); running {
			t.accounts[m.Account]++
		} else if signals.HasHeadStart(w, pulse) {
			t.count(m, pulse.Queue[0])
		}
	}
	return t
}

// count notes that an agent is about to start on an entry.
func (t *table) count(agent model.Member, entry model.Entry) {
	t.dealt[entry.Lock()] = true
	t.accounts[agent.Account]++
	if entry.Kind.OpensPull() {
		t.room--
	}
}

// dealingOrder puts the longest idle first, and among equals the least busy
// account. An agent that did not answer its last pulse comes last.
func dealingOrder(w *world.World, seats []*Seat, t *table) (order []*Seat) {
	unanswered := func(s *Seat) int {
		if w.State.Agents[s.Name].Unanswered {
			return 1
		}
		return 0
	}
	w.Dealing = map[model.Name]bool{}
	load := maps.Clone(t.accounts)
	for rest := slices.Clone(seats); len(rest) > 0; {
		next := slices.MinFunc(rest, func(a, b *Seat) int {
			return cmp.Or(unanswered(a)-unanswered(b), a.idleFrom.Compare(b.idleFrom), load[a.Account]-load[b.Account])
		})
		order, rest = append(order, next), slices.DeleteFunc(rest, func(s *Seat) bool { return s == next })
		if next.Gate.On {
			load[next.Account]++
			w.Dealing[next.Name] = unanswered(next) == 0 && (next.Routed || next.Verdict.Signals.Active.On)
		}
	}
	return order
}

// dealTo sends an agent a pulse if it may be woken and has work. Either way, it fills in the verdict.
func dealTo(l *ledger.Ledger, s *Seat, t *table, nudged []model.Pulse) (model.Pulse, bool) {
	want := work.QueuePart{Limit: PulseEntries, NewItems: t.room > 0}
	s.Verdict.Queue = work.Queue(l.World, s.Member, want)
	s.Verdict.Explain(s.Gate)
	if pulse, sent := list.Find(nudged, func(p model.Pulse) bool { return p.Agent == s.Name }); sent {
		s.Verdict.Wake, s.Verdict.Queue = true, pulse.Queue
		s.Verdict.Explain(signals.Yes("a writer asked for it; next is %s", pulse.Queue[0]))
		return pulse, true
	}
	if !s.Gate.On {
		return model.Pulse{}, false
	}
	queue := s.Verdict.Queue
	if slices.ContainsFunc(queue, func(e model.Entry) bool { return t.dealt[e.Lock()] }) {
		want.Skip = t.dealt
		queue = work.Queue(l.World, s.Member, want)
	}
	queue, s.Verdict.Exposed = dealable(l, s.Member, want, queue)
	if why, asleep := whyNotDealt(l.World, s, t, want, queue); asleep {
		s.Verdict.Explain(why)
		return model.Pulse{}, false
	}
	next := queue[0]
	pulse := model.Pulse{
		Agent: s.Name, Type: PulseType(l.World, s.Name, next, s.Verdict.Signals.Active.On),
		Lifecycle: model.LifecycleIdle, Queue: queue, Tally: t.tally,
	}
	if pulse.Type == model.PulseRecall {
		pulse.Lifecycle = model.LifecycleDormant
	}
	world.ConfirmEntry(l.World, s.Member, next)
	t.count(s.Member, next)
	s.Verdict.Wake, s.Verdict.Queue = true, queue
	s.Verdict.Change = signals.Outlook{When: "a tick sends its pulse and " + s.Taker() + " takes it"}
	if s.Verdict.Reason += "; next is " + next.String(); next.Why != "" {
		s.Verdict.Reason += ": " + next.Why
	}
	return ledger.SendPulse(l, pulse), true
}

// whyNotDealt says what keeps an agent asleep although it may be woken. Queue is what is left for it.
func whyNotDealt(w *world.World, s *Seat, t *table, want work.QueuePart, queue []model.Entry) (signals.Signal, bool) {
	switch limit := world.TurnsAtOnce(w, s.Account); {
	case len(queue) == 0 && s.Verdict.Exposed != nil:
		return work.ExposedSignal(*s.Verdict.Exposed), true
	case len(s.Verdict.Queue) == 0:
		when := "there is work for it"
		if !want.NewItems {
			when = PullsLeave
		}
		return signals.No("no work: %s", WhyNoWork(w, s.Member, want)).When(when), true
	case len(queue) == 0:
		return signals.No("no work: %s was dealt to another agent", s.Verdict.Queue[0].Item).
			When("there is more work, or that pulse has gone untaken for " + times.Short(model.PulseHeadStart)), true
	default:
		return signals.No("account %s has %s running or about to (limits.account-turns)", s.Account,
			prose.Plural(limit, "turn")).When("one of them ends"), t.accounts[s.Account] >= limit
	}
}

// PulseType says what has given rise to a pulse.
func PulseType(w *world.World, name model.Name, first model.Entry, active bool) model.PulseType {
	switch {
	case !active:
		return model.PulseRecall
	case handover.Succeeds(w, name, first):
		return model.PulseHandover
	}
	return work.PulseType(first)
}

// PullsLeave is what makes room when too many pull requests are open.
const PullsLeave = "one of the agents' pull requests is merged or closed"

// Round deals work to some agents, and starts the hosted ones among them. Nudged are the pulses that a
// comment has had sent already.
func Round(l *ledger.Ledger, targets []model.Member, nudged []model.Pulse) *TickReport {
	report := &TickReport{}
	var seats []*Seat
	l.Dealing = nil
	for _, agent := range targets {
		retireEmptyPulse(l, agent)
		seats = append(seats, SeatOf(l.World, agent))
	}
	t := newTable(l.World)
	order := dealingOrder(l.World, seats, t)
	for _, s := range order {
		if s.Verdict.Signals.Idle.On {
			report.IdleOut = append(report.IdleOut, s.Name)
		}
	}
	warnOfRouting(l.World)
	for _, s := range keenestFirst(l.World, order, t) {
		if pulse, ok := dealTo(l, s, t, nudged); ok {
			report.Pulses = append(report.Pulses, pulse)
		}
	}
	for _, s := range seats {
		keepMentions(l, s)
		logLimit(l, s, t)
		ShowCall(l.World, &s.Verdict)
		report.Agents = append(report.Agents, s.Verdict)
		noteWaitForAccount(l, s)
		turns.Summon(l, s.Member)
	}
	report.Release, report.Census, report.Tally = world.CurrentRelease(l.World), backlog.Count(l.World), t.tally
	return report
}
