package wake

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"example.com/gh-wake/wake/chain"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/world"
)

const repliedQueue = 10

// CommentCommand is one command that a writer can give in a comment.
type CommentCommand struct {
	Verb, Arguments, Does string

	build func(slashLine) (Command, error)
	alias string
	// takesAgent means that its first word must be an agent's name, or "all" where the arguments offer that.
	takesAgent bool
	// misuse replaces the usage line as the reply to a wrong number of words.
	misuse string
}

// slashLine is what follows /wake in a comment on an item.
type slashLine struct {
	text  string
	words []string // after the verb
	item  model.Ref
	agent model.Name // that its first word names; empty for all
	// as is the agent that the comment's login or tag names. It is empty for a person.
	as model.Name
	// maybeAs also counts an agent that was in a turn on the item under that login, and so may have written it.
	maybeAs model.Name
}

// CommentCommands lists the commands of /wake.
var CommentCommands = []CommentCommand{
	{
		Verb: "status", Does: "Shows what waits for a person, the agents and their claims",
		build: func(slashLine) (Command, error) { return Overview{}, nil },
	},
	{
		Verb: "who", Does: "Shows who is online",
		build: func(slashLine) (Command, error) { return Who{}, nil },
	},
	{
		Verb: "queue", Arguments: "[AGENT]", takesAgent: true, Does: "Lists the free backlog, or an agent's queue",
		build: func(s slashLine) (Command, error) { return Queue{Agent: s.agent, Limit: repliedQueue}, nil },
	},
	{
		Verb: "why", Arguments: "[AGENT]", Does: "Explains the verdict on this item, or on an agent",
		build: parseWhySlash,
	},
	{
		Verb: "pulse", Arguments: "AGENT", takesAgent: true,
		Does:  "Wakes an agent now, if it is idle and ready and has work",
		build: func(s slashLine) (Command, error) { return Nudge{Agent: s.agent, As: s.as}, nil },
	},
	{
		Verb: "hold", Arguments: "[AGENT|all] [DURATION] [REASON]",
		Does:  "Stops new turns, by default everybody's and until resumed",
		alias: "pause", // whoever writes it wants the brake, and no usage line
		build: func(s slashLine) (Command, error) { return brakeLine{words: s.words, as: s.as}, nil },
	},
	{
		Verb: "stop", Arguments: "[AGENT|all] [REASON]", Does: "Ends the running turns too, and holds until resumed",
		build: func(s slashLine) (Command, error) { return brakeLine{words: s.words, as: s.as, stop: true}, nil },
	},
	{
		Verb: "resume", Arguments: "AGENT|all", takesAgent: true, Does: "Lifts holds",
		build: func(s slashLine) (Command, error) { return Resume{Agent: s.agent, As: s.maybeAs}, nil },
	},
	{
		Verb: "claim", Arguments: "AGENT", takesAgent: true, Does: "Gives this issue or pull request to an agent",
		build: func(s slashLine) (Command, error) { return assign{s.agent, s.item, s.as, s.maybeAs}, nil },
	},
	{
		Verb: "unclaim", Does: "Takes this item from its agent",
		build: func(s slashLine) (Command, error) { return Unclaim{Item: s.item, As: s.as}, nil },
	},
	{
		Verb: "takeover", Does: "Makes this item yours, with its issue or pull request, until /wake retry",
		build: func(s slashLine) (Command, error) { return Takeover{Item: s.item, As: s.maybeAs}, nil },
	},
	{
		Verb: "retry", Does: "Unparks this item, and sends its failed writes again",
		build: func(s slashLine) (Command, error) { return Retry{Item: s.item, As: s.maybeAs}, nil },
	},
	{
		Verb: "allow", Does: "Lets the protected change that is shown here be pushed",
		build: func(s slashLine) (Command, error) { return Allow{Item: s.item, As: s.maybeAs}, nil },
	},
	{
		Verb: "plan", Arguments: "[approve|revise|drop] [NOTE]",
		Does:  "Has an agent split this issue, or gives your verdict on its plan",
		build: parsePlanSlash,
	},
	{
		Verb: "land", Arguments: "[all] [ID]", Does: "Lands this pull request, or all that is aboard the train",
		build: parseLandSlash,
	},
	{
		Verb: "approve", Does: "Approves this pull request, as it is now",
		misuse: "write /wake approve alone for a pull request, or /wake plan approve [NOTE] for a plan",
		build:  func(s slashLine) (Command, error) { return Approve{Pull: s.item, As: s.maybeAs}, nil },
	},
	{
		Verb: "drop", Arguments: "[REASON]", Does: "Closes this pull request, and parks its issue",
		build: func(s slashLine) (Command, error) {
			return Drop{Pull: s.item, Note: strings.Join(s.words, " "), As: s.maybeAs}, nil
		},
	},
	{
		Verb: "sunset", Arguments: "AGENT [SUMMARY]", takesAgent: true,
		Does:  "Ends an agent's session with a handoff",
		build: parseSunsetSlash,
	},
	{
		Verb: "chain", Arguments: "VERB [NAME] [PART]", Does: "Starts, shows or steers a chain",
		build: parseChainSlash,
	},
	{
		Verb: "help", Does: "Shows this list",
		build: func(slashLine) (Command, error) { return Help{}, nil },
	},
}

// Help asks for the list of comment commands. It is its own report.
type Help struct{}

func (c Help) apply(d *decision) error {
	d.report(c)
	return nil
}

// parseSlash reads what follows /wake in a comment on an item.
func parseSlash(line string, item model.Ref, as, maybeAs model.Name) (_ Command, err error) {
	words := strings.Fields(line)
	if len(words) == 0 {
		return Help{}, nil
	}
	verb := bare(words[0])
	command, known := list.Find(CommentCommands, func(c CommentCommand) bool {
		return verb == c.Verb || verb == c.alias && verb != ""
	})
	said := slashLine{text: line, words: words[1:], item: item, as: as, maybeAs: maybeAs}
	switch {
	case !known:
		return nil, unknownVerb(verb)
	case !command.takes(len(said.words)):
		usage := "write it as: /wake " + strings.TrimSpace(command.Verb+" "+command.Arguments)
		return nil, errors.New(cmp.Or(command.misuse, usage))
	case command.takesAgent && len(said.words) > 0:
		if name := bare(said.words[0]); name != world.Everybody || !strings.Contains(command.Arguments, "|all") {
			if said.agent, err = model.ParseName(name); err != nil {
				return nil, err
			}
		}
	}
	return command.build(said)
}

// takes reports whether so many words fit the command's arguments. A reason or a summary may be of any length.
func (c CommentCommand) takes(words int) bool {
	most, optional := len(strings.Fields(c.Arguments)), strings.Count(c.Arguments, "[")
	endsInText := strings.HasSuffix(c.Arguments, "[REASON]") || strings.HasSuffix(c.Arguments, "[SUMMARY]") ||
		strings.HasSuffix(c.Arguments, "[NOTE]")
	return words >= most-optional && (words <= most || endsInText)
}

// bare strips a word, as a phone ends a line with a full stop, and people put names in backticks.
func bare(word string) string { return strings.ToLower(strings.Trim(word, "`.,!?:")) }

func parseWhySlash(s slashLine) (Command, error) {
	if len(s.words) == 0 {
		return Why{Item: s.item}, nil
	}
	return ParseWhy(bare(s.words[0]), s.item.Repo)
}

func parseSunsetSlash(s slashLine) (Command, error) {
	summary := strings.TrimSpace(s.text[len(markdown.SunsetStart.FindString(s.text)):])
	return Sunset{Agent: s.agent, Notes: model.Notes{Summary: summary}, As: s.as}, nil
}

func unknownVerb(verb string) error {
	verbs := list.Map(CommentCommands, func(c CommentCommand) string { return c.Verb })
	if near, ok := prose.Closest(verb, verbs); ok {
		return fmt.Errorf("%q is no command; did you mean /wake %s?", verb, near)
	}
	return fmt.Errorf("%q is no command; for the list, write /wake help", verb)
}

// parseChainSlash reads what follows /wake chain.
func parseChainSlash(s slashLine) (Command, error) {
	verb, words, item := bare(s.words[0]), s.words[1:], s.item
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
		return StartChain{Name: name, Issue: item, As: s.maybeAs}, nil
	case chain.ChainEvaluate, chain.ChainDispatch, chain.ChainApprove, chain.ChainRetry, chain.ChainReap,
		chain.ChainPause, chain.ChainResume, chain.ChainAbort:
		return SteerChain{Verb: steer, Words: words, As: s.maybeAs, here: item}, nil
	}
	return nil, errors.New(
		"write it as: /wake chain VERB [NAME], with one of list, validate, suggest, start, status, " +
			"evaluate, dispatch, approve, retry, reap, pause, resume and abort")
}
