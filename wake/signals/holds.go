package signals

import (
	"cmp"
	"slices"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

// Expired reports whether a hold has run out.
func Expired(w *world.World, h model.Hold) bool {
	return !h.ExpiresAt.IsZero() && !w.Now.Before(h.ExpiresAt) ||
		h.Cause == model.CauseUsageLimit && w.Age(h.SetAt) > model.LongestOwnHold || resumedElsewhere(w, h)
}

// Holds lists what holds an agent now.
func Holds(w *world.World, agent model.Member) []model.Hold {
	holds := slices.Clone(w.State.Agents[agent.Name].Holds)
	if agent.Leader != agent.Name {
		holds = append(holds, w.State.Agents[agent.Leader].Holds...)
	}
	for _, hold := range w.State.Team.Holds {
		if hold.Covers(agent) {
			holds = append(holds, hold)
		}
	}
	for _, hold := range LimitsElsewhere(w, agent.Account) {
		w.Recheck(hold.ExpiresAt) // the state does not show it
		holds = append(holds, hold)
	}
	if backoff, ok := w.State.Backoffs[agent.Name]; ok {
		holds = append(holds, backoff.Hold())
	}
	return Unexpired(w, holds)
}

// Unexpired returns the holds that have not run out.
func Unexpired(w *world.World, holds []model.Hold) []model.Hold {
	return list.Without(holds, func(h model.Hold) bool { return Expired(w, h) })
}

// StrictestHold returns the hold that lasts longest.
func StrictestHold(w *world.World, agent model.Member) (model.Hold, bool) {
	holds := Holds(w, agent)
	if len(holds) == 0 {
		return model.Hold{}, false
	}
	never := w.Now.AddDate(10000, 0, 0)
	return slices.MaxFunc(holds, func(a, b model.Hold) int {
		return cmp.Or(a.ExpiresAt, never).Compare(cmp.Or(b.ExpiresAt, never))
	}), true
}
