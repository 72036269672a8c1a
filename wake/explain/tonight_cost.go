package explain

import (
	"fmt"
	"slices"
	"strings"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/world"
)

// costs has a sentence for each group of agents to which the same limits apply.
func (n Night) costs(w *world.World, agents []model.Member) (costs []string) {
	var bounds []string
	names, minutes, limits := map[string][]string{}, 0, w.Config.Limits
	for _, agent := range agents {
		bound := turnsBound(w, agent) + " " + n.moneyBound(limits, agent)
		if names[bound] == nil {
			bounds = append(bounds, bound)
		}
		names[bound] = append(names[bound], string(agent.Name))
		if agent.HostedBy(model.HostedWorkflow) {
			minutes += int(min(float64(limits.TurnsPerDay)*limits.Turn.Minutes(),
				float64(max(1, agent.Slots))*times.OneDay.Minutes()))
		}
	}
	for _, bound := range bounds {
		all := names[bound]
		who := all[0] + " takes "
		if last := len(all) - 1; last > 0 {
			who = strings.Join(all[:last], ", ") + " and " + all[last] + " each take "
		}
		costs = append(costs, who+bound)
	}
	if minutes > 0 {
		hosted := fmt.Sprintf("Hosted turns take up to %d Actions minutes. On top come each run's set-up, "+
			"the proofs of the train and the ticks, which no limit bounds.", minutes)
		if !w.Snapshot.Home.Private {
			hosted += " GitHub's standard runners are free in a public repository."
		}
		costs = append(costs, hosted)
	}
	return costs
}

func turnsBound(w *world.World, agent model.Member) string {
	limits := w.Config.Limits
	outOfReach := slices.ContainsFunc(w.State.Agents[agent.Name].Routes,
		func(r model.Route) bool { return r.OutOfReach })
	if outOfReach || agent.HostedBy(model.HostedCopilot) {
		return prose.Plural(limits.TurnsPerDay, "turn") + " (limits.turns-per-day), which gh-wake cannot cut short."
	}
	return turnsOf(limits)
}

func turnsOf(limits model.Limits) string {
	return fmt.Sprintf("%s of up to %s (limits.turns-per-day, limits.turn).", prose.Plural(limits.TurnsPerDay, "turn"),
		times.Short(limits.Turn))
}

func (n Night) moneyBound(limits model.Limits, agent model.Member) string {
	harness, here := n.Here[agent.Name]
	money := limits.MoneyFor(agent)
	stops := fmt.Sprintf("It stops at %s (limits.money-per-day), which a running turn can overshoot.", money)
	switch {
	case agent.HostedBy(model.HostedCopilot):
		return "No money limit applies, as GitHub bills Copilot's work by itself."
	case agent.Billed && money == 0:
		return "It pays by the token, and no money limit applies (limits.money-per-day is off)."
	case agent.Billed && here && !harness.TellsCost:
		return stops + " That goes by an estimate, as its harness reports no cost."
	case agent.Billed, money > 0 && harness.TellsCost:
		return stops
	case harness.Session:
		return "No money limit applies, as an open session reports no cost."
	case money > 0 && !here:
		return fmt.Sprintf("It stops at %s only if its harness reports a cost (limits.money-per-day).", money)
	case money > 0:
		return "No money limit applies, as its harness reports no cost."
	}
	return "No money limit applies, as gh-wake knows of no API key. A subscription stops at its vendor's usage limit."
}

// costsOfAnybody is for a team that has no agent yet.
func costsOfAnybody(limits model.Limits) []string {
	money := "No money limit applies (limits.money-per-day is off)."
	if own := limits.MoneyFor(model.Member{}); own > 0 {
		money = fmt.Sprintf("It stops at %s, unless it is on a subscription and its harness reports no cost "+
			"(limits.money-per-day).", own)
	} else if billed := limits.MoneyFor(model.Member{Billed: true}); billed > 0 {
		money = fmt.Sprintf("With an API key it stops at %s (limits.money-per-day). On a subscription, "+
			"no money limit applies.", billed)
	}
	return []string{"Each agent takes " + turnsOf(limits) + " " + money}
}
