package world

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/gh-wake/wake/model"
)

// A rank counts from P0. An issue without a priority comes after a medium one, and before a low one.
const unranked = 2.5

var (
	labelWords    = regexp.MustCompile(`[\pL]+|\d+`)
	emojiCode     = regexp.MustCompile(`(?:^|\s):[a-z0-9_+-]+:`)
	priorityNouns = []string{"p", "pri", "prio", "priority"}
	priorityWords = map[string]float64{
		"urgent": 0, "critical": 0, "blocker": 0, "highest": 0, "top": 0, "asap": 0, "emergency": 0,
		"high": 1, "important": 1, "major": 1, "soon": 1,
		"medium": 2, "med": 2, "mid": 2, "normal": 2, "moderate": 2, "longterm": 2,
		"low": 3, "minor": 3, "lowest": 4, "trivial": 4, "backlog": 4, "someday": 4,
	}
	// By themselves, the other words may be about a version, a size or a column.
	plainPriorities = []string{"urgent", "critical", "blocker", "asap", "emergency", "important"}
)

// rankOfLabel reads P0, p1-high, priority: high, high-priority, prio/2, urgent and the like.
func rankOfLabel(label string) (rank float64, is bool) {
	words := labelWords.FindAllString(emojiCode.ReplaceAllString(strings.ToLower(label), " "), -1)
	named, number, word := false, -1.0, -1.0
	for _, w := range words {
		level, known := priorityWords[w]
		switch digit, err := strconv.Atoi(w); {
		case slices.Contains(priorityNouns, w):
			named = true
		case known:
			named, word = named || slices.Contains(plainPriorities, w), level
		case err == nil && digit <= 5:
			number = float64(digit)
		default:
			return 0, false
		}
	}
	if number < 0 || word >= 0 && number > 3 { // some count upwards, as in p5-urgent
		return word, named && word >= 0
	}
	return number, named
}

// PriorityLabel returns the most urgent of some labels that states a priority, or none.
func PriorityLabel(labels []string) (label string, rank float64) {
	rank = unranked
	for _, candidate := range labels {
		if level, is := rankOfLabel(candidate); is && (label == "" || level < rank) {
			label, rank = candidate, level
		}
	}
	return label, rank
}

// ranks returns the place of a card's priority: by its board's field, or else by its labels or those of its epic.
func (b *Board) ranks() func(model.Card) float64 {
	var byLabel map[string]float64
	var rank func(model.Card) float64
	rank = func(card model.Card) float64 {
		if release := b.Of(card); release.Project != "" {
			if at := slices.Index(release.Priorities, card.Priority); at >= 0 {
				return float64(at)
			}
			return float64(len(release.Priorities))
		}
		own := Remember(&byLabel, strings.Join(card.Labels, "\n"), func() float64 {
			_, level := PriorityLabel(card.Labels)
			return level
		})
		if at, has := b.byItem[card.Epic]; own == unranked && has && !card.Epic.IsZero() {
			return rank(b.Cards[at])
		}
		return own
	}
	return rank
}
