package morning

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"github.com/charmbracelet/x/ansi"
)

const (
	// From this width on, the list stands beside the diff, and not above it.
	wideFrom, sideWidth = 150, 64
	// The header, the rule and the hints.
	frameLines  = 3
	noticeLines = 3
)

func (m *screen) View() tea.View {
	v := tea.NewView(m.render())
	v.AltScreen = true
	return v
}

func (m *screen) beside() bool { return m.width >= wideFrom && !m.zoomed }

func (m *screen) paneWidth() int {
	if m.beside() {
		return m.width - sideWidth - len(" | ")
	}
	return m.width
}

// rowsAbove is how many rows of the list stand above the pane.
func (m *screen) rowsAbove() int {
	if m.zoomed || m.beside() {
		return 0
	}
	return min(len(m.pulls), max(1, m.height/4))
}

func (m *screen) paneHeight() int { return max(1, m.height-frameLines-m.rowsAbove()) }

func (m *screen) render() string {
	pane, _ := m.pane()
	scroll := min(m.scroll, len(pane))
	if m.question != nil && m.question.lines != nil {
		pane, scroll = m.question.lines, 0
	}
	rule := m.rule(scroll, len(pane))
	if pane = fitted(pane[scroll:], m.paneHeight()); m.beside() {
		for i, row := range fitted(m.rows(len(pane), sideWidth), len(pane)) {
			pane[i] = cell(row, sideWidth) + m.color(" │ ", quiet) + pane[i]
		}
	}
	body := slices.Concat(m.rows(m.rowsAbove(), m.width), []string{rule}, pane)
	if m.showsHelp {
		body = m.help()
	}
	// The footer covers the pane's last lines, so that nothing above it moves.
	footer := m.footer()
	lines := fitted(slices.Concat([]string{m.header()}, fitted(body, m.height-1-len(footer)), footer), m.height)
	for i, line := range lines {
		lines[i] = ansi.Truncate(strings.TrimRight(line, " "), m.width, "…")
	}
	return strings.Join(lines, "\n")
}

func (m *screen) header() string {
	parts := []string{m.paint(string(m.Repo), strong)}
	if m.train.ID != "" {
		parts = append(parts, m.paint("train "+m.train.ID, normal))
	}
	if len(m.pulls) > 0 {
		parts = append(parts, m.paint(fmt.Sprintf("%d of %d, riskiest first", m.cursor+1, len(m.pulls)), quiet))
	}
	if count := len(m.tips()); count > 0 {
		parts = append(parts, m.paint(fmt.Sprint(count, " to land"), good))
	}
	return strings.Join(parts, "  ")
}

// rule says how far the pane is scrolled, where it has more than fits.
func (m *screen) rule(scroll, all int) string {
	label := ""
	if end := scroll + m.paneHeight(); end < all {
		label = fmt.Sprintf(" %d%%, space for more ─", 100*end/all)
	} else if scroll > 0 {
		label = " end ─"
	}
	return m.color(strings.Repeat("─", max(0, m.width-ansi.StringWidth(label)))+label, quiet)
}

// rows returns as much of the list as fits around the cursor.
func (m *screen) rows(count, width int) (lines []string) {
	var nameWidth, stateWidth, onWidth int
	on := func(a model.Assessment) string {
		if len(a.StandsOn) == 0 {
			return ""
		}
		return " on " + m.names(a.StandsOn)
	}
	for _, a := range m.pulls {
		nameWidth, stateWidth = max(nameWidth, len(m.name(a.Pull))), max(stateWidth, len(a.Word()))
		onWidth = min(max(onWidth, len(on(a))), width/5)
	}
	landing, first := m.landing(), max(0, min(m.cursor-count/2, len(m.pulls)-count))
	for i, a := range list.Head(m.pulls[first:], count) {
		pointer, titleTone, mark := " ", normal, "      "
		if first+i == m.cursor {
			pointer, titleTone = ">", current
		}
		switch {
		case m.chosen[a.Pull]:
			mark = m.color("✓ land", good)
		case landing[a.Pull]:
			mark = m.color("+ land", active)
		case m.skipped[a.Pull]:
			mark = m.color("– skip", quiet)
		case a.SentBack != nil && !changedSinceSentBack(a):
			mark = m.color("← back", attention)
		}
		left := pointer + " " + mark + " "
		right := m.color(cell(on(a), onWidth), active) + " " + cell(a.Word(), stateWidth) + " " +
			m.color(cell(a.Risk()+" risk", len("high risk")), riskTone(a))
		title := cell(m.name(a.Pull), nameWidth) + " " + prose.OneLine(a.Title)
		lines = append(lines, left+m.color(cell(title, width-ansi.StringWidth(left+right)), titleTone)+right)
	}
	return lines
}

func (m *screen) footer() []string {
	lines := list.Head(m.wrap(m.notice.text, m.notice.tone, m.width), noticeLines)
	switch q := m.question; {
	case m.busy != "":
		frames := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
		return append(lines, m.paint(string(frames[m.spins%len(frames)])+" "+m.busy, active))
	case q != nil && q.typed != nil:
		// The end of a long note stays in sight.
		note := m.wrap(q.prompt+" "+*q.typed+"_", strong, m.width)
		return append(slices.Concat(lines, list.Tail(note, noticeLines)),
			m.hint("enter", "send")+"  "+m.hint("esc", "cancel"))
	case q != nil:
		return append(slices.Concat(lines, m.wrap(q.prompt, strong, m.width)),
			m.hint("y", "yes")+"  "+m.hint("n", "no"))
	}
	var hints []string
	for _, b := range m.keyMap() {
		if key, _, _ := strings.Cut(b.keys, ","); b.hint != "" {
			hints = append(hints, m.hint(key, b.hint))
		}
	}
	return append(lines, strings.Join(hints, "  "))
}

func (m *screen) hint(key, does string) string {
	return m.color(key, strong) + " " + m.color(does, quiet)
}

func (m *screen) help() []string {
	const keysWidth = 23
	return list.Map(m.keyMap(), func(b binding) string { return m.color(cell(b.keys, keysWidth), strong) + b.help })
}
