package wake

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/gh-wake/wake/chain"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/world"
)

const repliedQueue = 10

// Usage describes one comment command.
type Usage struct {
	Verb, Arguments, Does string
}

// Usages lists the comment commands.
func Usages() []Usage {
	return []Usage{
		{"status", "", "Shows what waits for a person, the agents and their claims"},
		{"who", "", "Shows who is online"},
		{"queue", "[AGENT]", "Lists the free backlog, or an agent's queue"},
		{"why", "[AGENT]", "Explains the verdict on this item, or on an agent"},
		{"pulse", "AGENT", "Wakes an agent now, if it is idle and ready and has work"},
		{"hold", "AGENT|all DURATION [REASON]", "Stops new turns"},
		{"stop", "AGENT|all [REASON]", "Ends the running turns too, and holds until resumed"},
		{"resume", "AGENT|all", "Lifts holds"},
		{"claim", "AGENT", "Gives this item to an agent"},
		{"unclaim", "", "Takes this item from its agent"},
		{"retry", "", "Unparks this item, and sends its failed writes again"},
		{"allow", "", "Lets the protected change that is shown here be pushed"},
		{"sunset", "AGENT [SUMMARY]", "Ends an agent's session with a handoff"},
		{"chain", "VERB [NAME] [PART]", "Starts, shows or steers a chain"},
		{"help", "", "Shows this list"},
	}
}

// Help asks for the list of comment commands. It is its own report.
type Help struct{}

func (c Help) apply(d *decision) error {
	d.report(c)
	return nil
}

// parseSlash reads what follows /wake in a comment on an item. As is the agent
// that wrote it, and doubted one whose turn on the item was running.
func parseSlash(line string, item model.Ref, as, doubted model.Name) (Command, error) {
	words := strings.Fields(line)
	if len(words) == 0 {
		return Help{}, nil
	}
	// A phone ends a line with a full stop, and people put names in backticks.
	word := func(i int) string { return strings.ToLower(strings.Trim(words[i], "`.,!?:")) }
	at := slices.IndexFunc(Usages(), func(u Usage) bool { return u.Verb == word(0) })
	if at < 0 {
		return nil, unknownVerb(word(0))
	}
	usage := Usages()[at]
	names := strings.Fields(usage.Arguments)
	required := len(list.Without(names, func(name string) bool { return strings.HasPrefix(name, "[") }))
	if given := len(words) - 1; given < required || given > len(names) && !strings.HasSuffix(usage.Arguments, "[REASON]") && usage.Verb != "sunset" {
		return nil, fmt.Errorf("write it as: /wake %s", strings.TrimSpace(usage.Verb+" "+usage.Arguments))
	}
	if usage.Verb == "chain" {
		return parseChainSlash(word(1), words[2:], item, doubted)
	}
	if usage.Verb == "why" && len(words) > 1 {
		return ParseWhy(word(1), item.Repo)
	}
	var agent model.Name
	if len(words) > 1 && (word(1) != world.Everybody || !strings.Contains(usage.Arguments, world.Everybody)) {
		var err error
		if agent, err = model.ParseName(word(1)); err != nil {
			return nil, err
		}
	}
	switch usage.Verb {
	case "status":
		return Overview{}, nil
	case "who":
		return Who{}, nil
	case "queue":
		return Queue{Agent: agent, Limit: repliedQueue}, nil
	case "why":
		return Why{Item: item}, nil
	case "pulse":
		return Nudge{Agent: agent, As: as}, nil
	case "hold":
		return parseHold(SetHold{Agent: agent, As: as}, words[2:])
	case "stop":
		return Stop{Agent: agent, Reason: strings.Join(words[2:], " "), As: as}, nil
	case "resume":
		return Resume{Agent: agent, As: doubted}, nil
	case "claim":
		return assign{Agent: agent, Item: item, As: as}, nil
	case "unclaim":
		return Unclaim{Item: item, As: as}, nil
	case "sunset":
		return Sunset{Agent: agent, Notes: model.Notes{Summary: strings.TrimSpace(line[len(markdown.SunsetStart.FindString(line)):])}, As: as}, nil
	case "retry":
		return Retry{Item: item, As: doubted}, nil
	case "allow":
		return Allow{Item: item, As: doubted}, nil
	}
	return Help{}, nil
}

// parseHold takes the longest start of words that is a duration, as in "2 hours freeze".
func parseHold(hold SetHold, words []string) (Command, error) {
	if len(words) > 1 && strings.EqualFold(words[0], "for") {
		words = words[1:]
	}
	var err error
	for n := min(len(words), 4); n > 0; n-- {
		if hold.For, err = times.ParseDuration(strings.Trim(strings.Join(words[:n], " "), "`.,!:")); err == nil {
			hold.Reason = strings.Join(words[n:], " ")
			return hold, nil
		}
	}
	return nil, err
}

func unknownVerb(verb string) error {
	var verbs []string
	for _, usage := range Usages() {
		verbs = append(verbs, usage.Verb)
	}
	near, ok := prose.Closest(verb, verbs)
	if verb == "pause" { // it is spelt like pulse, which does the opposite
		near = "hold"
	}
	if ok {
		return fmt.Errorf("%q is no command; did you mean /wake %s?", verb, near)
	}
	return fmt.Errorf("%q is no command; for the list, write /wake help", verb)
}

// parseChainSlash reads what follows /wake chain.
func parseChainSlash(verb string, words []string, item model.Ref, as model.Name) (Command, error) {
	switch steer := chain.ChainVerb(verb); steer {
	case "status":
		return Chains{Words: words}, nil
	case "list":
		return Chains{Defined: true}, nil
	case "validate":
		return Chains{Words: words, Defined: true}, nil
	case "suggest", "start":
		var name string
		if len(words) > 0 {
			name = strings.Trim(words[0], "`")
			item, _ = model.ParseRef(name, item.Repo) // what is no item is a definition's name
		}
		if verb == "suggest" {
			return SuggestChain{item}, nil
		} else if !item.IsZero() {
			name = ""
		}
		return StartChain{Name: name, Issue: item, As: as}, nil
	case chain.ChainEvaluate, chain.ChainDispatch, chain.ChainApprove, chain.ChainRetry, chain.ChainReap, chain.ChainPause, chain.ChainResume, chain.ChainAbort:
		return SteerChain{Verb: steer, Words: words, As: as, here: item}, nil
	}
	return nil, errors.New("write it as: /wake chain VERB [NAME], with one of list, validate, suggest, start, status, evaluate, dispatch, approve, retry, reap, pause, resume and abort")
}
