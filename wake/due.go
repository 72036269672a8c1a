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
	for _, backoff := range s.Backoffs {
		consider(backoff.Until)
	}
	for _, agent := range s.Agents {
		for _, hold := range agent.Holds {
			consider(hold.ExpiresAt)
		}
		if agent.Pulse.Waiting() {
			consider(agent.Pulse.SentAt.Add(pulseHeadStart))
			consider(agent.Pulse.ExpiresAt)
		}
		if agent.Recall != nil {
			consider(agent.Recall.NextAt)
		}
		if agent.TurnEnd == nil || agent.Prompted {
			consider(agent.SeenAt.Add(config.Windows.Idle + time.Second))
		}
	}
	return due
}
