package wake

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/world"
)

// brakeLine is /wake hold or /wake stop. Whoever writes one may not look again before morning, so it is never
// refused for its wording. Where it is unclear, it holds more rather than less, and the reply says what was done.
type brakeLine struct {
	words []string
	as    model.Name
	stop  bool
}

// understood is the reply to a command that had to be guessed at.
type understood string

func (c brakeLine) apply(d *decision) error {
	agents, words := leadingNames(d.World, c.words)
	named := len(agents) > 0
	span, reason := leadingDuration(words)
	if span == 0 && !named && len(words) > 1 { // a misspelt name may stand before it
		if later, rest := leadingDuration(words[1:]); later > 0 {
			span, reason = later, rest
		}
	}
	if !named || slices.Contains(agents, "") {
		agents = []model.Name{""}
	}
	var replies []string
	for _, agent := range agents {
		var brake Command = SetHold{Agent: agent, For: span, Reason: strings.Join(reason, " "), As: c.as}
		if c.stop {
			brake = Stop{Agent: agent, Reason: strings.Join(words, " "), As: c.as}
		}
		said := len(d.Notes)
		if err := brake.apply(d); err != nil {
			return err
		}
		replies = append(replies, prose.OneLine(d.Notes[said])+". To lift that, write: /wake resume "+
			cmp.Or(string(agent), world.Everybody))
	}
	if !named || len(agents) > 1 || span == 0 && !c.stop {
		d.report(understood(strings.Join(replies, ". ")))
	}
	return nil
}

// leadingNames takes the agents that words start with, as in "@ada, bo and cy". Everybody is the empty name. So is a
// mention of no agent, which may be a misspelt one.
func leadingNames(w *world.World, words []string) (names []model.Name, rest []string) {
	for ; len(words) > 0; words = words[1:] {
		var found []model.Name
		for part := range strings.SplitSeq(bare(words[0]), ",") {
			name, _ := model.ParseName(part) // what is no name is part of the reason
			agent, known := w.Roster().Find(name)
			switch {
			case known || name == world.Everybody || len(names) > 0 && strings.HasPrefix(part, "@"):
				found = append(found, agent.Name)
			case len(names) == 0 || part != "and" && part != "&" && part != "":
				return append(names, found...), words
			}
		}
		names = append(names, found...)
	}
	return names, nil
}

// leadingDuration takes the longest start of words that is a duration, as in "for 2 hours freeze". Zero is none.
func leadingDuration(words []string) (_ time.Duration, rest []string) {
	for n := min(len(words), 5); n > 0; n-- {
		text := strings.TrimPrefix(bare(strings.Join(words[:n], " ")), "for ")
		if span, err := times.ParseDuration(text); err == nil {
			return span, words[n:]
		}
	}
	return 0, words
}
