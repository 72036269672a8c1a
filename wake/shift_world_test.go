package wake_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"example.com/gh-wake/wake/model"
)

// stage is how far an issue truly is. The first three are work, in pickup order.
type stage int

const (
	broken stage = iota
	unreviewed
	unwritten
	checking
	approved
	closed
)

// ticket is an issue as it truly stands.
type ticket struct {
	fate
	number   int
	stage    stage
	attempts int
	owner    *hand
	ownedAt  time.Duration
	pull     *model.Pull
	turns    []*stint // the running ones
	doubled  bool
}

const pullOffset = 1000

// hand is an agent as it truly stands.
type hand struct {
	model.Agent
	machine *machine
	quota   *quota
	turn    *stint
	endedAt time.Duration
	ending  ending
}

type machine struct {
	name        string
	hands       []*hand
	down        bool
	halt, start func() // whatever wakes its agents
}

// quota is an account's. Only a running turn can use it up.
type quota struct {
	low, spent       bool
	spentAt, resetAt time.Duration
}

// stint is a running turn.
type stint struct {
	hand      *hand
	ticket    *ticket // nil if it has nothing to do
	startedAt time.Duration
	ended     func(ending)
}

type ending int

const (
	endsEmpty ending = iota
	endsCommitted
	endsReviewed
	endsCrashed
	endsLimited
	endsStopped
	endsWithMachine
)

// world is one night. It keeps the truth, shows it on the fake
// GitHub, and knows nothing of who wakes the agents.
type nightWorld struct {
	agenda
	script
	hub       github
	dusk      time.Time
	changedAt time.Time  // the newest change that a probe shows
	jitter    *rand.Rand // for latencies
	tickets   []*ticket  // the open ones
	hands     []*hand
	machines  []*machine
	score     score
}

// runShift plays a script with one way of waking the agents.
func runShift(script script, wakeWith func(*nightWorld)) score {
	s := &nightWorld{script: script, dusk: time.Date(2030, 1, 7, 20, 0, 0, 0, time.UTC), jitter: rand.New(rand.NewPCG(script.seed, 1))}
	s.hub = github{now: s.dusk, home: model.Home{Repo: home, DefaultBranch: "main", Viewer: writer}, items: map[model.Ref]*model.Item{}}
	s.hire()
	for i, fate := range s.issues {
		s.at(fate.filedAt, func() { s.file(i+1, fate) })
	}
	wakeWith(s)
	for _, m := range s.machines {
		s.at(0, m.start)
	}
	for _, reboot := range s.reboots {
		s.at(reboot.from, func() { s.powerOff(s.machines[reboot.of]) })
		s.at(reboot.until, func() { s.machines[reboot.of].down = false; s.machines[reboot.of].start() })
	}
	s.spawn(s.observe)
	s.runUntil(s.length, func() { s.hub.now = s.dusk.Add(s.elapsed) })
	return s.score
}

func (s *nightWorld) hire() {
	for i := range shiftMachines {
		s.machines = append(s.machines, &machine{name: fmt.Sprint("machine", i)})
	}
	quotas := make([]quota, shiftAccounts)
	for i := range shiftAgents {
		account := i % shiftAccounts
		h := &hand{machine: s.machines[i%shiftMachines], quota: &quotas[account], Agent: model.Agent{
			Name: model.Name(fmt.Sprint("agent", i)), Account: model.Account(fmt.Sprint("account", account)), Family: fmt.Sprint("family", account%shiftFamilies),
		}}
		if i < 2 {
			h.Login = model.Login(fmt.Sprint("login", i))
		}
		s.hands, h.machine.hands = append(s.hands, h), append(h.machine.hands, h)
	}
	for _, limit := range s.limits {
		q := &quotas[limit.of]
		s.at(limit.from, func() { *q = quota{low: true, resetAt: limit.until}; s.useUp(q) })
		s.at(limit.until, func() { *q = quota{} })
	}
}

// useUp ends an account's turns, if its quota is low and there are any.
func (s *nightWorld) useUp(q *quota) {
	for _, h := range s.hands {
		if h.quota == q && q.low && h.turn != nil {
			q.spent, q.spentAt = true, s.elapsed
			s.end(h.turn, endsLimited)
		}
	}
}

func (s *nightWorld) powerOff(m *machine) {
	m.down = true
	m.halt()
	for _, h := range m.hands {
		if h.turn != nil {
			s.end(h.turn, endsWithMachine)
		}
	}
}

func (s *nightWorld) touch() { s.changedAt = s.hub.second() }

func (s *nightWorld) ticket(number int) *ticket {
	if i := slices.IndexFunc(s.tickets, func(t *ticket) bool { return t.number == number }); i >= 0 {
		return s.tickets[i]
	}
	return nil
}

func (s *nightWorld) file(number int, fate fate) {
	t, issue := &ticket{fate: fate, number: number, stage: unwritten}, s.hub.issue(number)
	if s.ticket(t.blocker) == nil {
		t.blocker = 0
	} else {
		issue.Blockers = []model.Ref{ref(t.blocker)}
	}
	s.tickets = append(s.tickets, t)
	s.touch()
	if t.droppedAt > 0 {
		s.at(t.droppedAt, func() {
			if t.owner == nil {
				issue.NotPlanned = true
				s.close(t)
			}
		})
	}
}

func (s *nightWorld) close(t *ticket) {
	t.stage, s.tickets = closed, remove(s.tickets, t)
	s.hub.end(t.number, model.Closed)
	s.touch()
	for _, other := range s.tickets {
		if other.blocker == t.number {
			other.blocker, s.hub.items[ref(other.number)].Blockers = 0, nil
		}
	}
}

// workFor returns an agent's next piece of work. What another began less than
// lag ago looks free, and what is in dealt does not.
func (s *nightWorld) workFor(h *hand, lag time.Duration, dealt []*ticket) (next *ticket) {
	shows := func(since time.Duration) bool { return s.elapsed-since >= lag }
	for _, t := range s.tickets {
		switch {
		case t.stage > unwritten || t.blocker != 0 || len(t.turns) > 0 && shows(t.turns[0].startedAt) || slices.Contains(dealt, t):
		case t.stage == unreviewed && t.owner.Family == h.Family:
		case t.stage != unreviewed && t.owner != nil && t.owner != h && shows(t.ownedAt):
		case next == nil || t.stage < next.stage || t.stage == next.stage && t.owner == h && next.owner != h:
			next = t
		}
	}
	return next
}

// prompt starts a turn on a ticket that is thought to be at some stage, and scores it.
func (s *nightWorld) prompt(h *hand, t *ticket, at stage, ended func(ending)) {
	s.score.prompts++
	if h.turn != nil {
		s.score.intoTurn++
		return
	}
	turn := &stint{hand: h, startedAt: s.elapsed, ended: ended}
	h.turn = turn
	endAfter := func(span time.Duration, how func() ending) {
		s.after(span, func() {
			if h.turn == turn {
				s.end(turn, how())
			}
		})
	}
	switch {
	case h.quota.spent:
		if s.score.onBlocked++; s.elapsed-h.quota.spentAt < justEnded {
			s.score.onJustBlocked++
		}
		endAfter(5*time.Second, func() ending { return endsLimited })
	case t == nil || t.stage != at || t.blocker != 0:
		s.score.forNothing++
		endAfter(30*time.Second, func() ending { return endsEmpty })
	default:
		s.begin(turn, t)
		nth := t.attempts
		attempt := s.attempt(t.number, nth, at)
		endAfter(attempt.length, func() ending {
			if t.attempts != nth {
				return endsEmpty // another agent was faster
			}
			return s.deliver(h, t, attempt)
		})
	}
	if h.quota.low && !h.quota.spent {
		s.after(minute, func() { s.useUp(h.quota) })
	}
}

func (s *nightWorld) begin(turn *stint, t *ticket) {
	if len(t.turns) > 0 && !t.doubled {
		t.doubled = true
		s.score.doubled++
	}
	if t.stage != unreviewed && t.owner != turn.hand {
		t.owner, t.ownedAt = turn.hand, s.elapsed
	}
	turn.ticket, t.turns = t, append(t.turns, turn)
}

func (s *nightWorld) end(turn *stint, how ending) {
	if t := turn.ticket; t != nil {
		t.turns = remove(t.turns, turn)
	}
	turn.hand.turn, turn.hand.endedAt, turn.hand.ending = nil, s.elapsed, how
	turn.ended(how)
}

// deliver is what an agent does at the end of a turn.
func (s *nightWorld) deliver(h *hand, t *ticket, attempt attempt) ending {
	t.attempts++
	switch {
	case attempt.crashes:
		return endsCrashed
	case t.stage == unreviewed:
		s.giveVerdict(h, t, attempt.wait)
		return endsReviewed
	}
	login, branch := cmp.Or(h.Login, writer), fmt.Sprint("wake/issue-", t.number)
	s.score.tried, s.score.landed = append(s.score.tried, s.elapsed), append(s.score.landed, s.elapsed)
	if t.parts--; t.parts > 0 {
		s.hub.pushes = append(s.hub.pushes, model.Push{Actor: login, Branch: branch, Commit: s.hub.newID(), At: s.hub.second()})
		return endsCommitted
	}
	if t.pull == nil {
		t.pull = s.hub.pull(pullOffset+t.number, login, t.number)
		t.pull.Head = branch
	}
	s.hub.push(t.pull, login)
	s.touch()
	t.stage, t.pull.Checks = checking, model.ChecksPending
	s.after(attempt.wait, func() {
		s.touch()
		if t.stage, t.pull.Checks = unreviewed, model.ChecksPassed; t.failures > 0 {
			t.stage, t.pull.Checks = broken, model.ChecksFailed
			t.failures--
		}
	})
	return endsCommitted
}

func (s *nightWorld) giveVerdict(h *hand, t *ticket, untilMerge time.Duration) {
	verdict := model.Approve
	if t.stage = approved; t.rejections > 0 {
		t.stage, verdict = broken, model.RequestChanges
		t.rejections--
	} else {
		s.after(untilMerge, func() {
			s.hub.end(t.pull.Ref.Number, model.Merged)
			s.close(t)
			s.score.merged++
		})
	}
	if s.touch(); h.Login != "" {
		s.hub.review(t.pull, h.Login, verdict)
	} else {
		s.hub.comment(t.pull.Ref.Number, writer, fmt.Sprintf("<!-- gh-wake:agent=%s verdict=%s -->", h.Name, verdict))
	}
}
