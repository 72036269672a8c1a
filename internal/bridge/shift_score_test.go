package bridge

import (
	"cmp"
	"slices"
	"time"
)

// delay is a reason for which an agent that has work is not at it.
type delay int

const (
	betweenTurns delay = iota // its last turn has only just ended
	afterCrash
	untilChecksAreSeen
	untilNewsIsSeen
	delays
)

const (
	justEnded   = 15 * time.Second
	justCrashed = 5 * minute
	chartStep   = 5 * minute
)

// score is what a night came to, by the world's own books.
type score struct {
	ready, working, waiting time.Duration // summed over the agents
	waitingBy               [delays]time.Duration
	waitingAll              time.Duration // where one piece of work counts for all who could take it
	course                  []interval

	prompts, forNothing, onBlocked, intoTurn int
	onJustBlocked                            int // those of onBlocked that crossed the news of the limit
	doubled, proven                          int
	tried, landed, pushedWork                []time.Time // as in [github]
}

// interval sums the agents' time over one step of the chart.
type interval struct{ working, waiting time.Duration }

// observe looks at every agent once a second, and ends the night.
func (s *night) observe() score {
	s.score.course = make([]interval, s.length/chartStep)
	agents := slices.Clone(s.agents)
	for time.Sleep(time.Second / 2); s.elapsed() < s.length; time.Sleep(time.Second) {
		s.Lock()
		// Work counts for the agent that has been idle for the shortest time.
		slices.SortStableFunc(agents, func(a, b *agent) int { return cmp.Compare(b.endedAt, a.endedAt) })
		s.countSecond(agents)
		s.Unlock()
	}
	s.Lock()
	defer s.Unlock()
	s.over, s.score.tried, s.score.landed, s.score.pushedWork = true, s.tried, s.landed, s.pushedWork
	for _, t := range s.tickets {
		if t.proven && t.pull != nil && t.stage != broken {
			s.score.proven++
		}
	}
	for _, m := range s.machines {
		s.powerOff(m)
	}
	return s.score
}

func (s *night) countSecond(agents []*agent) {
	now := &s.score.course[s.elapsed()/chartStep]
	var dealt []*ticket
	for _, a := range agents {
		if a.machine.down || a.quota.spent {
			continue
		}
		if s.score.ready += time.Second; a.turn != nil {
			now.working += time.Second
			s.score.working += time.Second
		} else if s.workFor(a, 0, nil) != nil {
			s.score.waitingAll += time.Second
			if t := s.workFor(a, 0, dealt); t != nil {
				dealt = append(dealt, t)
				now.waiting += time.Second
				s.score.waiting += time.Second
				s.score.waitingBy[s.delayOf(a, t)] += time.Second
			}
		}
	}
}

func (s *night) delayOf(a *agent, t *ticket) delay {
	switch idle := s.elapsed() - a.endedAt; {
	case a.ending == endsCrashed && idle < justCrashed:
		return afterCrash
	case idle < justEnded:
		return betweenTurns
	case !s.verifies && (t.stage == unreviewed || t.stage == broken && t.red):
		return untilChecksAreSeen
	}
	return untilNewsIsSeen
}

func (s score) triedRate() float64  { return pushRate(s.tried) }
func (s score) landedRate() float64 { return pushRate(s.landed) }

func (s score) allRate() float64 {
	return pushRate(slices.SortedFunc(slices.Values(slices.Concat(s.tried, s.pushedWork)), time.Time.Compare))
}

// pushRate returns the pushes a minute in the busiest ten minutes.
func pushRate(pushes []time.Time) float64 {
	most, first := 0, 0
	for last, at := range pushes {
		for at.Sub(pushes[first]) >= 10*minute {
			first++
		}
		most = max(most, last-first+1)
	}
	return float64(most) / 10
}

func (s score) percentOfReady(span time.Duration) float64 {
	return 100 * span.Seconds() / s.ready.Seconds()
}

func (s score) idleShare() float64 { return s.percentOfReady(s.waiting) }

func total(nights []score) (sum score) {
	for _, n := range nights {
		sum.ready += n.ready
		sum.working += n.working
		sum.waiting += n.waiting
		sum.waitingAll += n.waitingAll
		for cause, span := range n.waitingBy {
			sum.waitingBy[cause] += span
		}
		sum.prompts += n.prompts
		sum.forNothing += n.forNothing
		sum.onBlocked += n.onBlocked
		sum.onJustBlocked += n.onJustBlocked
		sum.intoTurn += n.intoTurn
		sum.doubled += n.doubled
		sum.proven += n.proven
	}
	return sum
}
