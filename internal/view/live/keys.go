package live

import (
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/times"
)

const (
	holdSpan      = time.Hour
	stillSteering = "The last command is still under way; press the key again when it is done"
)

// binding is a line of the key map, which feeds both dispatch and help.
type binding struct {
	keys string // as the help shows them, with commas between
	hint string // for the last line; empty to leave it out
	help string
	run  func() tea.Cmd
}

func (m *screen) keyMap() []binding {
	agent := m.selected().agent
	send := func(command wake.Command) func() tea.Cmd { return func() tea.Cmd { return m.steer(command) } }
	// A command without an agent would mean every agent.
	onAgent := func(command wake.Command) func() tea.Cmd {
		if agent != "" {
			return send(command)
		}
		return func() tea.Cmd {
			return m.tell("This row names no agent; move to one that does, or press ? for the keys", bad)
		}
	}
	return []binding{
		{"?", "help", "show or hide this help", func() tea.Cmd { m.showsHelp = !m.showsHelp; return nil }},
		{"q, ctrl+c", "quit", "quit", m.quit},
		{"j, down", "down", "go to the next row", m.move(1)},
		{"k, up", "up", "go to the previous row", m.move(-1)},
		{"tab", "", "go to the next section", m.nextSection},
		{"h", "hold", "hold the row's agent for " + times.Short(holdSpan),
			onAgent(wake.SetHold{Agent: agent, For: holdSpan, As: m.As})},
		{"r", "resume", "resume the row's agent", onAgent(wake.Resume{Agent: agent, As: m.As})},
		{"p", "pulse", "wake the row's agent now", onAgent(wake.Nudge{Agent: agent, As: m.As})},
		{"a", "", "answer the row's question", m.beginAnswer},
		{"H", "", "hold every agent until resumed", send(wake.SetHold{As: m.As})},
		{"R", "", "resume every agent", send(wake.Resume{As: m.As})},
		{"o, enter", "open", "open the row's item in the browser", m.open},
		{"g, ctrl+r", "refresh", "read everything from GitHub again", m.refresh},
	}
}

func (m *screen) press(key string) tea.Cmd {
	// The help hides the cursor, so no key may act on its row.
	if m.showsHelp && key != "ctrl+c" {
		key = "?"
	}
	for _, b := range m.keyMap() {
		if slices.Contains(strings.Split(b.keys, ", "), key) {
			return b.run()
		}
	}
	return nil
}

func (m *screen) quit() tea.Cmd {
	if !m.steering || m.leaving {
		return tea.Quit
	}
	m.leaving = true
	return m.tell("Finishing the last command; press q again to quit at once", strong)
}

func (m *screen) move(step int) func() tea.Cmd {
	return func() tea.Cmd {
		m.cursor = max(0, min(m.cursor+step, len(m.rows)-1))
		return nil
	}
}

func (m *screen) nextSection() tea.Cmd {
	next := 0
	for _, s := range m.sections {
		if next <= m.cursor {
			next += len(s.rows)
		}
	}
	m.cursor = next % max(1, len(m.rows))
	return nil
}

func (m *screen) steer(command wake.Command) tea.Cmd {
	// Commands run side by side, so a resume could overtake the hold before it.
	if m.steering {
		return m.tell(stillSteering, bad)
	}
	m.steering = true
	m.tell("Sending…", strong)
	return func() tea.Msg {
		said, err := m.Source.Steer(m.ctx, command)
		return update(func() tea.Cmd {
			if m.steering = false; err != nil {
				m.leaving = false // the person would leave believing that the command took effect
				return m.tell(err.Error(), bad)
			} else if m.leaving {
				return tea.Quit
			}
			m.tell(said, strong)
			return m.poll(false)
		})
	}
}

func (m *screen) open() tea.Cmd {
	item := m.selected().item
	if item.IsZero() {
		return m.tell("This row names no issue or pull request; move to one that does", bad)
	}
	m.tell("Opening "+item.String()+" in the browser", strong)
	return func() tea.Msg {
		err := m.Source.Open(item)
		return update(func() tea.Cmd {
			if err != nil {
				m.tell(err.Error(), bad)
			}
			return tea.ClearScreen // the browser may have written on it
		})
	}
}

func (m *screen) refresh() tea.Cmd {
	if m.polls > 1 { // a key that is held down must not queue up reads
		return nil
	}
	m.tell("Reading everything from GitHub again", strong)
	return m.poll(true)
}
