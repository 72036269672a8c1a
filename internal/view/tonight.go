package view

import (
	"io"
	"strings"

	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/prose"
	"github.com/charmbracelet/x/ansi"
)

// Step is something that a person has yet to do. Not each has a command.
type Step struct{ Note, Command string }

// Tonight ends init and join: what will happen, the most that it can cost, and what must still be done first.
// Without a report it has only the steps.
func (s Screen) Tonight(report *explain.TonightReport, steps []Step) {
	var out strings.Builder
	point := func(format string, args ...any) {
		text := s.Sprintf(format, args...)
		if s.Terminal && s.Width > 40 {
			text = strings.Join(wrapped(text, s.Width-2), "\n  ")
		}
		out.WriteString("- " + text + "\n")
	}
	heading := func(text string) { out.WriteString("\n" + s.Paint("1")(text) + "\n") }
	if report != nil {
		heading("Tonight:")
		for _, agent := range report.Agents {
			if next := agent.Next; next.Item.IsZero() {
				point("%s", agent.Says)
			} else {
				point("%s %s: %s", agent.Says, next.Item, Verbatim(next.Title))
			}
		}
		for _, line := range report.Plan {
			point("%s", Verbatim(line))
		}
		if len(report.Costs) > 0 {
			heading("At most, in any 24 hours:")
		}
		for _, line := range report.Costs {
			point("%s", line)
		}
		// They come first, as the last step may be a bridge that keeps the terminal.
		steps = append(Mapped(report.Resumes, func(command string) Step {
			return Step{Note: "Lift the hold that lasts until a person resumes", Command: command}
		}), steps...)
	}
	if len(steps) > 0 {
		heading("Still to do:")
	}
	for _, step := range steps {
		if step.Command == "" {
			point("%s.", step.Note)
			continue
		}
		point("%s:", step.Note)
		if s.Terminal {
			out.WriteString("    ")
		}
		out.WriteString(prose.OneLine(step.Command) + "\n") // on a line of its own, to be copied
	}
	_, _ = io.WriteString(s.Err, out.String())
}

// wrapped breaks only at spaces. The libraries also break at a hyphen, and so inside a flag or a key.
func wrapped(text string, width int) (lines []string) {
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && ansi.StringWidth(lines[last]+" "+word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
