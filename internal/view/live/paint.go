package live

import (
	"strings"

	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake/prose"
	"github.com/charmbracelet/x/ansi"
)

// tone is an SGR code. These are the terminal's own colours, on its own background, so that they suit
// a light theme as well as a dark one.
type tone string

const (
	normal    tone = ""
	strong    tone = "1"
	quiet     tone = "2"
	good      tone = "32"
	busy      tone = "36"
	attention tone = "35"
	bad       tone = "31"
)

var toneOf = map[string]tone{
	"working": good, "finished": good,
	"waking": busy, "sent": busy, "taken": busy, "started": busy,
	"held": attention, "resting": attention, "limited": attention,
	"failed": bad, "lost": bad, "expired": bad, "unreachable": bad,
	"COMPLETE": good, "RUNNING": busy, "PAUSED": attention, "PARTIAL_FAIL": bad,
	"proven, aboard": good, "proven, landing": busy, "unproven, landing": busy,
	"proven": good, "failing": bad, "colliding": bad, "unproven": attention, "high risk": attention, "low risk": quiet,
	"asleep": quiet, "benched": quiet, "no-send": quiet,
}

// paint is the one way onto the screen, so nobody's text can steer the terminal.
func (m *screen) paint(text string, t tone) string {
	text = prose.OneLine(text)
	return view.Screen{Color: m.Color && text != ""}.Paint(string(t))(text)
}

// wrap paints text on as many lines as it needs, up to a limit.
func (m *screen) wrap(text string, t tone, limit int) (lines []string) {
	for line := range strings.Lines(ansi.Wrap(prose.OneLine(text), max(m.width, 1), "")) {
		lines = append(lines, m.paint(line, t))
	}
	if len(lines) > limit {
		lines = append(lines[:limit-1], lines[limit-1]+" "+lines[limit])
	}
	return lines
}

func padded(text string, width int) string {
	return text + strings.Repeat(" ", max(0, width-ansi.StringWidth(text)))
}
