package verbs

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/turn"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// Call is one run of a command: where it prints, and for whom it acts.
type Call struct {
	Ctx    context.Context
	Screen view.Screen
	// Print hands over the result: its value as JSON, or else what plain writes to the screen.
	Print func(value any, plain func() error) error
	Caller
}

// Do runs a command for real, and prints its warnings.
func (c *Call) Do(command wake.Command) (engine.Result, error) { return c.run(c.Engine.Do, command) }

// Preview is like Do, but changes nothing.
func (c *Call) Preview(command wake.Command) (engine.Result, error) {
	return c.run(c.Engine.Preview, command)
}

func (c *Call) run(
	method func(context.Context, ...wake.Command) (engine.Result, error), command wake.Command,
) (engine.Result, error) {
	defer c.Screen.Busy("Asking GitHub")()
	result, err := method(c.Ctx, command)
	view.Each(c.Screen.Warn, result.Warnings)
	if overview := wake.ReportOf[*explain.OverviewReport](result.Plan); overview != nil && overview.Status != nil {
		c.Screen.AimCures(overview.Status.Waiting)
	}
	return result, err
}

// Caller is who uses a verb, and from where.
type Caller struct {
	Engine *engine.Engine
	As     model.Name // the agent that has named itself; empty for a person
	// Tick returns the tick that the caller's machine would run. Its Self are the agents that may be speaking.
	Tick func() (wake.Tick, error)
	// Checkout finds the clone of a repository that the caller stands in.
	Checkout func(context.Context, ...model.Repo) (dir string, err error)
	Item     model.Ref     // of the turn that the caller is in, if any
	Pulse    model.PulseID // likewise
	// Turn is set for a call over a channel, which acts as that agent on that item alone.
	Turn *turn.Live
}

// Subject is text or a number, since a model may write an item either way.
type Subject string

// UnmarshalJSON takes both.
func (s *Subject) UnmarshalJSON(data []byte) error {
	*s = Subject(data)
	if bytes.HasPrefix(data, []byte(`"`)) {
		return json.Unmarshal(data, (*string)(s))
	}
	return nil
}

// speaker returns the one agent that a verb is for: the named one, or else the caller.
func (c *Call) speaker(named string) (model.Name, error) {
	if named != "" {
		name, err := model.ParseName(named)
		if err == nil && c.Turn != nil && name != c.As {
			err = fault.Denied.Errorf("this turn is %s's, and cannot speak for %s; leave the name out", c.As, name)
		}
		return name, err
	}
	tick, err := c.Tick()
	return OnlyAgent(tick.Self, err)
}

// OnlyAgent returns the one name of those that may be speaking.
func OnlyAgent(names []model.Name, err error) (model.Name, error) {
	if err != nil || len(names) != 1 {
		return "", cmp.Or(err, fault.Misused.Errorf("which agent is speaking? Pass --as AGENT, or set WAKE_AGENT"))
	}
	return names[0], nil
}

// isOwn reports whether an item is that of the caller's turn.
func (c *Call) isOwn(item model.Ref) bool {
	return item.Number == c.Item.Number && item.Repo.Is(c.Item.Repo)
}

// HomeItem reads an item, where a bare number is one of the repository that holds the state.
func (c *Call) HomeItem(text Subject) (model.Ref, error) {
	return model.ParseRef(string(text), c.Engine.Site.Repo)
}

// turnItem reads an item, where a bare number is one of the repository that the turn works in.
func (c *Call) turnItem(text Subject) (model.Ref, error) {
	return model.ParseRef(string(text), cmp.Or(c.Item.Repo, c.Engine.Site.Repo))
}

// ownItem returns the named item, or else the one that the agent is working on. A turn may name only its own.
func (c *Call) ownItem(agent model.Name, named Subject) (model.Ref, error) {
	if named != "" {
		item, err := c.turnItem(named)
		if err == nil && c.Turn != nil && !c.isOwn(item) {
			err = fault.Denied.Errorf(
				"this turn is for %s, and can do nothing to %s; for other work, use gh wake file", c.Item, item)
		}
		return item, err
	}
	if !c.Item.IsZero() {
		return c.Item, nil
	}
	result, err := c.Engine.Preview(c.Ctx, wake.Status{}) // the verb's own command gives the warnings
	if err != nil {
		return model.Ref{}, err
	}
	own := list.Only(wake.ReportOf[*explain.StatusReport](result.Plan).Claims,
		func(work model.Work) bool { return work.Claim.Agent == agent })
	if len(own) != 1 {
		return model.Ref{}, fault.Misused.Errorf("%s has %d claims, so name the item, as in: --item 12",
			agent, len(own))
	}
	return own[0].Item, nil
}

// About names who speaks and on which item. A turn needs neither.
type About struct {
	Item  Subject `json:"item,omitempty" jsonschema:"12, #12, owner/repo#12 or its URL; by default the item that you are working on" flag:"item" help:"the {item} (default that of the turn, or the agent's only claim)"`
	Agent string  `json:"agent,omitempty" jsonschema:"your name; by default the one that the server was started for"`
}

// parties returns the agent that speaks, and the item that it speaks on.
func (c *Call) parties(about About) (model.Name, model.Ref, error) {
	agent, err := c.speaker(about.Agent)
	if err != nil {
		return "", model.Ref{}, err
	}
	item, err := c.ownItem(agent, about.Item)
	return agent, item, err
}

// Done is the JSON of a command whose result is only a message.
type Done struct {
	Committed bool   `json:"committed"`
	Message   string `json:"message"`
}

// Written is the JSON of a verb that writes to GitHub.
type Written struct {
	Done
	Item    model.Ref `json:"item,omitzero"` // the issue or pull request that it made
	URL     string    `json:"url,omitempty"`
	Waiting bool      `json:"waiting"` // it is stored, and not yet on GitHub
}

// PrintLines prints a result whose plain form is some lines.
func (c *Call) PrintLines(value any, lines ...string) error {
	return c.Print(value, func() error {
		view.Each(c.Screen.Line, lines)
		return nil
	})
}

// PrintDone prints a [Done], and fails if a read of the command did.
func (c *Call) PrintDone(result engine.Result, notes ...string) error {
	return result.Failure(c.PrintLines(Done{result.Committed, strings.Join(notes, "\n")}, notes...))
}

// steer runs a command for real, and prints what it did.
func (c *Call) steer(command wake.Command) error {
	result, err := c.Do(command)
	if err != nil {
		return err
	}
	return c.PrintDone(result, result.Notes...)
}

// write is steer for a verb that writes to GitHub. What could not be sent yet waits in the outbox.
func (c *Call) write(command wake.Command) error {
	result, err := c.Do(command)
	if err != nil {
		return err
	}
	value, said := Written{Done: Done{result.Committed, strings.Join(result.Notes, "\n")}}, result.Notes
	for _, sent := range result.Sent {
		if sent.Err != nil {
			value.Waiting, said = true, append(said, "It is stored, and a later tick sends it, so do not repeat it.")
		} else if sent.URL != "" && value.URL == "" {
			value.Item, value.URL, said = sent.Made, sent.URL, append(said, sent.URL)
		}
	}
	view.Each(c.Screen.Warn, result.Problems) // the write stands, so the exit code must say so
	return c.PrintLines(value, said...)
}

// redact takes the secrets out of an agent's text, before it leaves the machine.
func (c *Call) redact(text string) string {
	if c.Turn != nil {
		return c.Turn.Redact(text)
	}
	return turn.Scanner(c.Engine).Redact(text)
}
