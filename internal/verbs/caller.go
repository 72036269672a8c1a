package verbs

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"

	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/turn"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

// Caller is who uses a verb, and from where.
type Caller struct {
	Engine *engine.Engine
	As     model.Name // the agent that has named itself; empty for a person
	// Tick returns the tick that the caller's machine would run. Its Self are the agents that may be speaking.
	Tick func() (wake.Tick, error)
	// Checkout finds the clone of a repository that the caller stands in.
	Checkout func(context.Context, model.Repo) (dir string, err error)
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
func (c Caller) speaker(named string) (model.Name, error) {
	if named != "" {
		name, err := model.ParseName(named)
		if err == nil && c.Turn != nil && name != c.As {
			err = fault.Denied.Errorf("this turn is %s's, and cannot speak for %s; leave the name out", c.As, name)
		}
		return name, err
	}
	tick, err := c.Tick()
	if err == nil && len(tick.Self) != 1 {
		err = fault.Misused.Errorf("which agent is speaking? Pass --as AGENT, or set WAKE_AGENT")
	}
	if err != nil {
		return "", err
	}
	return tick.Self[0], nil
}

func (c Caller) parseItem(text Subject) (model.Ref, error) {
	// In a turn on another repository's item, a bare number is one of that repository.
	return model.ParseRef(string(text), cmp.Or(c.Item.Repo, c.Engine.Site.Repo))
}

// ownItem returns the named item, or else the one that the agent is working on.
func (c Caller) ownItem(ctx context.Context, agent model.Name, named Subject) (model.Ref, error) {
	if named != "" {
		item, err := c.parseItem(named)
		if err == nil && c.Turn != nil && (item.Number != c.Item.Number || !item.Repo.Is(c.Item.Repo)) {
			err = fault.Denied.Errorf(
				"this turn is for %s, and can do nothing to %s; for other work, use gh wake file", c.Item, item)
		}
		return item, err
	}
	if !c.Item.IsZero() {
		return c.Item, nil
	}
	result, err := c.Engine.Preview(ctx, wake.Status{})
	if err != nil {
		return model.Ref{}, err
	}
	var items []model.Ref
	for _, work := range wake.ReportOf[*explain.StatusReport](result.Plan).Claims {
		if work.Claim.Agent == agent {
			items = append(items, work.Item)
		}
	}
	if len(items) != 1 {
		return model.Ref{}, fault.Misused.Errorf("%s has %d claims, so name the item, as in: --item 12", agent,
			len(items))
	}
	return items[0], nil
}

// About names who speaks and on which item. A turn needs neither.
type About struct {
	Item  Subject `json:"item,omitempty" jsonschema:"12, #12, owner/repo#12 or its URL; by default the item that you are working on"`
	Agent string  `json:"agent,omitempty" jsonschema:"your name; by default the one that the server was started for"`
}

func (c Caller) parties(ctx context.Context, about About) (model.Name, model.Ref, error) {
	agent, err := c.speaker(about.Agent)
	if err != nil {
		return "", model.Ref{}, err
	}
	item, err := c.ownItem(ctx, agent, about.Item)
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

// Said returns the answer of such a command.
func Said(result engine.Result, notes ...string) (Answer, error) {
	return Answer{Value: Done{result.Committed, strings.Join(notes, "\n")}, Show: lines(notes...)},
		errors.Join(result.Problems...)
}

func lines(texts ...string) func(view.Screen) error {
	return func(screen view.Screen) error {
		for _, text := range texts {
			screen.Line("%s", text)
		}
		return nil
	}
}

// steer runs a command for real, and answers with what it did.
func (c Caller) steer(ctx context.Context, command wake.Command) (Answer, error) {
	result, err := c.Engine.Do(ctx, command)
	if err != nil {
		return Answer{}, err
	}
	answer, err := Said(result, result.Notes...)
	answer.Remarks = warnings(result.Warnings)
	return answer, err
}

// write is steer for a verb that writes to GitHub. What could not be sent yet waits in the outbox.
func (c Caller) write(ctx context.Context, command wake.Command) (Answer, error) {
	result, err := c.Engine.Do(ctx, command)
	if err != nil {
		return Answer{}, err
	}
	value, said := Written{Done: Done{result.Committed, strings.Join(result.Notes, "\n")}}, result.Notes
	for _, sent := range result.Sent {
		if sent.Err != nil {
			value.Waiting, said = true, append(said, "It is stored, and a later tick sends it, so do not repeat it.")
		} else if sent.URL != "" && value.URL == "" {
			value.Item, value.URL, said = sent.Made, sent.URL, append(said, sent.URL)
		}
	}
	return Answer{value, lines(said...), warnings(result.Warnings, result.Problems...)}, nil
}

// redact takes the secrets out of an agent's text, before it leaves the machine.
func (c Caller) redact(text string) string {
	if c.Turn != nil {
		return c.Turn.Redact(text)
	}
	return turn.Scanner(c.Engine).Redact(text)
}

func warnings(texts []string, problems ...error) (remarks []string) {
	for _, text := range texts {
		remarks = append(remarks, "warning: "+text)
	}
	for _, problem := range problems {
		remarks = append(remarks, "warning: "+problem.Error())
	}
	return remarks
}
