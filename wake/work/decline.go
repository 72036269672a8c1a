package work

import (
	"fmt"
	"slices"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

// Declined reports whether an entry, as it is now, is kept from an agent.
func Declined(w *world.World, name model.Name, entry model.Entry) bool {
	return slices.ContainsFunc(w.State.Work[entry.Lock()].Declines, func(decline model.Decline) bool {
		if decline.Agent != name || decline.Kind != entry.Kind && !entry.Kind.OpensPull() {
			return false
		}
		voice := world.DeclaredVoice
		if decline.GaveUp {
			voice = world.Voice // its turn went on, perhaps under its person's login
		}
		pull, _ := w.OpenPull(entry.Item)
		spoken := slices.ContainsFunc(w.Thread(entry.Item), func(r model.Remark) bool {
			return r.Kind != model.Opening && decline.Since.Precedes(r.ID, r.At) && world.SpeaksToAgents(w, r) &&
				r.Tone == "" && voice(w, r) != name
		})
		return pull.Commit == decline.Head && !spoken && !world.Touched(w, entry.Item, decline.Since)
	})
}

// Wants reports whether a backlog item is for an agent.
func Wants(w *world.World, agent model.Member, item model.Item) bool {
	if red := w.State.Proofs.Red; red != nil && red.Issue == item.Ref {
		return false // it is offered as a repair
	}
	if errand := w.Record(item.Ref).Errand; errand != nil && errand.Agent == agent.Leader ||
		errand == nil && RoutineOf(w, item.Ref) != "" {
		return false // it is among its duties
	}
	return Unfit(w, agent, item) == "" &&
		!Declined(w, agent.Name, model.Entry{Item: item.Ref, Kind: model.KindBacklog})
}

// LastDecline describes a verdict that keeps work from an agent, if there is one.
func LastDecline(w *world.World, name model.Name) string {
	for _, lock := range model.SortedLocks(world.Records(w).Declines[name]) {
		for _, decline := range w.State.Work[lock].Declines {
			if decline.Agent == name && Declined(w, name, model.Entry{Item: lock.Item, Kind: decline.Kind}) {
				return decline.Describe(lock.Item)
			}
		}
	}
	return ""
}

// DeclinesOf describes the verdicts that stand on an item.
func DeclinesOf(w *world.World, ref model.Ref) (lines []string) {
	for _, lock := range model.LocksOf(ref) {
		for _, decline := range w.State.Work[lock].Declines {
			if Declined(w, decline.Agent, model.Entry{Item: ref, Kind: decline.Kind}) {
				lines = append(lines, fmt.Sprintf("it is kept from %s: %s", decline.Agent, decline.Describe(ref)))
			}
		}
	}
	return lines
}
