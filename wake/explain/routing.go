package explain

import (
	"fmt"
	"slices"
	"strings"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/work"
	"example.com/gh-wake/wake/world"
)

// routingEvidence says which agents an item is for, how it came to its agent, and what bots have asked of it
// beyond what is said already.
func routingEvidence(w *world.World, item model.Item, said string) (lines []string) {
	record := w.Record(item.Ref)
	if record.Handed != nil {
		lines = append(lines, fmt.Sprintf("%s handed it over %s ago", model.Person(record.Handed.By),
			times.Short(w.Age(record.Handed.Since.At))))
	}
	if record.Escalation != nil {
		lines = append(lines, record.Escalation.String())
		for _, try := range slices.Concat(w.Record(record.Issue).Tried, record.Tried) {
			lines = append(lines, "tried by "+try)
		}
	}
	if pull, open := w.OpenPull(item.Ref); open {
		return append(lines, list.Without(work.BotNotes(w, pull), func(note string) bool {
			return strings.Contains(said, note)
		})...)
	} else if record.Claim == nil && record.Pull.IsZero() && item.State == model.Open {
		return append(lines, work.RoutingOf(w, item)...)
	}
	return lines
}

// unownedOutlook says how a pull request that no agent owns becomes work.
func unownedOutlook(w *world.World, pull model.Pull) signals.Outlook {
	when := "a writer mentions an agent on it, or requests an agent's review"
	if work.WhyNotHanded(w, pull) == "" {
		when += ", or hands it over for a fix: gh wake hand " + pull.Ref.String() +
			" AGENT, or the comment /wake claim AGENT"
	}
	return signals.Outlook{When: when}
}
