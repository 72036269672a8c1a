package live

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"github.com/charmbracelet/x/ansi"
)

// RunAll is [Run] for several repositories. Each has a line, and one of them its whole view.
func RunAll(ctx context.Context, all []Options) error {
	return run(ctx, func(reads context.Context) tea.Model { return newRepos(reads, all) })
}

// repos keeps a screen for each repository. Each polls by itself, so that none waits for another.
type repos struct {
	screens []*screen
	shown   int
	lines   int // for the list
}

func newRepos(ctx context.Context, all []Options) *repos {
	m := &repos{screens: list.Map(all, func(opts Options) *screen { return newScreen(ctx, opts) })}
	m.resize(m.screens[0].width, m.screens[0].height)
	return m
}

func (m *repos) Init() tea.Cmd { return tea.Batch(list.Map(m.screens, (*screen).Init)...) }

func (m *repos) resize(width, height int) {
	m.lines = min(len(m.screens), max(1, height/4))
	for _, s := range m.screens {
		s.width, s.height = width, max(0, height-m.lines-2)
	}
}

func (m *repos) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	shown := m.screens[m.shown]
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.resize(msg.Width, msg.Height)
		return m, nil
	case tea.KeyPressMsg:
		step := map[string]int{"right": 1, "]": 1, "left": len(m.screens) - 1, "[": len(m.screens) - 1}[msg.String()]
		// A person stays for a command's answer, or they could quit without having seen it fail.
		switch {
		case step == 0 || shown.answer != nil:
		case shown.steering:
			return m, shown.tell(stillSteering, bad)
		default:
			m.shown = (m.shown + step) % len(m.screens)
			return m, nil
		}
	}
	_, cmd := shown.Update(msg) // what ends in the background knows its own screen
	return m, cmd
}

func (m *repos) View() tea.View {
	v := tea.NewView(m.render())
	v.AltScreen = true
	return v
}

func (m *repos) render() string {
	shown, first := m.screens[m.shown], max(0, m.shown-m.lines+1)
	width := slices.Max(list.Map(m.screens, func(s *screen) int { return len(s.Repo) }))
	hint := fmt.Sprintf("%d of %d · ← → show another; the other keys act on this one", m.shown+1, len(m.screens))
	lines := []string{shown.paint("REPOSITORIES", strong) + "  " + shown.paint(hint, quiet)}
	for _, s := range m.screens[first : first+m.lines] {
		mark := "  "
		if s == shown {
			mark = s.paint(">", strong) + " "
		}
		lines = append(lines, mark+padded(string(s.Repo), width+2)+s.summary())
	}
	for i, line := range lines {
		lines[i] = ansi.Truncate(line, shown.width, "…")
	}
	return strings.Join(lines, "\n") + "\n\n" + shown.render()
}

// summary is a repository's line in the list.
func (m *screen) summary() string {
	switch {
	case m.failure != nil:
		return m.paint("cannot be read: "+m.Clock.Reword(m.failure.Error()), bad)
	case m.frame == nil:
		return m.paint("reading GitHub…", quiet)
	}
	status, running, tone := m.frame.Status, 0, normal
	for _, agent := range status.Agents {
		if agent.Pulse.Live() {
			running++
		}
	}
	text := fmt.Sprintf("%d waiting for a person · %d of %d agents in a turn", len(status.Waiting), running,
		len(status.Agents))
	if m.Source.Now().Sub(m.checkedAt) > staleAfter {
		text, tone = text+" · STALE", bad
	} else if len(m.frame.Problems) > 0 {
		text, tone = text+" · incomplete", bad
	}
	return m.paint(text, tone)
}

// Broken is the [Source] of a repository that could not be opened.
type Broken struct{ Err error }

// Poll implements [Source].
func (b Broken) Poll(context.Context, bool) (*Frame, error) { return nil, b.Err }

// Steer implements [Source].
func (b Broken) Steer(context.Context, wake.Command) (string, error) { return "", b.Err }

// Open implements [Source].
func (b Broken) Open(model.Ref) error { return b.Err }

// Warning implements [Source].
func (Broken) Warning() string { return "" }

// Now implements [Source].
func (Broken) Now() time.Time { return time.Now() }
