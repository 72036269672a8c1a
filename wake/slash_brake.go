package wake

import (
	"cmp"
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
	var agent model.Member
	words, named := c.words, false
	if len(words) > 0 {
		name, _ := model.ParseName(bare(words[0])) // what is no name is part of the reason
		if agent, named = d.Roster().Find(name); named || name == world.Everybody {
			words, named = words[1:], true
		}
	}
	span, reason := leadingDuration(words)
	if span == 0 && !named && len(words) > 1 { // a misspelt name may stand before it
		if later, rest := leadingDuration(words[1:]); later > 0 {
			span, reason = later, rest
		}
	}
	var brake Command = SetHold{Agent: agent.Name, For: span, Reason: strings.Join(reason, " "), As: c.as}
	if c.stop {
		brake = Stop{Agent: agent.Name, Reason: strings.Join(words, " "), As: c.as}
	}
	said := len(d.Notes)
	err := brake.apply(d)
	if err == nil && (!named || span == 0 && !c.stop) {
		d.report(understood(prose.OneLine(d.Notes[said]) + ". To lift that, write: /wake resume " +
			cmp.Or(string(agent.Name), world.Everybody)))
	}
	return err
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
