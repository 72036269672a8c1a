package morning

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

const spinStep = 120 * time.Millisecond

type screen struct {
	Options
	marks
	ctx           context.Context
	width, height int

	cursor, scroll int
	whole          bool // the whole diff is shown of one that was sent back
	zoomed         bool // the list is hidden
	showsHelp      bool
	question       *question
	diffs          map[diffKey]*loadedDiff

	notice  notice
	busy    string // what is under way
	spins   int
	leaving bool
	outcome Outcome
}

type notice struct {
	text string
	tone tone
}

// question takes every key until it is answered.
type question struct {
	prompt string
	typed  *string  // nil if it is answered by y
	lines  []string // shown in place of the pull request
	yes    func() tea.Cmd
}

// update is the message with which work in the background ends. It runs in Update, where the screen may change.
type update func() tea.Cmd

func newScreen(ctx context.Context, opts Options) *screen {
	m := &screen{Options: opts, ctx: ctx, width: 80, height: 24, diffs: map[diffKey]*loadedDiff{}}
	m.renew(opts.Train)
	return m
}

func (m *screen) Init() tea.Cmd { return m.loadDiff() }

func (m *screen) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.PasteMsg:
		if m.question != nil && m.question.typed != nil {
			*m.question.typed += msg.Content
		}
	case tea.KeyPressMsg:
		if m.question != nil {
			cmd = m.answer(msg)
		} else {
			cmd = m.press(msg.String())
		}
	case update:
		cmd = msg()
	}
	return m, tea.Batch(cmd, m.loadDiff())
}

func (m *screen) selected() (model.Assessment, bool) {
	if len(m.pulls) == 0 {
		return model.Assessment{}, false
	}
	return m.pulls[m.cursor], true
}

// tell shows a notice until the next key. It returns no command, so that a key's handler can end with it.
func (m *screen) tell(text string, t tone) tea.Cmd {
	m.notice = notice{m.Clock.Reword(text), t}
	return nil
}

// show keeps the cursor on its pull request. It reports whether every mark still stands.
func (m *screen) show(train *explain.TrainReport) bool {
	was, _ := m.selected()
	lost := m.renew(train)
	if at := slices.Index(list.Map(m.pulls, refOf), was.Pull); at >= 0 {
		m.cursor = at
	} else {
		m.goTo(m.cursor)
	}
	if len(lost) > 0 {
		m.tell("No longer marked, as it or what it stands on has changed: "+m.names(lost), attention)
	}
	return len(lost) == 0
}

func (m *screen) goTo(row int) {
	m.cursor, m.scroll, m.whole = max(0, min(row, len(m.pulls)-1)), 0, false
}

// send runs a command, if there is one, and reads the train again. If all went well, it goes on with then.
func (m *screen) send(doing string, command wake.Command, then func() tea.Cmd) tea.Cmd {
	m.busy = doing
	return tea.Batch(m.spin(), func() tea.Msg {
		var said []string
		var err error
		if command != nil {
			said, err = m.Source.Judge(m.ctx, command)
		}
		train, readErr := m.Source.Train(m.ctx)
		return update(func() tea.Cmd {
			m.busy, m.leaving, m.outcome.Done = "", false, append(m.outcome.Done, said...)
			m.tell(strings.Join(said, "; "), strong)
			intact := readErr == nil && m.show(train)
			if err == nil { // or else a note stays, to be mended
				m.question = nil
			}
			if err := errors.Join(err, readErr); err != nil {
				return m.tell(err.Error(), bad)
			} else if intact && then != nil {
				return then()
			}
			return nil
		})
	})
}

func (m *screen) spin() tea.Cmd {
	if m.spins++; m.busy == "" {
		return nil
	}
	return tea.Tick(spinStep, func(time.Time) tea.Msg { return update(m.spin) })
}

// name leaves out the repository where it is home.
func (m *screen) name(pull model.Ref) string {
	if pull.Repo.Is(m.Repo) {
		return "#" + strconv.Itoa(pull.Number)
	}
	return pull.String()
}

func (m *screen) names(pulls []model.Ref) string { return strings.Join(list.Map(pulls, m.name), ", ") }
