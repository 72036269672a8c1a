package work

import (
	"slices"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/world"
)

// findings is the trouble of a pull request in which a review bot has found something.
func findings(w *world.World, pull model.Pull) Trouble {
	open := world.OpenFindings(w, pull)
	if len(open) == 0 || whyUnweighed(w, pull) != "" {
		return Trouble{}
	}
	first := open[0]
	return Trouble{
		Why: botName(first) + " has findings to weigh", URL: first.URL, by: first.Author, since: first.At,
	}
}

func botName(finding model.Remark) string {
	if finding.Author == model.Copilot {
		return string(model.CopilotReviewer)
	}
	return string(finding.Author)
}

// whyUnweighed says why bots' findings get no turn. A bot finds something new after each push, and must neither keep
// an agent busy, nor get a pull request parked, nor undo a person's approval.
func whyUnweighed(w *world.World, pull model.Pull) string {
	counts, limits := w.Record(pull.Ref).Counts, w.Config.Limits
	switch {
	case counts.BotRounds >= limits.BotRounds:
		return "bots have had their " + prose.Plural(counts.BotRounds, "round") + " (limits.bot-rounds)"
	case counts.FixRounds >= limits.FixRounds || counts.Turns+1 >= limits.ItemTurns ||
		counts.Fruitless > 0 && counts.Fruitless+1 >= limits.FruitlessTurns:
		return "it has no turn to spare"
	}
	switch left := LeftToPerson(w, pull); {
	case left != "":
		return left
	case slices.ContainsFunc(world.SincePush(w, pull), func(r model.Remark) bool {
		return r.Verdict == model.Approve && world.ByPerson(w, r)
	}):
		return "a person has approved it"
	}
	return ""
}

// BotNotes says what bots have asked of a pull request, and what they have found that no agent will weigh.
func BotNotes(w *world.World, pull model.Pull) []string {
	notes := world.BotRequests(w, pull)
	if open := world.OpenFindings(w, pull); len(open) > 0 && world.Owner(w, pull) != "" {
		if why := whyUnweighed(w, pull); why != "" {
			notes = append(notes, "the last findings of "+botName(open[0])+" are left to you, as "+why)
		}
	}
	return notes
}
