package night

import (
	"cmp"
	"slices"
	"time"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
)

// story follows one agent through the log.
type story struct {
	agent     model.Agent
	turnLimit time.Duration

	stretches []Stretch // they may overlap
	turns     []Turn

	freeFrom    time.Time // no work can have waited for it before this
	waitingFrom time.Time
	sentFor     model.Ref // the first entry of its last pulse
	unmet       model.Ref // that, if nobody took the pulse, as it goes on waiting
	checkedInAt time.Time // of a turn that no bridge runs
	turn        *Turn
	holds       []model.Event
	limit       *Limit
	limits      []Limit
}

func (s *story) own(event model.Event) {
	if s.freeFrom.IsZero() || event.Type == model.EventJoined {
		s.freeFrom = event.At
	}
	switch event.Type {
	case model.EventPulseSent:
		s.endCheckin(event.At)
		s.endWaiting(event.At)
		s.endLimit(event.At)
		s.sentFor = event.Item
		s.waitingFrom = times.Earliest(times.Latest(cmp.Or(event.Since, event.At), s.freeFrom), event.At)
		// A backoff can end without an event. Only a manual pulse passes a hold.
		if model.PulseType(event.Detail) != model.PulseManual {
			s.endHolds(event.At, func(model.Event) bool { return true })
		}
	case model.EventPulseTaken:
		s.endWaiting(event.At)
		s.turn = &Turn{
			Agent: event.Agent, Entry: model.Entry{Item: event.Item, Kind: model.Kind(event.Detail)}, From: event.At,
		}
	case model.EventPulseStarted:
		if s.turn != nil {
			s.turn.started = true
		}
	case model.EventPulseEnded:
		s.endWaiting(event.At)
		if outcome := model.Outcome(event.Outcome); s.turn == nil &&
			(outcome == model.Expired || outcome == model.TurnFailed) {
			s.waitingFrom, s.unmet = event.At, s.sentFor
		}
		s.endTurn(event)
	case model.EventAtLimit:
		if s.endLimit(event.At); event.Outcome != model.LimitEnded {
			s.limit = &Limit{Agent: event.Agent, From: event.At, Why: event.Detail}
		}
	case model.EventLeft:
		s.endLimit(event.At)
	case model.EventCheckin:
		if event.Outcome != "" {
			s.endCheckin(event.At)
		}
		if event.Outcome == string(model.TurnStart) && s.turn == nil {
			s.checkedInAt = event.At
		}
	}
}

func (s *story) endWaiting(at time.Time) {
	if !s.waitingFrom.IsZero() {
		s.stretches = append(s.stretches, Stretch{DoingWait, s.waitingFrom, at})
		s.waitingFrom, s.unmet = time.Time{}, model.Ref{}
	}
}

func (s *story) endLimit(at time.Time) {
	if s.limit != nil {
		s.limit.To = at
		s.stretches, s.limits = append(s.stretches, Stretch{DoingLimited, s.limit.From, at}), append(s.limits, *s.limit)
		s.limit = nil
	}
}

func (s *story) endCheckin(at time.Time) {
	if !s.checkedInAt.IsZero() {
		s.worked(s.checkedInAt, times.Earliest(at, s.checkedInAt.Add(s.turnLimit)))
		s.checkedInAt = time.Time{}
	}
}

func (s *story) worked(from, to time.Time) {
	s.stretches, s.freeFrom = append(s.stretches, Stretch{DoingWork, from, to}), to
}

func (s *story) endTurn(end model.Event) {
	if s.turn == nil {
		return
	}
	turn := *s.turn
	s.turn = nil
	turn.To, turn.Outcome, turn.Detail = end.At, model.Outcome(end.Outcome), end.Detail
	turn.fruitless, turn.stopped = end.Fruitless, end.Stopped
	if turn.Outcome == model.Lost || turn.Outcome == "" {
		// With its bridge gone, nobody may have noticed for hours.
		turn.To = times.Earliest(turn.To, turn.From.Add(s.turnLimit))
	}
	if turn.started {
		s.worked(turn.From, turn.To)
	} else {
		s.stretches = append(s.stretches, Stretch{DoingWait, turn.From, end.At})
	}
	if turn.Outcome != model.NoSend {
		s.turns = append(s.turns, turn)
	}
}

func (s *story) holdSet(hold model.Event) {
	everybody := hold.Agent == "" && hold.Account == ""
	if everybody || hold.Agent == s.agent.Name || hold.Account != "" && hold.Account == s.agent.Account {
		s.endHolds(hold.At, func(old model.Event) bool {
			return old.Agent == hold.Agent && old.Outcome == hold.Outcome
		})
		s.holds = append(s.holds, hold)
	}
}

// holdCleared goes by who lifted the holds, as the event does not say which they were.
func (s *story) holdCleared(cleared model.Event, account model.Account) {
	by := cleared.ClearedBy()
	s.endHolds(cleared.At, func(hold model.Event) bool {
		switch cause := model.Cause(hold.Outcome); {
		case cleared.Agent == "":
			return true
		case by.IsPerson():
			return cleared.Agent == s.agent.Name || hold.Account != "" && hold.Account == account
		case by == model.Author(cleared.Agent):
			return hold.Agent == cleared.Agent && (cause == model.CauseSelf || cause == model.CauseUsageLimit)
		default:
			return hold.Agent == cleared.Agent && cause == model.CauseSetup
		}
	})
}

func (s *story) endHolds(at time.Time, ends func(hold model.Event) bool) {
	s.holds = slices.DeleteFunc(s.holds, func(hold model.Event) bool {
		if !ends(hold) {
			return false
		}
		s.stretches = append(s.stretches, Stretch{DoingHeld, hold.At, times.Earliest(at, cmp.Or(hold.Until, at))})
		return true
	})
}

func (l Log) replay(agent model.Agent) *story {
	s := &story{agent: agent, turnLimit: l.Limits.Turn}
	accounts := map[model.Name]model.Account{}
	for _, a := range l.Roster {
		accounts[a.Name] = a.Account
	}
	for _, event := range l.Events {
		switch {
		case event.Type == model.EventHoldSet:
			s.holdSet(event)
		case event.Type == model.EventHoldCleared:
			s.holdCleared(event, accounts[event.Agent])
		case event.Agent == agent.Name:
			s.own(event)
		case !s.unmet.IsZero() && event.Item == s.unmet:
			s.endWaiting(event.At) // somebody else has seen to it
		}
	}
	s.endWaiting(l.To)
	s.endCheckin(l.To)
	s.endLimit(l.To)
	s.endTurn(model.Event{At: l.To})
	s.endHolds(l.To, func(model.Event) bool { return true })
	return s
}
