package bridge

import "time"

// withTimer prods each agent every 15 minutes, punctually and 90s after the one
// before. The agent picks its work, and has marked it on GitHub 20s later.
func withTimer(s *night) {
	const every, untilMarked = 15 * minute, 20 * time.Second
	for _, m := range s.machines {
		m.start, m.halt = func() {}, func() {}
	}
	for i, a := range s.agents {
		for at := every/shiftAgents*time.Duration(i) + time.Millisecond; at < s.length; at += every {
			s.at(at, func() {
				if !a.machine.down {
					s.promptFor(a, s.workFor(a, untilMarked, nil))
				}
			})
		}
	}
}

// withPoller has each machine read GitHub, assign unmarked work to those of its
// agents that are in no turn, and sleep for 2 minutes. An assignment shows 2s after the read.
func withPoller(s *night) {
	const every = 2 * minute
	for _, m := range s.machines {
		m.start = func() {
			halted := false
			m.halt = func() { halted = true }
			var poll func()
			poll = func() {
				if !halted {
					s.assignWork(m)
					s.after(every+requestTime.draw(s.jitter), poll)
				}
			}
			s.after(spread{0, every}.draw(s.jitter), poll)
		}
	}
}

func (s *night) assignWork(m *machine) {
	const untilMarked = 2 * time.Second
	var dealt []*ticket
	for _, a := range m.agents {
		if t := s.workFor(a, untilMarked, dealt); t != nil && a.turn == nil {
			if s.promptFor(a, t); a.turn.ticket != nil {
				dealt = append(dealt, t)
			}
		}
	}
}

func (s *night) promptFor(a *agent, t *ticket) {
	at := unwritten
	if t != nil {
		at = t.stage
	}
	s.prompt(a, t, at, func(ending) {})
}
