package live

import (
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
)

const holdSpan = time.Hour

// binding is a line of the key map, which feeds both dispatch and help.
type binding struct {
	keys string // as the help shows them, with commas between
	hint string // for the last line; empty to leave it out
	help string
	run  func(*screen) tea.Cmd
}

func keyMap() []binding {
	return []binding{
		{
			"?", "help", "show or hide this help",
			func(m *screen) tea.Cmd { m.helping = !m.helping; return nil },
		},
		{"q, ctrl+c", "quit", "quit", (*screen).quit},
		{"j, down", "down", "go to the next row", func(m *screen) tea.Cmd { return m.move(1) }},
		{"k, up", "up", "go to the previous row", func(m *screen) tea.Cmd { return m.move(-1) }},
		{"tab", "", "go to the next section", (*screen).nextSection},
		{"h", "hold", "hold the row's agent for " + times.Short(holdSpan),
			onAgent(func(agent, as model.Name) wake.Command {
				return wake.SetHold{Agent: agent, For: holdSpan, As: as}
			})},
		{"r", "resume", "resume the row's agent", onAgent(func(agent, as model.Name) wake.Command {
			return wake.Resume{Agent: agent, As: as}
		})},
		{"p", "pulse", "wake the row's agent now", onAgent(func(agent, as model.Name) wake.Command {
			return wake.Nudge{Agent: agent, As: as}
		})},
		{"H", "", "hold every agent until resumed", func(m *screen) tea.Cmd {
			return m.steer(wake.SetHold{As: m.As})
		}},
		{"R", "", "resume every agent", func(m *screen) tea.Cmd { return m.steer(wake.Resume{As: m.As}) }},
		{"o, enter", "open", "open the row's item in the browser", (*screen).open},
		{"g, ctrl+r", "refresh", "read everything from GitHub again", (*screen).refresh},
	}
}

func (m *screen) press(key string) tea.Cmd {
	// The help hides the cursor, so no key may act on its row.
	if m.helping && key != "ctrl+c" {
		key = "?"
	}
	for _, b := range keyMap() {
		if slices.Contains(strings.Split(b.keys, ", "), key) {
			return b.run(m)
		}
	}
	return nil
}

func (m *screen) quit() tea.Cmd {
	if !m.steering || m.leaving {
		return tea.Quit
	}
	m.leaving = true
	m.tell("Finishing the last command; press q again to quit at once", strong)
	return nil
}

func (m *screen) move(step int) tea.Cmd {
	m.cursor = max(0, min(m.cursor+step, len(m.rows)-1))
	return nil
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

func onAgent(command func(agent, as model.Name) wake.Command) func(*screen) tea.Cmd {
	return func(m *screen) tea.Cmd {
		agent := m.selected().agent
		if agent == "" {
			m.tell("This row names no agent; move to one that does, or press ? for the keys", bad)
			return nil
		}
		return m.steer(command(agent, m.As))
	}
}

func (m *screen) steer(command wake.Command) tea.Cmd {
	// Commands run side by side, so a resume could overtake the hold before it.
	if m.steering {
		m.tell("The last command is still under way; press the key again when it is done", bad)
		return nil
	}
	m.steering = true
	m.tell("Sending…", strong)
	return func() tea.Msg {
		said, err := m.Source.Steer(m.ctx, command)
		return steered{said, err}
	}
}

func (m *screen) open() tea.Cmd {
	item := m.selected().item
	if item.IsZero() {
		m.tell("This row names no issue or pull request; move to one that does", bad)
		return nil
	}
	m.tell("Opening "+item.String()+" in the browser", strong)
	return func() tea.Msg { return opened{m.Source.Open(item)} }
}

func (m *screen) refresh() tea.Cmd {
	if m.polls > 1 { // a key that is held down must not queue up reads
		return nil
	}
	m.tell("Reading everything from GitHub again", strong)
	return m.poll(true)
}
