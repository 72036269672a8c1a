package world

import (
	"slices"
	"time"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// SlotsOf returns a leader with its other slots, and any other agent alone.
func SlotsOf(w *World, agent model.Member) []model.Member {
	if agent.Name != agent.Leader || agent.Route == nil {
		return []model.Member{agent}
	}
	return list.Without(w.Roster().Members, func(m model.Member) bool { return m.Leader != agent.Name })
}

// OfAllSlots gathers what an agent's slots have used, as they share its daily limits.
func OfAllSlots[T any](w *World, name model.Name, used func(model.Name) []T, at func(T) time.Time) (all []T) {
	for _, slot := range SlotsOf(w, w.Member(w.Member(name).Leader)) {
		all = append(all, used(slot.Name)...)
	}
	slices.SortStableFunc(all, func(a, b T) int { return at(a).Compare(at(b)) })
	return all
}

// TurnsAtOnce is an account's limit. That of a hosted agent's own has room for all its slots.
func TurnsAtOnce(w *World, account model.Account) int {
	limit := w.Config.Limits.AccountTurns
	if owner := w.Roster().ByName[model.Name(account)]; owner.Route != nil && owner.Account == account {
		return max(limit, owner.Slots)
	}
	return limit
}
