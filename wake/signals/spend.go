package signals

import (
	"time"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/world"
)

const (
	cent model.Dollars = 0.01
	// A turn with less would be cut before it achieves anything, so fewer slots run instead.
	leastShare model.Dollars = 1
)

// ChargesToday returns what an agent's turns have cost in the last day.
func ChargesToday(w *world.World, name model.Name) []model.Charge {
	return list.Without(w.State.Agents[name].Charges, func(c model.Charge) bool { return w.Age(c.At) >= TurnsWindow })
}

func sharedCharges(w *world.World, name model.Name) []model.Charge {
	return world.OfAllSlots(w, name, func(name model.Name) []model.Charge { return ChargesToday(w, name) },
		func(c model.Charge) time.Time { return c.At })
}

func total(charges []model.Charge) (sum model.Dollars) {
	for _, charge := range charges {
		sum += charge.Cost
	}
	return sum
}

// unpromised returns what is left of an agent's money beside the budgets of its
// other slots' turns, and how many slots, itself among them, could still ask for some.
func unpromised(w *world.World, agent model.Member) (left model.Dollars, slots int) {
	left = w.Config.Limits.MoneyFor(agent) - total(sharedCharges(w, agent.Name))
	for _, slot := range world.SlotsOf(w, w.Member(agent.Leader)) {
		if pulse := w.PulseOf(slot.Name); slot.Name != agent.Name && pulse.Live() {
			left -= pulse.Budget
		} else {
			slots++
		}
	}
	return max(0, left), slots
}

// Budget returns what an agent's next turn may spend, or zero if there is no limit.
func Budget(w *world.World, agent model.Member) model.Dollars {
	own := shareOf(unpromised(w, agent))
	if share, limited := accountShare(w, agent); limited {
		return min(own, max(share, cent)) // zero would be no limit
	}
	return own
}

func shareOf(left model.Dollars, takers int) model.Dollars {
	return max(left/model.Dollars(takers), min(left, leastShare))
}

// solventAt returns when enough charges have lapsed for some of a limit to be left. It is zero if some is left now.
func solventAt(charges []model.Charge, limit model.Dollars) (rested time.Time) {
	for ; limit > 0 && len(charges) > 0 && limit-total(charges) < cent; charges = charges[1:] {
		rested = charges[0].At.Add(TurnsWindow)
	}
	return rested
}

// solvent says whether an agent has money left today, and else when it will.
func solvent(w *world.World, agent model.Member) Signal {
	limit, charges := w.Config.Limits.MoneyFor(agent), sharedCharges(w, agent.Name)
	if spent, rested := total(charges), solventAt(charges, limit); !rested.IsZero() {
		return No("resting %s after %s in a day (limits.money-per-day is %s)", times.Until(rested), spent,
			limit).Until(rested)
	}
	if limit > 0 && Budget(w, agent) < cent {
		return No("its other slots' turns may spend all that is left today (limits.money-per-day is %s)",
			limit).When("one of them ends")
	}
	return Signal{On: true}
}
