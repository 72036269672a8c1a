package live

import (
	"strings"

	"example.com/gh-wake/wake/prose"
	"github.com/charmbracelet/x/ansi"
)

type tone int

const (
	normal tone = iota
	strong
	quiet
	good
	busy
	attention
	bad
)

// These are the terminal's own colours, on its own background, so that they suit
// a light theme as well as a dark one.
var styles = map[tone]ansi.Style{
	strong:    ansi.Style{}.Bold(),
	quiet:     ansi.Style{}.Faint(),
	good:      ansi.Style{}.ForegroundColor(ansi.Green),
	busy:      ansi.Style{}.ForegroundColor(ansi.Cyan),
	attention: ansi.Style{}.ForegroundColor(ansi.Magenta),
	bad:       ansi.Style{}.ForegroundColor(ansi.Red),
}

var toneOf = map[string]tone{
	"wake": good, "working": good, "finished": good,
	"waking": busy, "sent": busy, "taken": busy, "started": busy,
	"held": attention, "limited": attention,
	"failed": bad, "lost": bad, "expired": bad, "unreachable": bad,
	"COMPLETE": good, "RUNNING": busy, "PAUSED": attention, "PARTIAL_FAIL": bad,
	"asleep": quiet, "benched": quiet, "no-send": quiet,
}

// paint is the one way onto the screen, so nobody's text can steer the terminal.
func (m *screen) paint(text string, t tone) string {
	if text = prose.OneLine(text); !m.Color || t == normal || text == "" {
		return text
	}
	return styles[t].Styled(text)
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
