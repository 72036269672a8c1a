package verbs

import (
	"cmp"
	"strings"

	"example.com/gh-wake/internal/journal"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/world"
)

var steerVerbs = []Description{{
	Verb: Hold{}, Group: Steer,
	Use:   "hold {AGENT --for DURATION | --all}",
	Short: "Keep an agent, or all of them, from being woken",
	Long:  "A running turn goes on. Of several holds, the one that lasts longest counts.",
	Example: `  gh wake hold ada --for 2h --reason "release freeze"
  gh wake hold --all`,
	Reach: InsideTurn,
	Does:  "Say for how long you cannot work. Then end your turn.",
}, {
	Verb: Checkin{}, Group: AsAgent,
	Use:   "checkin [AGENT]",
	Short: "Report that an agent is alive, or that its turn starts or ends",
	Long: `A check-in is activity: it renews the agent's claims and keeps it from being woken for windows.idle.
A reported end of turn makes it idle at once, unless a person prompted that turn.`,
	Example: `  gh wake checkin --as ada
  gh wake checkin --as ada --turn start --prompted
  gh wake checkin --as ada --turn end`,
	Reach: InsideTurn,
	Does:  "Report that you are alive.",
}, {
	Verb: Stop{}, Group: Steer,
	Use:   "stop [AGENT]",
	Short: "End the running turns on every machine, and start no more",
	Long: `Holds every agent, or the one named, until gh wake resume. Unlike hold, it also ends the running turns,
within a bridge's next poll. Their claims and workspaces stay, and the items are not blamed.`,
	Example: `  gh wake stop
  gh wake stop ada --reason "wrong branch"`,
}, {
	Verb: Resume{}, Group: Steer,
	Use:   "resume {AGENT | --all}",
	Short: "Lift holds and backoff",
	Long: "A person lifts every hold, also a usage limit on the agent's account. " +
		"An agent lifts only those that it set.",
	Example: `  gh wake resume ada
  gh wake resume --all`,
}, {
	Verb: Pulse{}, Group: Steer,
	Use:   "pulse AGENT",
	Short: "Wake one agent now",
	Long: "The agent must be idle and ready and have work, as for any pulse. " +
		"If it is not idle or ready, this exits with 1 and the reason.",
	Example: `  gh wake pulse ada
  gh wake pulse ada --force`,
}, {
	Verb: Retry{}, Group: Steer,
	Use:     "retry ITEM",
	Short:   "Unpark an item, reset its counts and send its failed writes again",
	Long:    "A writer's comment on the item unparks it too.",
	Example: `  gh wake retry 12`,
}, {
	Verb: Takeover{}, Group: Steer,
	Use:   "takeover ITEM",
	Short: "Take an item from the agents, to do it yourself",
	Long: `Ends its running turn. No agent works on the issue or its pull request, or answers comments there,
until gh wake retry hands them back.`,
	Example: `  gh wake takeover 12`,
}, {
	Verb: Hand{}, Group: Steer,
	Use:   "hand PULL AGENT",
	Short: "Give an agent a pull request to fix, whoever opened it",
	Long: `The agent gets a fix turn, and from then on mends the pull request as it would its own. It pushes to the
branch, so that must be in this repository. To take it back, run gh wake takeover.`,
	Example: `  gh wake hand 31 ada`,
}, {
	Verb: Allow{}, Group: Steer,
	Use:   "allow ITEM",
	Short: "Let an agent's change to protected files be pushed",
	Long: `Covers exactly the contents that gh-wake has shown on the item. The work is then published with no
further call of a model. Only a person with write access may do this.`,
	Example: `  gh wake allow 12`,
}}

// AgentOrAll is an argument that names an agent or, as in a comment, all.
type AgentOrAll string

const allAgents AgentOrAll = "*" // no agent can have this name

// Set checks the name, so that an empty variable in a script is not taken for all.
func (a *AgentOrAll) Set(text string) error {
	*a = allAgents
	if strings.EqualFold(text, world.Everybody) {
		return nil
	}
	name, err := model.ParseName(text)
	*a = AgentOrAll(name)
	return err
}

// name joins the argument with the flag --all. It is empty for all.
func (a AgentOrAll) name(all bool) (model.Name, error) {
	if a == allAgents {
		return "", nil
	} else if all == (a != "") {
		return "", fault.Misused.Errorf("name one agent, or pass --all")
	}
	return model.Name(a), nil
}

// Hold keeps an agent, or all of them, from being woken.
type Hold struct {
	For    string     `json:"for,omitempty" jsonschema:"how long, such as 90m or 2h" flag:"for" help:"how long, as a {duration} such as 90m, 2h or 1d"`
	Reason string     `json:"reason,omitempty" jsonschema:"why; everyone who can read the repository sees it" flag:"reason" help:"why; everyone who can read the repository sees this {text}"`
	Agent  AgentOrAll `json:"agent,omitempty" jsonschema:"your name; by default the one that the server was started for" arg:"[AGENT]"`
	All    bool       `json:"all,omitempty" jsonschema:"only a person may hold everybody" flag:"all" help:"hold every agent; without --for, until resumed"`
	// Duration is For as a second argument, as in a comment.
	Duration string `json:"-" arg:"[DURATION]"`
}

// Prepare implements [Preparer].
func (v *Hold) Prepare(view.Screen) error {
	if v.Duration != "" && v.For != "" {
		return fault.Misused.Errorf("%q and --for both say how long; keep one", v.Duration)
	}
	agent, err := v.Agent.name(v.All)
	v.Agent, v.All, v.For = AgentOrAll(agent), agent == "", cmp.Or(v.For, v.Duration)
	return err
}

// Run implements [Verb].
func (v Hold) Run(c *Call) (err error) {
	hold := wake.SetHold{As: c.As, Reason: c.redact(v.Reason)}
	if !v.All {
		if hold.Agent, err = c.speaker(string(v.Agent)); err != nil {
			return err
		} else if v.For == "" {
			return fault.Misused.Errorf("say for how long, as in: gh wake hold %s --for 2h", hold.Agent)
		}
	}
	if v.For != "" {
		if hold.For, err = times.ParseDuration(v.For); err != nil {
			return err
		}
	}
	if err = c.steer(hold); err == nil && c.Turn != nil {
		c.Turn.Pause()
	}
	return err
}

// Checkin reports that an agent is alive, or that its turn starts or ends.
type Checkin struct {
	Agent    string `json:"agent,omitempty" jsonschema:"your name; by default the one that the server was started for" arg:"[AGENT]"`
	Turn     string `json:"turn,omitempty" jsonschema:"start or end" flag:"turn" help:"the {edge} of a turn: start or end"`
	Prompted bool   `json:"prompted,omitempty" jsonschema:"a person prompted this turn" flag:"prompted" help:"a person prompted this turn"`
}

// Run implements [Verb].
func (v Checkin) Run(c *Call) error {
	edge := model.TurnEdge(strings.ToLower(v.Turn))
	if edge != "" && edge != model.TurnStart && edge != model.TurnEnd {
		return fault.Misused.Errorf("--turn is %q; use start or end", v.Turn)
	}
	agent, err := c.speaker(v.Agent)
	if err != nil {
		return err
	}
	return c.steer(wake.Checkin{Agent: agent, Turn: edge, Prompted: v.Prompted})
}

// Stop ends the running turns, and holds their agents.
type Stop struct {
	Agent  AgentOrAll `arg:"[AGENT]"`
	All    bool       `flag:"all" help:"stop every agent, as with none named"`
	Reason string     `flag:"reason" help:"why; everyone who can read the repository sees this {text}"`
}

// Run implements [Verb].
func (v Stop) Run(c *Call) error {
	agent, err := v.Agent.name(v.All || v.Agent == "")
	if err != nil {
		return err
	}
	stop, kept := wake.Stop{Agent: agent, Reason: v.Reason, As: c.As}, journal.Of(c.Engine)
	if c.As == "" && !kept.Served() {
		stop.Orphans = kept.EndOrphans()
	}
	result, err := c.Do(stop)
	if err == nil {
		return c.PrintDone(result, result.Notes...)
	}
	if c.As == "" && fault.Of(err) != fault.Misused {
		endTurnsHere(c, kept, agent)
	}
	return err
}

// endTurnsHere ends an agent's turn on this machine, or all of them, for a stop that no bridge will hear of.
func endTurnsHere(c *Call, kept journal.Journal, agent model.Name) {
	records, _ := kept.Records() // a running bridge keeps those of its turns whole
	for _, record := range records {
		meant := record.Receipt == nil && (agent == "" || record.Agent == agent)
		if meant && kept.End(record, "stopped on its machine") {
			c.Screen.Warn("the turn of %s on %s is ended, but nobody is held; stop the bridge, or run this again",
				record.Agent, record.Entry.Item)
		}
	}
}

// Resume lifts holds.
type Resume struct {
	Agent AgentOrAll `arg:"[AGENT]"`
	All   bool       `flag:"all" help:"resume every agent"`
}

// Run implements [Verb].
func (v Resume) Run(c *Call) error {
	agent, err := v.Agent.name(v.All)
	if err != nil {
		return err
	}
	return c.steer(wake.Resume{Agent: agent, As: c.As})
}

// Pulse wakes one agent now.
type Pulse struct {
	Agent model.Name `arg:"AGENT"`
	Force bool       `flag:"force" help:"skip holds, and nothing else"`
}

// Run implements [Verb].
func (v Pulse) Run(c *Call) error {
	return c.steer(wake.Nudge{Agent: v.Agent, Force: v.Force, As: c.As})
}

// Retry unparks an item.
type Retry struct {
	Item model.Ref `arg:"ITEM"`
}

// Run implements [Verb].
func (v Retry) Run(c *Call) error {
	return c.steer(wake.Retry{Item: v.Item, As: c.As})
}

// Takeover gives an item to a person.
type Takeover struct {
	Item model.Ref `arg:"ITEM"`
}

// Run implements [Verb].
func (v Takeover) Run(c *Call) error {
	return c.steer(wake.Takeover{Item: v.Item, As: c.As})
}

// Allow lets a change to protected files be pushed.
type Allow struct {
	Item model.Ref `arg:"ITEM"`
}

// Run implements [Verb].
func (v Allow) Run(c *Call) error {
	return c.steer(wake.Allow{Item: v.Item, As: c.As})
}

// Hand gives a pull request to an agent.
type Hand struct {
	Pull  model.Ref  `arg:"PULL"`
	Agent model.Name `arg:"AGENT"`
}

// Run implements [Verb].
func (v Hand) Run(c *Call) error {
	return c.steer(wake.Hand{Pull: v.Pull, Agent: v.Agent, As: c.As})
}
