package morning

import (
	"strings"

	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"github.com/charmbracelet/x/ansi"
)

// tone is an SGR code. These are the terminal's own colours, which suit a light theme as well as a dark one.
type tone string

const (
	normal    tone = ""
	strong    tone = "1"
	quiet     tone = "2"
	heading   tone = "1;4"
	current   tone = "1;7"
	good      tone = "32"
	active    tone = "36"
	attention tone = "35"
	bad       tone = "31"
)

func riskTone(a model.Assessment) tone {
	switch {
	case !canLand(a):
		return bad
	case a.Risk() == "low":
		return good
	}
	return attention
}

// color is for text that is harmless already. All else goes through paint, wrap or verbatim.
func (m *screen) color(text string, t tone) string {
	return view.Screen{Color: m.Color && text != ""}.Paint(string(t))(text)
}

func (m *screen) paint(text string, t tone) string { return m.color(prose.OneLine(text), t) }

func (m *screen) wrap(text string, t tone, width int) (lines []string) {
	for line := range strings.Lines(ansi.Wrap(prose.OneLine(text), max(width, 1), "")) {
		lines = append(lines, m.paint(line, t))
	}
	return lines
}

// cell cuts or pads a text to a width.
func cell(text string, width int) string {
	text = ansi.Truncate(text, max(width, 0), "…")
	return text + strings.Repeat(" ", max(0, width-ansi.StringWidth(text)))
}

// fitted cuts or pads lines to a count.
func fitted(lines []string, count int) []string {
	all := make([]string, max(count, 0))
	copy(all, lines)
	return all
}
