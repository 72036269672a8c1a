package live

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/times"
	"github.com/charmbracelet/x/ansi"
)

const (
	detailLines = 6
	// A shorter terminal shows no details, and only a taller one blank lines.
	detailHeight, airyHeight = 20, 32
)

func (m *screen) View() tea.View {
	v := tea.NewView(m.render())
	v.AltScreen = true
	return v
}

func (m *screen) render() string {
	top, bottom := m.header(), m.footer()
	room := max(0, m.height-len(top)-len(bottom))
	body := m.body(room)
	if m.showsHelp {
		body = m.help()
	}
	lines := fitted(slices.Concat(top, fitted(body, room), bottom), max(0, m.height))
	for i, line := range lines {
		lines[i] = ansi.Truncate(strings.TrimRight(line, " "), m.width, "…")
	}
	return strings.Join(lines, "\n")
}

// fitted cuts or pads lines to a count.
func fitted(lines []string, count int) []string {
	return append(lines, make([]string, count)...)[:count]
}

func (m *screen) header() []string {
	now, status := m.Source.Now(), m.paint("reading GitHub…", quiet)
	if m.frame != nil {
		age := "as of " + times.Short(max(0, now.Sub(m.frame.Status.Now))) + " ago"
		status = m.paint("live, "+age, quiet)
		if m.failure != nil || now.Sub(m.checkedAt) > staleAfter {
			status = m.paint("STALE, "+age, bad)
		}
	}
	lines := []string{m.paint(string(m.Repo), strong) + "  " + status}
	switch {
	case m.failure != nil:
		lines = append(lines, m.wrap("Trying again after: "+m.Clock.Reword(m.failure.Error()), bad, 3)...)
	case m.frame != nil && len(m.frame.Problems) > 0:
		lines = append(lines, m.wrap("Incomplete: "+m.Clock.Reword(strings.Join(m.frame.Problems, "; ")), bad, 2)...)
	}
	return lines
}

func (m *screen) footer() (lines []string) {
	if m.height >= detailHeight && !m.showsHelp && len(m.rows) > 0 {
		lines = append([]string{m.paint(strings.Repeat("─", m.width), quiet)}, m.details()...)
	}
	if m.notice.text != "" && m.Source.Now().Sub(m.notice.at) < noticeLife {
		// It covers the last details, so that the rows above stay where they are.
		said := m.wrap(m.notice.text, m.notice.tone, 3)
		lines = append(lines[:max(0, len(lines)-len(said))], said...)
	}
	if m.answer != nil {
		return append(lines, m.answerLine())
	}
	var hints []string
	for _, b := range m.keyMap() {
		if key, _, _ := strings.Cut(b.keys, ","); b.hint != "" {
			hints = append(hints, m.paint(key, strong)+" "+m.paint(b.hint, quiet))
		}
	}
	return append(lines, strings.Join(hints, "  "))
}

func (m *screen) details() (lines []string) {
	details := m.selected().details
	for i, detail := range details {
		lines = append(lines, m.wrap(detail, normal, max(1, detailLines-len(lines)-len(details[i+1:])))...)
	}
	return fitted(lines, detailLines)
}

func (m *screen) help() []string {
	lines := []string{m.paint("KEYS", strong) + "  " + m.paint("any key goes back", quiet)}
	for _, b := range m.keyMap() {
		lines = append(lines, "  "+padded(b.keys, 12)+b.help)
	}
	return lines
}

func (m *screen) body(room int) (lines []string) {
	gap := 0
	if m.height >= airyHeight {
		gap = 1
	}
	shares := shareOut(room-len(m.sections)*(1+gap), m.sections)
	cursor, cursorLine := m.cursor, 0
	for i, s := range m.sections {
		first := 0
		lines = append(lines, make([]string, gap)...)
		if cursor >= 0 && cursor < len(s.rows) {
			first = max(0, cursor-shares[i]+1)
			cursorLine = len(lines) + 1 + cursor - first
		}
		lines = append(lines, m.section(s, first, shares[i], cursor)...)
		cursor -= len(s.rows)
	}
	// Where not even a row of each section fits, the whole body scrolls.
	return lines[min(len(lines), max(0, cursorLine-room+1)):]
}

// shareOut deals lines to the sections in rounds, in which the first two, which
// a person acts on, get double. Each gets one whatever the room.
func shareOut(room int, sections []section) []int {
	shares := make([]int, len(sections))
	for i, s := range sections {
		shares[i] = min(1, len(s.rows))
		room -= shares[i]
	}
	for range room { // a round that deals anything deals a line at least
		for i, s := range sections {
			more := 1
			if i < 2 {
				more = 2
			}
			more = min(more, room, len(s.rows)-shares[i])
			shares[i], room = shares[i]+more, room-more
		}
	}
	return shares
}

func (m *screen) section(s section, first, count, cursor int) []string {
	remark := s.remark
	if count < len(s.rows) {
		remark = joinFilled(" · ", fmt.Sprintf("%d–%d of %d", first+1, first+count, len(s.rows)), remark)
	}
	lines := []string{m.paint(s.title, strong) + "  " + m.paint(remark, quiet)}
	widths := map[int]int{} // by column
	for _, r := range s.rows {
		for i, c := range r.cells {
			widths[i] = max(widths[i], min(ansi.StringWidth(prose.OneLine(c.text)), m.width/3))
		}
	}
	for i := first; i < first+count; i++ {
		lines = append(lines, m.row(s.rows[i], widths, i == cursor))
	}
	return lines
}

func (m *screen) row(r row, widths map[int]int, selected bool) string {
	line := "  "
	if selected {
		line = m.paint(">", strong) + " "
	}
	if !r.since.IsZero() {
		line += padded(m.paint(times.Short(max(0, m.Source.Now().Sub(r.since))), quiet), 6) + " "
	}
	for i, c := range r.cells {
		if selected && c.tone == normal {
			c.tone = strong
		}
		text := m.paint(c.text, c.tone)
		if i < len(r.cells)-1 {
			text = padded(ansi.Truncate(text, widths[i], "…"), widths[i]+2)
		}
		line += text
	}
	return line
}
