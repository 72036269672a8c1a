package live

import (
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"
	"example.com/gh-wake/wake"
)

const (
	pollEvery  = 5 * time.Second
	staleAfter = 30 * time.Second
	noticeLife = 15 * time.Second
)

type screen struct {
	Options
	ctx           context.Context
	width, height int

	frame     *Frame
	sections  []section
	rows      []row // of all sections, in order
	cursor    int
	showsHelp bool
	answer    *wake.GiveAnswer // while it is being typed

	polls     int       // under way
	checkedAt time.Time // when the last poll that succeeded ended
	pollAt    time.Time
	failure   error

	notice   notice
	steering bool // a command is under way
	leaving  bool
}

// notice is the answer to a key, or a warning.
type notice struct {
	text string
	tone tone
	at   time.Time
}

// update is the message with which work in the background ends. It runs in Update, where the screen may change.
type update func() tea.Cmd

func newScreen(ctx context.Context, opts Options) *screen {
	return &screen{Options: opts, ctx: ctx, width: 80, height: 24}
}

func (m *screen) Init() tea.Cmd { return m.everySecond() }

func (m *screen) everySecond() tea.Cmd {
	return tea.Batch(m.pollIfDue(), tea.Tick(time.Second, func(time.Time) tea.Msg { return update(m.everySecond) }))
}

func (m *screen) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.PasteMsg:
		if m.answer != nil {
			m.answer.Text += msg.Content
		}
	case tea.KeyPressMsg:
		if m.answer != nil {
			return m, m.typeAnswer(msg)
		}
		return m, m.press(msg.String())
	case update:
		return m, msg()
	}
	return m, nil
}

func (m *screen) pollIfDue() tea.Cmd {
	if warning := m.Source.Warning(); warning != "" {
		m.tell("warning: "+warning, bad)
	}
	if m.polls > 0 || m.Source.Now().Sub(m.pollAt).Abs() < pollEvery {
		return nil
	}
	return m.poll(false)
}

func (m *screen) poll(afresh bool) tea.Cmd {
	m.polls++
	return func() tea.Msg {
		frame, err := m.Source.Poll(m.ctx, afresh)
		return update(func() tea.Cmd {
			m.polls--
			if m.pollAt, m.failure = m.Source.Now(), err; err == nil {
				m.checkedAt = m.pollAt
			}
			if frame != nil {
				m.show(frame)
			}
			return nil
		})
	}
}

// show keeps the cursor on its row, or the next key would hit another agent.
func (m *screen) show(frame *Frame) {
	was := m.selected()
	m.frame, m.sections, m.rows = frame, sectionsOf(frame, m.Clock), nil
	for _, s := range m.sections {
		m.rows = append(m.rows, s.rows...)
	}
	m.cursor = slices.IndexFunc(m.rows, func(r row) bool { return r.id == was.id })
	if m.cursor < 0 {
		m.cursor = max(0, slices.IndexFunc(m.rows, func(r row) bool { return r.id == agentRowID(was.agent) }))
	}
}

func (m *screen) selected() row {
	if len(m.rows) == 0 {
		return row{}
	}
	return m.rows[m.cursor]
}

// tell shows a notice. It returns no command, so that a key's handler can end with it.
func (m *screen) tell(text string, t tone) tea.Cmd {
	m.notice = notice{m.Clock.Reword(text), t, m.Source.Now()}
	return nil
}
