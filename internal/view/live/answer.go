package live

import (
	tea "charm.land/bubbletea/v2"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/prose"
	"github.com/charmbracelet/x/ansi"
)

const answerHint = "  enter send  esc cancel"

// beginAnswer binds the answer to the row's question now, as the rows may move while it is typed.
func (m *screen) beginAnswer() tea.Cmd {
	r := m.selected()
	if !r.asks {
		return m.tell("This row is no question; move to one that is", bad)
	}
	m.answer, m.notice = &wake.GiveAnswer{Item: r.item, Agent: r.agent, As: m.As}, notice{}
	return nil
}

// typeAnswer takes every key while an answer is being written.
func (m *screen) typeAnswer(key tea.KeyPressMsg) tea.Cmd {
	switch text := []rune(m.answer.Text); key.String() {
	case "esc", "ctrl+c":
		m.answer = nil
	case "backspace":
		m.answer.Text = string(text[:max(0, len(text)-1)])
	case "enter":
		answer := *m.answer
		if !m.steering {
			m.answer = nil
		}
		return m.steer(answer)
	default:
		m.answer.Text += key.Text
	}
	return nil
}

// answerLine keeps the end of a long answer in sight.
func (m *screen) answerLine() string {
	line := prose.OneLine("Answer: " + m.answer.Text + "_")
	line = ansi.TruncateLeft(line, max(0, ansi.StringWidth(line)+len(answerHint)-m.width), "")
	return m.paint(line, strong) + "  " + m.paint(answerHint, quiet)
}
