package verbs

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"example.com/gh-wake/handoff"
	"example.com/gh-wake/internal/brief"
	"example.com/gh-wake/internal/journal"
	"example.com/gh-wake/internal/turn"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
)

var sunsetVerbs = []Description{{
	Verb: Sunset{}, Group: AsAgent,
	Use:   "sunset [AGENT]",
	Short: "End an agent's session with a handoff for its successor",
	Long: `Stores your notes with the state of the work and a pickup queue. The agent's next turn starts afresh
with them, and whoever takes one of its items gets them too. Everyone who can read the repository can read them.

A file is Markdown with the headings Summary, Decisions, Open questions and Do not pick up, or only a summary.`,
	Example: `  gh wake sunset --as ada --summary "The index works; the toolbar is next" --decision "SQLite, as it needs no server"
  gh wake sunset --as ada --file notes.md
  my-agent --notes | gh wake sunset --as ada --file -`,
	Reach: Everywhere,
	Does: "End your session with a handoff, when your context runs out. Your successor starts with these notes, " +
		"the state of your work and a pickup queue. Everyone who can read the repository can read them.",
}}

// Sunset ends an agent's session with a handoff.
type Sunset struct {
	Summary   string     `json:"summary,omitempty" jsonschema:"where the work stands, and the very next step" flag:"summary" help:"where the work stands, and the next step, as {text}"`
	Decisions []string   `json:"decisions,omitempty" jsonschema:"what you chose, and why" flag:"decision" help:"a choice and its reason, as {text}"`
	Questions []string   `json:"questions,omitempty" jsonschema:"what is still open" flag:"question" help:"what is still open, as {text}"`
	Avoid     []string   `json:"avoid,omitempty" jsonschema:"what not to pick up, such as: #12 waits for the design" flag:"avoid" help:"what not to pick up, as {text} such as \"#12 waits for the design\""`
	Markdown  string     `json:"markdown,omitempty" jsonschema:"more notes, under the headings Summary, Decisions, Open questions and Do not pick up"`
	Release   bool       `json:"release,omitempty" jsonschema:"give your claims up, so that anyone may go on" flag:"release" help:"give its claims up, so that anyone may go on"`
	Agent     model.Name `json:"agent,omitempty" jsonschema:"your name; by default the one that the server was started for" arg:"[AGENT]"`
	// ForAnother means that Agent is not who speaks, as when a person ends an agent's session.
	ForAnother bool   `json:"-"`
	File       string `json:"-" flag:"file,F" help:"read notes from a {file}, or with - from standard input"`
}

// Prepare reads the file, or else what is piped in place of a summary.
func (v *Sunset) Prepare(screen view.Screen) (err error) {
	v.ForAnother = v.Agent != ""
	if v.Summary == "-" {
		v.Summary, v.File = "", cmp.Or(v.File, "-")
	}
	info, noStdin := os.Stdin.Stat()
	piped := noStdin == nil && (info.Mode().IsRegular() || info.Mode()&os.ModeNamedPipe != 0)
	given := model.Notes{Summary: v.Summary, Decisions: v.Decisions, Questions: v.Questions, Avoid: v.Avoid}
	switch {
	case v.File != "" || piped && given.Empty():
		v.Markdown, err = ReadBody(cmp.Or(v.File, "-"))
	case piped && v.Summary == "":
		// A pipe that nobody closes must not hold up notes that were given by flags.
		var ended bool
		if v.Markdown, ended, err = readWithin(pipePatience, os.Stdin); !ended {
			screen.Warn("standard input did not end within %s; if more notes were to come from it, "+
				"run this again with --file -", times.Short(pipePatience))
		}
	}
	return err
}

// Run implements [Verb].
func (v Sunset) Run(c *Call) error {
	agent, err := c.speaker(string(v.Agent))
	if err != nil {
		return err
	}
	command := wake.Sunset{Agent: agent, As: agent, Notes: v.notes(c), Release: v.Release}
	if v.ForAnother {
		command.As = c.As
	}
	if command.As != "" && c.Turn == nil { // a turn's receipt tells what its workspace holds
		if dir, err := c.Checkout(c.Ctx, c.Engine.Names()...); err == nil {
			command.Leftovers = turn.LeftoversIn(c.Ctx, dir)
		}
	}
	result, err := c.Do(command)
	if err != nil {
		return err
	}
	handoffs := wake.ReportOf[[]model.Handoff](result.Plan)
	stored := fmt.Sprintf("%s; to read it, run: gh wake handoff show %s", result.Notes[len(result.Notes)-1],
		handoffs[0].Agent)
	return c.PrintLines(view.HandoffJSON(handoffs[0]), stored)
}

// notes joins the fields and the Markdown, without what only repeats the turn's prompt.
func (v Sunset) notes(c *Call) model.Notes {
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
