package verbs

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/gh-wake/handoff"
	"example.com/gh-wake/internal/brief"
	"example.com/gh-wake/internal/journal"
	"example.com/gh-wake/internal/turn"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
)

// Hold keeps an agent, or all of them, from being woken.
type Hold struct {
	For    string `json:"for,omitempty" jsonschema:"how long, such as 90m or 2h"`
	Reason string `json:"reason,omitempty" jsonschema:"why; everyone who can read the repository sees it"`
	Agent  string `json:"agent,omitempty" jsonschema:"your name; by default the one that the server was started for"`
	All    bool   `json:"all,omitempty" jsonschema:"only a person may hold everybody"`
}

// Run implements [Verb].
func (v Hold) Run(ctx context.Context, c Caller) (_ Answer, err error) {
	hold := wake.SetHold{As: c.As, Reason: c.redact(v.Reason)}
	if !v.All {
		if hold.Agent, err = c.speaker(v.Agent); err != nil {
			return Answer{}, err
		} else if v.For == "" {
			return Answer{}, fault.Misused.Errorf("say for how long, as in: gh wake hold %s --for 2h", hold.Agent)
		}
	}
	if v.For != "" {
		if hold.For, err = times.ParseDuration(v.For); err != nil {
			return Answer{}, err
		}
	}
	answer, err := c.steer(ctx, hold)
	if err == nil && c.Turn != nil {
		c.Turn.Pause()
	}
	return answer, err
}

// Checkin reports that an agent is alive, or that its turn starts or ends.
type Checkin struct {
	Agent    string `json:"agent,omitempty" jsonschema:"your name; by default the one that the server was started for"`
	Turn     string `json:"turn,omitempty" jsonschema:"start or end"`
	Prompted bool   `json:"prompted,omitempty" jsonschema:"a person prompted this turn"`
}

// Run implements [Verb].
func (v Checkin) Run(ctx context.Context, c Caller) (Answer, error) {
	edge := model.TurnEdge(strings.ToLower(v.Turn))
	if edge != "" && edge != model.TurnStart && edge != model.TurnEnd {
		return Answer{}, fault.Misused.Errorf("--turn is %q; use start or end", v.Turn)
	}
	agent, err := c.speaker(v.Agent)
	if err != nil {
		return Answer{}, err
	}
	return c.steer(ctx, wake.Checkin{Agent: agent, Turn: edge, Prompted: v.Prompted})
}

// Sunset ends an agent's session with a handoff.
type Sunset struct {
	Summary   string   `json:"summary,omitempty" jsonschema:"where the work stands, and the very next step"`
	Decisions []string `json:"decisions,omitempty" jsonschema:"what you chose, and why"`
	Questions []string `json:"questions,omitempty" jsonschema:"what is still open"`
	Avoid     []string `json:"avoid,omitempty" jsonschema:"what not to pick up, such as: #12 waits for the design"`
	Markdown  string   `json:"markdown,omitempty" jsonschema:"more notes, under the headings Summary, Decisions, Open questions and Do not pick up"`
	Release   bool     `json:"release,omitempty" jsonschema:"give your claims up, so that anyone may go on"`
	Agent     string   `json:"agent,omitempty" jsonschema:"your name; by default the one that the server was started for"`
	// ForAnother means that Agent is not who speaks, as when a person ends an agent's session.
	ForAnother bool `json:"-"`
}

// Run implements [Verb].
func (v Sunset) Run(ctx context.Context, c Caller) (Answer, error) {
	agent, err := c.speaker(v.Agent)
	if err != nil {
		return Answer{}, err
	}
	command := wake.Sunset{Agent: agent, As: agent, Notes: v.notes(c), Release: v.Release}
	if v.ForAnother {
		command.As = c.As
	}
	if command.As != "" && c.Turn == nil { // a turn's receipt tells what its workspace holds
		if dir, err := c.Checkout(ctx, c.Engine.Site.Repo); err == nil {
			command.Leftovers = turn.LeftoversIn(ctx, dir)
		}
	}
	result, err := c.Engine.Do(ctx, command)
	if err != nil {
		return Answer{}, err
	}
	handoffs := wake.ReportOf[[]model.Handoff](result.Plan)
	stored := fmt.Sprintf("%s; to read it, run: gh wake handoff show %s", result.Notes[len(result.Notes)-1],
		handoffs[0].Agent)
	return Answer{view.HandoffJSON(handoffs[0]), lines(stored), warnings(result.Warnings)}, nil
}

// notes joins the fields and the Markdown, without what only repeats the turn's prompt.
func (v Sunset) notes(c Caller) model.Notes {
	var prompt string
	if c.Pulse != "" {
		prompt = journal.Of(c.Engine).Prompt(c.Pulse)
	}
	written := handoff.Parse(brief.WithoutEcho(v.Markdown, prompt))
	return turn.RedactNotes(model.Notes{
		Summary:   strings.TrimSpace(brief.WithoutEcho(v.Summary, prompt) + "\n\n" + written.Summary),
		Decisions: slices.Concat(v.Decisions, written.Decisions),
		Questions: slices.Concat(v.Questions, written.Questions),
		Avoid:     slices.Concat(v.Avoid, written.Avoid),
	}, c.redact)
}
