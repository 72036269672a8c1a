package wake_test

import "time"

// withTimer prods each agent every 15 minutes, punctually and 90s after the one
// before. The agent picks its work, and has marked it on GitHub 20s later.
func withTimer(s *nightWorld) {
	const every, untilMarked = 15 * minute, 20 * time.Second
	for _, m := range s.machines {
		m.start, m.halt = func() {}, func() {}
	}
	for i, h := range s.hands {
		s.spawn(func(p *process) {
			for p.sleep(every / shiftAgents * time.Duration(i)); ; p.sleep(every) {
				if !h.machine.down {
					s.promptFor(h, s.workFor(h, untilMarked, nil))
				}
			}
		})
	}
}

// withPoller has each machine read GitHub, assign unmarked work to those of its
// agents that are in no turn, and sleep for 2 minutes. An assignment shows 2s after the read.
func withPoller(s *nightWorld) {
	const every, untilMarked = 2 * minute, 2 * time.Second
	for _, m := range s.machines {
		m.start = func() {
			m.halt = s.spawn(func(p *process) {
				for p.sleep(spread{0, every}.draw(s.jitter)); ; p.sleep(every + requestTime.draw(s.jitter)) {
					var dealt []*ticket
					for _, h := range m.hands {
						if t := s.workFor(h, untilMarked, dealt); t != nil && h.turn == nil {
							if s.promptFor(h, t); h.turn.ticket != nil {
								dealt = append(dealt, t)
							}
						}
					}
				}
			}).kill
		}
	}
}

func (s *nightWorld) promptFor(h *hand, t *ticket) {
	at := unwritten
	if t != nil {
		at = t.stage
	}
	s.prompt(h, t, at, func(ending) {})
}
