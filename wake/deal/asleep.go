package deal

import (
	"slices"

	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/work"
	"example.com/gh-wake/wake/world"
)

// keepMentions stores the mentions of an agent that cannot work, as the feeds show only the last few days.
func keepMentions(l *ledger.Ledger, s *Seat) {
	if s.Verdict.Signals.Ready.On || s.Status == model.Benched {
		return
	}
	for _, entry := range work.Duties(l.World, s.Member) {
		record := l.Work(entry.Lock())
		kept := slices.ContainsFunc(record.Owed, func(m model.Mention) bool { return m.Agent == s.Name })
		if entry.Kind == model.KindReply && !kept {
			record.Owed = list.With(record.Owed, model.Mention{
				Agent: s.Name, Why: entry.Why, URL: entry.URL, At: entry.Since,
			})
			l.PutWork(record)
		}
	}
}

// logLimit notes when a limit begins or ceases to keep an agent from waiting work. The night's report would
// otherwise take that time for a lack of work. A pulse ends it too.
func logLimit(l *ledger.Ledger, s *Seat, t *table) {
	state := l.State.Agents[s.Name]
	if state.Pulse != nil || s.Status != model.Active || !l.AllRead() {
		return
	}
	why := limitOn(l.World, s, t)
	if state.AtLimit == (why != "") {
		return
	}
	event := model.Event{Type: model.EventAtLimit, Agent: s.Name, Detail: prose.Scrub(why)}
	if state.AtLimit = why != ""; !state.AtLimit {
		event.Outcome = model.LimitEnded
	}
	l.PutAgent(s.Name, state)
	l.Log(event)
	s.Verdict.Phase = signals.StatusOf(l.World, s.Member).Shown
}

// limitOn says which limit keeps an agent from work that waits for it.
func limitOn(w *world.World, s *Seat, t *table) string {
	if !s.Routed {
		return ""
	}
	waiting := s.Verdict.Queue
	if len(waiting) == 0 && t.room <= 0 {
		waiting = work.Queue(w, s.Member, work.QueuePart{Limit: 1, NewItems: true})
	}
	switch rested := signals.Rested(w, s.Member); {
	case len(waiting) == 0:
	case !rested.On:
		return rested.Evidence
	case s.Verdict.Exposed != nil:
		return work.ExposedSignal(*s.Verdict.Exposed).Evidence
	case len(s.Verdict.Queue) == 0 && world.RoomForItems(w) <= 0:
		return work.TooManyPulls(w)
	}
	return ""
}
