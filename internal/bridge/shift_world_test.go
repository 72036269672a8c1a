package bridge

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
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
	approved // nobody is there to merge it
	closed
)

// ticket is an issue as it truly stands.
type ticket struct {
	issuePlan
	number   int
	stage    stage
	attempts int
	owner    *agent
	ownedAt  time.Duration
	head     string // its branch's commit
	red      bool   // that fails its tests
	proven   bool   // they have been seen to pass on its last change
	checks   model.Checks
	pull     *model.Pull
	turns    []*liveTurn // the running ones
	doubled  bool
}

// The pull request of issue n has the number pullOffset+n.
const pullOffset = 1000

// agent is an agent as it truly stands.
type agent struct {
	model.Agent
	machine *machine
	quota   *quota
	turn    *liveTurn
	endedAt time.Duration
	ending  ending
}

type machine struct {
	name        string
	agents      []*agent
	down        bool
	halt, start func() // whatever wakes its agents
}

// quota is an account's. Only a running turn can use it up.
type quota struct {
	low, spent       bool
	spentAt, resetAt time.Duration
}

// liveTurn is a running turn.
type liveTurn struct {
	agent     *agent
	ticket    *ticket // nil if it has nothing to do
	startedAt time.Duration
	ended     func(ending)
	// review, if set, is how its agent gives a verdict. That also ends the turn.
	review func(model.Verdict)
}

type ending int

const (
	endsEmpty ending = iota
	endsCommitted
	endsSubmitted
	endsReviewed
	endsCrashed
	endsLimited
	endsStopped
	endsWithMachine
)

// night is the simulated world. It keeps the truth, shows it on its GitHub,
// and knows nothing of who wakes the agents.
type night struct {
	*github
	script
	t         *testing.T
	dusk      time.Time
	over      bool
	processes sync.WaitGroup
	jitter    *rand.Rand // for latencies
	tickets   []*ticket  // the open ones
	agents    []*agent
	machines  []*machine
	score     score

	// withWake means that gh-wake opens the pull requests, and that work may stand on a proven one.
	withWake bool
	// verifies means that the tests run at the end of a turn, and not as GitHub's checks.
	verifies bool
}

// runShift plays a script on a virtual clock, with one way of waking the agents.
func runShift(t *testing.T, script script, wakeWith func(*night)) (result score) {
	synctest.Test(t, func(t *testing.T) {
		s := &night{
			github: newGitHub(), script: script, t: t, dusk: time.Now(), jitter: rand.New(rand.NewPCG(script.seed, 1)),
		}
		s.Lock()
		s.hire()
		wakeWith(s)
		s.schedule()
		s.Unlock()
		result = s.observe()
		s.processes.Wait()
	})
	return result
}

// schedule sets the alarms of the script. No two ring at the same instant, since their order would be left to chance.
func (s *night) schedule() {
	for i, plan := range s.issues {
		s.at(plan.filedAt+time.Duration(i), func() { s.file(i+1, plan) })
	}
	for i, m := range s.machines {
		s.at(time.Duration(i+1)*time.Millisecond, m.start)
	}
	for _, reboot := range s.reboots {
		m := s.machines[reboot.of]
		s.at(reboot.from, func() { s.powerOff(m) })
		s.at(reboot.until, func() { m.down = false; m.start() })
	}
}

func (s *night) elapsed() time.Duration { return time.Since(s.dusk) }

func (s *night) at(at time.Duration, ring func()) { s.after(at-s.elapsed(), ring) }

func (s *night) after(span time.Duration, ring func()) {
	time.AfterFunc(span, func() {
		s.Lock()
		defer s.Unlock()
		if !s.over {
			ring()
		}
	})
}

func (s *night) hire() {
	for i := range shiftMachines {
		s.machines = append(s.machines, &machine{name: fmt.Sprint("machine", i)})
	}
	quotas := make([]quota, shiftAccounts)
	for i := range shiftAgents {
		account := i % shiftAccounts
		a := &agent{machine: s.machines[i%shiftMachines], quota: &quotas[account], Agent: model.Agent{
			Name: model.Name(fmt.Sprint("agent", i)), Account: model.Account(fmt.Sprint("account", account)),
			Family: fmt.Sprint("family", account%shiftFamilies),
		}}
		if i < 2 {
			a.Login = model.Login(fmt.Sprint("login", i))
		}
		s.agents, a.machine.agents = append(s.agents, a), append(a.machine.agents, a)
	}
	for _, limit := range s.limits {
		q := &quotas[limit.of]
		s.at(limit.from, func() { *q = quota{low: true, resetAt: limit.until}; s.useUp(q) })
		s.at(limit.until, func() { *q = quota{} })
	}
}

// useUp ends an account's turns, if its quota is low and there are any.
func (s *night) useUp(q *quota) {
	for _, a := range s.agents {
		if a.quota == q && q.low && a.turn != nil {
			q.spent, q.spentAt = true, s.elapsed()
			s.end(a.turn, endsLimited)
		}
	}
}

func (s *night) powerOff(m *machine) {
	m.down = true
	m.halt()
	for _, a := range m.agents {
		if a.turn != nil {
			s.end(a.turn, endsWithMachine)
		}
	}
}

func (s *night) ticket(number int) *ticket {
	if i := slices.IndexFunc(s.tickets, func(t *ticket) bool { return t.number == number }); i >= 0 {
		return s.tickets[i]
	}
	return nil
}

func (s *night) file(number int, plan issuePlan) {
	t, issue := &ticket{issuePlan: plan, number: number, stage: unwritten}, s.openIssue(number)
	if s.ticket(t.blocker) == nil {
		t.blocker = 0
	} else {
		issue.Blockers = []model.Ref{ref(t.blocker)}
	}
	s.tickets = append(s.tickets, t)
	if t.droppedAt > 0 {
		s.at(t.droppedAt, func() {
			if t.owner == nil {
				issue.NotPlanned = true
				s.close(t)
			}
		})
	}
}

func (s *night) close(t *ticket) {
	t.stage, s.tickets = closed, without(s.tickets, t)
	s.closeIssue(t.number)
	for _, other := range s.tickets {
		if other.blocker == t.number {
			other.blocker, s.items[ref(other.number)].Blockers = 0, nil
		}
	}
}

func (s *night) isBlocked(t *ticket) bool {
	return t.blocker != 0 && (!s.withWake || t.owner == nil && !s.ticket(t.blocker).proven)
}

// workFor returns an agent's next piece of work. What another began less than
// lag ago looks free, and what is in dealt does not.
func (s *night) workFor(a *agent, lag time.Duration, dealt []*ticket) (next *ticket) {
	shows := func(since time.Duration) bool { return s.elapsed()-since >= lag }
	for _, t := range s.tickets {
		switch {
		case t.stage > unwritten || s.isBlocked(t) || len(t.turns) > 0 && shows(t.turns[0].startedAt) ||
			slices.Contains(dealt, t):
		case t.stage == unreviewed && t.owner.Family == a.Family:
		case t.stage != unreviewed && t.owner != nil && t.owner != a && shows(t.ownedAt):
		case next == nil || t.stage < next.stage || t.stage == next.stage && t.owner == a && next.owner != a:
			next = t
		}
	}
	return next
}

// prompt starts a turn on a ticket that is thought to be at some stage, and scores it.
func (s *night) prompt(a *agent, t *ticket, at stage, ended func(ending)) {
	s.score.prompts++
	if a.turn != nil {
		s.score.intoTurn++
		return
	}
	turn := &liveTurn{agent: a, startedAt: s.elapsed(), ended: ended}
	a.turn = turn
	switch {
	case a.quota.spent:
		if s.score.onBlocked++; s.elapsed()-a.quota.spentAt < justEnded {
			s.score.onJustBlocked++
		}
		s.during(turn, 5*time.Second, func() { s.end(turn, endsLimited) })
	case t == nil || t.stage != at || s.isBlocked(t):
		s.score.forNothing++
		s.during(turn, 30*time.Second, func() { s.end(turn, endsEmpty) })
	default:
		s.begin(turn, t)
		s.work(turn, at)
	}
	if a.quota.low && !a.quota.spent {
		s.after(minute, func() { s.useUp(a.quota) })
	}
}

func (s *night) begin(turn *liveTurn, t *ticket) {
	if len(t.turns) > 0 && !t.doubled {
		t.doubled = true
		s.score.doubled++
	}
	if t.stage != unreviewed && t.owner != turn.agent {
		t.owner, t.ownedAt = turn.agent, s.elapsed()
	}
	turn.ticket, t.turns = t, append(t.turns, turn)
}

func (s *night) end(turn *liveTurn, how ending) {
	if t := turn.ticket; t != nil {
		t.turns = without(t.turns, turn)
	}
	turn.agent.turn, turn.agent.endedAt, turn.agent.ending = nil, s.elapsed(), how
	turn.ended(how)
}

// during rings after a while, unless the turn has ended by then.
func (s *night) during(turn *liveTurn, span time.Duration, ring func()) {
	s.after(span, func() {
		if turn.agent.turn == turn {
			ring()
		}
	})
}
