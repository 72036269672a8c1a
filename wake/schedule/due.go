package schedule

import (
	"time"

	"example.com/gh-wake/wake/backlog"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/times"
)

// NextDue returns the first time after now at which the clock alone can change
// a tick's verdict, or zero if there is none. Activity on GitHub is not in the
// state, so a caller must also tick on a timer.
func NextDue(s model.State, config model.Config, now time.Time) (due time.Time) {
	consider := func(at time.Time) {
		if at.After(now) && (due.IsZero() || at.Before(due)) {
			due = at
		}
	}
	for _, hold := range s.Team.Holds {
		consider(hold.ExpiresAt)
	}
	agents := list.With(config.Agents, model.Agent{})
	for name := range s.Agents {
		agents = append(agents, model.Agent{Name: name})
	}
	for _, agent := range agents {
		hours, _ := s.HoursOf(config, agent)
		consider(hours.OpensAt(now))
	}
	for _, w := range s.Outbox {
		for _, at := range w.NextDue() {
			consider(at)
		}
	}
	for _, refusal := range s.Landing.Refusals {
		consider(refusal.Until)
	}
	consider(s.Landing.Lease.Until)
	consider(s.Train.Lease.Until)
	if s.Landing.Plan != nil {
		consider(now.Add(20 * time.Second)) // it may wait for GitHub, or for a check
	}
	for _, backoff := range s.Backoffs {
		consider(backoff.Until)
	}
	// A span that must be exceeded is over a second later.
	after := func(start time.Time, span time.Duration) { consider(start.Add(span + time.Second)) }
	for _, work := range s.Work {
		if work.Escalation.Waits() {
			after(work.Escalation.At, config.Windows.Stale)
		}
		if claim := work.Claim; claim != nil {
			after(times.Latest(claim.TakenAt, s.Agents[claim.Agent].SeenAt), config.Windows.Stale)
		} else if work.Pull.IsZero() {
			consider(work.DeliveredAt.Add(backlog.DeliveryGrace))
		}
	}
	for _, chain := range s.Chains {
		if chain.Ended() {
			continue
		}
		if chain.Build != nil {
			consider(chain.Build.Until)
			consider(s.Team.Building.Until)
		}
		for _, p := range chain.Places() {
			consider(p.Node().Gate.Time)
			if p.Task != nil && !p.Task.Waiting &&
				(p.Task.Stage == model.StagePending || p.Task.Stage == model.StageRetry) {
				after(times.Latest(p.Task.OpenedAt, p.Task.Since), config.Chains.StartWithin)
			}
		}
	}
	for _, agent := range s.Agents {
		for _, hold := range agent.Holds {
			consider(hold.ExpiresAt)
		}
		switch pulse := agent.Pulse; {
		case pulse.Waiting():
			consider(pulse.SentAt.Add(pulse.HeadStart()))
			consider(pulse.ExpiresAt)
		case pulse.Live():
			after(pulse.OverdueAt(config.Limits), 0)
		}
		if !agent.TurnSince.IsZero() {
			after(times.Latest(agent.TurnSince, agent.SeenAt), config.Limits.Turn)
		}
		if len(agent.TurnsToday) >= config.Limits.TurnsPerDay {
			for _, startedAt := range agent.TurnsToday {
				consider(startedAt.Add(signals.TurnsWindow))
			}
		}
		for _, charge := range agent.Charges {
			if config.Limits.MoneyPerDay > 0 || charge.Limited {
				consider(charge.At.Add(signals.TurnsWindow))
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
