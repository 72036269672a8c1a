package wake

import "time"

// NextDue returns the first time after now at which the clock alone can change
// a tick's verdict, or zero if there is none. Activity on GitHub is not in the
// state, so a caller must also tick on a timer.
func (s State) NextDue(config Config, now time.Time) (due time.Time) {
	consider := func(at time.Time) {
		if at.After(now) && (due.IsZero() || at.Before(due)) {
			due = at
		}
	}
	for _, hold := range s.Team.Holds {
		consider(hold.ExpiresAt)
	}
	consider(config.Hours.opensAt(now))
	for _, agent := range config.Agents {
		consider(agent.Hours.opensAt(now))
	}
	for _, w := range s.Outbox {
		for _, at := range w.nextDue() {
			consider(at)
		}
	}
	for _, backoff := range s.Backoffs {
		consider(backoff.Until)
	}
	// A span that must be exceeded is over a second later.
	after := func(start time.Time, span time.Duration) { consider(start.Add(span + time.Second)) }
	for _, work := range s.Work {
		if claim := work.Claim; claim != nil {
			after(latest(claim.TakenAt, s.Agents[claim.Agent].SeenAt), config.Windows.Stale)
		} else if work.Pull.IsZero() {
			consider(work.DeliveredAt.Add(deliveryGrace))
		}
	}
	for _, chain := range s.Chains {
		if chain.Ended() {
			continue
		}
		if chain.Build != nil {
			consider(chain.Build.Until)
		}
		for _, p := range chain.places() {
			if consider(p.node().Gate.Time); p.task != nil && !p.task.Waiting && (p.task.Stage == StagePending || p.task.Stage == StageRetry) {
				after(latest(p.task.OpenedAt, p.task.Since), config.Chains.StartWithin)
			}
		}
	}
	for _, agent := range s.Agents {
		for _, hold := range agent.Holds {
			consider(hold.ExpiresAt)
		}
		switch pulse := agent.Pulse; {
		case pulse.Waiting():
			consider(pulse.SentAt.Add(pulse.headStart()))
			consider(pulse.ExpiresAt)
		case pulse.live():
			after(pulse.overdueAt(config.Limits), 0)
		}
		if !agent.TurnSince.IsZero() {
			after(latest(agent.TurnSince, agent.SeenAt), config.Limits.Turn)
		}
		if len(agent.TurnsToday) >= config.Limits.TurnsPerDay {
			for _, startedAt := range agent.TurnsToday {
				consider(startedAt.Add(turnsWindow))
			}
		}
		for _, charge := range agent.Charges {
			if config.Limits.MoneyPerDay > 0 {
				consider(charge.At.Add(turnsWindow))
			}
		}
		if agent.Recall != nil {
			consider(agent.Recall.NextAt)
		}
		if agent.TurnEnd == nil || agent.Prompted {
			after(agent.SeenAt, config.Windows.Idle)
		}
	}
	return due
}
