package work

import (
	"fmt"
	"slices"
	"strings"

	"example.com/gh-wake/wake/backlog"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/world"
)

// matches returns in what an issue meets a selection: at most one label, its size and its priority.
func matches(w *world.World, selection model.Selection, item model.Item) (met []string) {
	if label, ok := prose.FirstShared(item.Labels, selection.Labels); ok {
		met = append(met, fmt.Sprintf("the label %q", label))
	}
	if len(selection.Size)+len(selection.Priority) == 0 {
		return met
	}
	card, _ := world.CardOf(w, item.Ref)
	field := func(name, onCard string, wanted []string) {
		value, ok := list.Find(wanted, func(value string) bool {
			if onCard != "" {
				return prose.SameName(onCard, value) || prose.SameName(onCard, name+value)
			}
			return slices.ContainsFunc(item.Labels, func(label string) bool {
				return prose.SameName(label, name+value) || name == "Priority" && prose.SameName(label, value)
			})
		})
		if ok && world.BoardIsSecret(w) {
			met = append(met, "its "+name)
		} else if ok {
			met = append(met, "the "+name+" "+value)
		}
	}
	field("Size", card.Effort, selection.Size)
	field("Priority", card.Priority, selection.Priority)
	return met
}

// Unfit says why the config keeps an issue from an agent. It continues a sentence that starts with the issue.
func Unfit(w *world.World, agent model.Member, item model.Item) string {
	if !agent.Takes(item) {
		return "has none of the labels that " + string(agent.Name) + " is limited to"
	} else if met := matches(w, agent.Exclude, item); len(met) > 0 {
		return "is excluded for " + string(agent.Name) + " by " + met[0]
	}
	if len(agent.Exclude.Labels) > 0 { // splitting an issue does not change what it is about
		parents, _ := world.Parents(w, item)
		for _, parent := range parents {
			if _, has := prose.FirstShared(parent.Labels, agent.Exclude.Labels); has {
				return "is excluded for " + string(agent.Name) + " by a label of " + world.NameParent(w, parent)
			}
		}
	}
	return ""
}

// suits reports whether the config lets an agent have the issue of a pull request.
func suits(w *world.World, agent model.Member, pull model.Pull) bool {
	if len(agent.Labels) == 0 && agent.Exclude.Empty() {
		return true
	}
	issues := list.Without(list.With(pull.Closes, w.Record(pull.Ref).Issue), model.Ref.IsZero)
	return len(issues)+len(agent.Labels) == 0 || slices.ContainsFunc(issues, func(ref model.Ref) bool {
		item, known := w.Item(ref)
		return known && Unfit(w, agent, item) == ""
	})
}

// Preference counts the keys of an agent's prefer that an entry meets. Only new work is ranked by it.
func Preference(w *world.World, agent model.Member, entry model.Entry) int {
	if agent.Prefer.Empty() || entry.Kind != model.KindBacklog && entry.Kind != model.KindTask {
		return 0
	}
	item, _ := w.Item(entry.Item)
	return len(matches(w, agent.Prefer, item))
}

// FreeFor returns the first n free items for an agent: those that meet most of its preferences, and so on down to
// the rest, each in the backlog's order.
func FreeFor(w *world.World, agent model.Member, n int, wanted func(model.Item) bool) (free []model.Item) {
	prefer := agent.Prefer
	for met := min(1, len(prefer.Labels)) + min(1, len(prefer.Size)) + min(1, len(prefer.Priority)); met >= 0; met-- {
		free = append(free, backlog.FreeItems(w, n-len(free), func(item model.Item) bool {
			return len(matches(w, prefer, item)) == met && wanted(item)
		})...)
	}
	return free
}

// RoutingOf says which agents prefer an issue, and from which the config keeps it.
func RoutingOf(w *world.World, item model.Item) (lines []string) {
	for _, agent := range w.Roster().Members {
		switch unfit, met := Unfit(w, agent, item), matches(w, agent.Prefer, item); {
		case item.IsPull || agent.Leader != agent.Name:
		case unfit != "":
			lines = append(lines, "it "+unfit)
		case len(met) > 0:
			lines = append(lines, string(agent.Name)+" prefers it for "+strings.Join(met, " and "))
		}
	}
	return lines
}

// UnknownValues describes the sizes and priorities that agents select by, and that the board's fields do not offer.
func UnknownValues(config model.Config, board model.Backlog, secret bool) (problems []string) {
	check := func(key, field string, wanted, options []string, lines map[string]int) {
		for _, value := range wanted {
			if len(options) == 0 || slices.ContainsFunc(options, func(option string) bool {
				return prose.SameName(option, value) || prose.SameName(option, field+value)
			}) {
				continue
			}
			advice := "it has " + strings.Join(options, ", ")
			if near, ok := prose.Closest(value, options); ok {
				advice += "; did you mean " + near + "?"
			}
			if secret {
				advice = "see the board for its values"
			}
			problems = append(problems, fmt.Sprintf(".github/wake.yml:%d: %s names %q, which is no %s of the board; %s",
				lines[value], key, value, field, advice))
		}
	}
	for _, agent := range config.Agents {
		for i, selection := range []model.Selection{agent.Prefer, agent.Exclude} {
			key := "agents." + string(agent.Name) + []string{".prefer", ".exclude"}[i]
			check(key+".size", "Size", selection.Size, board.Sizes, selection.Lines)
			check(key+".priority", "Priority", selection.Priority, board.Priorities, selection.Lines)
		}
	}
	return problems
}
